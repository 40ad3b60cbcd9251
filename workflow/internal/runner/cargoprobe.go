package runner

import (
	"cmp"
	_ "embed" // the stand-in
	"os"
	"path/filepath"
	"runtime"
)

//go:embed plugins/cargo.sh
var cargoShim string

// cargoProbe puts a script in front of cargo, in a checkout that has a crate near its top.
func cargoProbe(s *scene) (func() tally, error) {
	s.setenv("NEXTEST_STATUS_LEVEL", cmp.Or(s.getenv("NEXTEST_STATUS_LEVEL"), "pass"))
	if runtime.GOOS == "windows" || !hasCrate(s.root) {
		return nil, nil
	}
	for _, dir := range filepath.SplitList(s.getenv("PATH")) {
		cargo := filepath.Join(dir, "cargo")
		if info, err := os.Stat(cargo); err != nil || !filepath.IsAbs(dir) || info.IsDir() {
			continue
		}
		_, realErr := s.write("cargo/real", []byte(cargo))
		shim, err := s.write("cargo/bin/cargo", []byte(cargoShim))
		s.setenv("PATH", filepath.Dir(shim)+string(os.PathListSeparator)+s.getenv("PATH"))
		s.setenv("SPECGATE_IN_CARGO", "")
		return nil, cmp.Or(realErr, err)
	}
	return nil, nil
}

func hasCrate(root string) bool {
	folders := []string{"."}
	entries, _ := os.ReadDir(root) // the command will say so if there is no such folder
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, entry.Name())
		}
	}
	for _, folder := range folders {
		if exists(filepath.Join(root, folder, "Cargo.toml")) {
			return true
		}
	}
	return false
}
