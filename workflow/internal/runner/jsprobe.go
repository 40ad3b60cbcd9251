package runner

import (
	"cmp"
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

//go:embed nodejs
var nodePlugins embed.FS

// probeJavaScript has Node load a plug-in that finds the runner, and has Bun and Deno write a report.
func probeJavaScript(s *scene) (func() tally, error) {
	installed := slices.DeleteFunc([]string{"node", "bun", "deno"}, func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil
	})
	// A version manager or a makefile may bring a Node that is not on PATH yet.
	if _, err := os.Stat(filepath.Join(s.root, "package.json")); err != nil && len(installed) == 0 {
		return nil, nil
	}
	dir, err := writeNodePlugins(s)
	if err != nil {
		return nil, err
	}
	preload := `--require "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(dir, "preload.cjs")) + `"`
	s.setenv("NODE_OPTIONS", strings.TrimSpace(s.getenv("NODE_OPTIONS")+" "+preload))
	if s.getenv("PW_TEST_REPORTER") == "" {
		s.setenv("PW_TEST_REPORTER", filepath.Join(dir, "playwright.cjs"))
	}
	// These would replay an earlier run's output, or leave a daemon that outlives the plug-in.
	s.env = append(s.env, "TURBO_FORCE=true", "NX_SKIP_NX_CACHE=true", "NX_DAEMON=false", "WIREIT_CACHE=none")
	installed = slices.DeleteFunc(installed, func(name string) bool { return name == "node" && !setsNodeOptions(s) })
	return func() tally { return readJSAccounts(dir, s.root) }, writeShims(s, dir, installed)
}

func writeNodePlugins(s *scene) (dir string, err error) {
	pid, err := s.write("nodejs/pid", []byte(strconv.Itoa(os.Getpid())))
	names, _ := fs.Glob(nodePlugins, "nodejs/*js") // the pattern is valid
	for _, name := range names {
		src, _ := nodePlugins.ReadFile(name) // it has just been listed
		_, failed := s.write(name, src)
		err = cmp.Or(err, failed)
	}
	return filepath.Dir(pid), err
}

// writeShims puts a script before each of the programs on PATH.
func writeShims(s *scene, dir string, programs []string) error {
	if len(programs) == 0 || runtime.GOOS == "windows" {
		return nil
	}
	shim, err := nodePlugins.ReadFile("nodejs/shim.sh")
	for _, name := range programs {
		_, failed := s.write(path.Join("nodejs/bin", name), shim)
		err = cmp.Or(err, failed)
	}
	s.setenv("PATH", filepath.Join(dir, "bin")+string(os.PathListSeparator)+s.getenv("PATH"))
	return err
}

// setsNodeOptions reports whether the project may replace NODE_OPTIONS, and the plug-in with it.
func setsNodeOptions(s *scene) bool {
	var command strings.Builder
	_ = syntax.NewPrinter().Print(&command, s.script) // a Builder takes every write
	if strings.Contains(command.String(), "NODE_OPTIONS") {
		return true
	}
	root := os.DirFS(filepath.Clean(s.root))
	for _, pattern := range []string{"package.json", "[Mm]akefile", ".npmrc", "*/package.json", "packages/*/package.json", "apps/*/package.json"} {
		names, _ := fs.Glob(root, pattern) // the patterns are valid
		for _, name := range names {
			if src := readSource(filepath.Join(s.root, name)); containsAny(src, "NODE_OPTIONS", "node-options") {
				return true
			}
		}
	}
	return false
}

// readSource gives a file's text, or nothing if it is no ordinary source file.
func readSource(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > 4<<20 {
		return ""
	}
	src, _ := os.ReadFile(name)
	return string(src)
}
