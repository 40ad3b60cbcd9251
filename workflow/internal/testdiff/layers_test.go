package testdiff

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLayers(t *testing.T) {
	base := map[string]string{"a.c": "1", "CMakeLists.txt": "1", "test/a.c": "1", "data/in.json": "1", "locale/en.json": "1"}
	branch := map[string]string{"a.c": "2", "CMakeLists.txt": "2", "test/a.c": `open("in.json")`, "data/in.json": "2", "locale/en.json": "2", "b.c": "2", "new.txt": "2"}
	layers := LayersOf(change(t, base, branch))
	for layer, want := range map[Layer]string{
		Nothing:   "",
		Tests:     "new.txt test/a.c",
		Support:   "CMakeLists.txt data/in.json new.txt test/a.c",
		Additions: "CMakeLists.txt b.c data/in.json new.txt test/a.c",
		Product:   "a.c b.c data/in.json locale/en.json new.txt",
		Buildable: "CMakeLists.txt a.c b.c data/in.json locale/en.json new.txt",
	} {
		dir := t.TempDir()
		if err := layers.Lay(layer, dir); err != nil {
			t.Fatal(err)
		}
		laid := slices.DeleteFunc(slices.Sorted(maps.Keys(branch)), func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, name))
			return err != nil
		})
		if got := strings.Join(laid, " "); got != want {
			t.Errorf("layer %d has %q, want %q", layer, got, want)
		}
	}
}

func TestARustFileTakesItsCodeFromOneSideAndItsTestsFromTheOther(t *testing.T) {
	edited := strings.NewReplacer("{ 1 }", "{ 7 }", "{ 3 }", "{ 4 }", "8);", "9);").Replace(rustCode)
	layers := LayersOf(change(t, map[string]string{"lib.rs": rustCode}, map[string]string{"lib.rs": edited}))
	for layer, want := range map[Layer][]string{Support: {"{ 1 }", "{ 3 }", "9);"}, Product: {"{ 7 }", "{ 4 }", "8);"}} {
		dir := t.TempDir()
		err := layers.Lay(layer, dir)
		text, _ := os.ReadFile(filepath.Join(dir, "lib.rs"))
		if err != nil || strings.Count(string(text), "mod tests") != 1 || slices.ContainsFunc(want, func(part string) bool { return !strings.Contains(string(text), part) }) {
			t.Errorf("layer %d (%v):\n%s", layer, err, text)
		}
	}
}

func TestWhatAProofMayRestOnWithoutCode(t *testing.T) {
	const scripts = `{"scripts": {"test": "jest"}, "dependencies": {"a": "1"}}`
	for _, c := range []struct {
		file, old, now string
		rests          bool
	}{
		{"locale/en.json", "1", "2", true},
		{"go.mod", "require a v1", "require a v2", true},
		{"package.json", scripts, strings.Replace(scripts, `"1"`, `"2"`, 1), true},
		{"package.json", scripts, strings.Replace(scripts, "jest", "jest -t none", 1), false},
		{"Makefile", "", "CFLAGS += -DNDEBUG", false},
		{"expected/out.txt", "1", "2", false},
		{"a.c", "1", "2", false},
	} {
		got := LayersOf(change(t, map[string]string{c.file: c.old}, map[string]string{c.file: c.now})).Codeless()
		if slices.Contains(got, c.file) != c.rests {
			t.Errorf("%s as %q: got %q", c.file, c.now, got)
		}
	}
}

func TestNamesAddition(t *testing.T) {
	layers := LayersOf(change(t, map[string]string{"slug/a.go": "1"}, map[string]string{"slug/b.go": "2", "cmd/tool/main.go": "2", "slug/a_test.go": "package slug"}))
	for output, want := range map[string]bool{"FAIL m/slug": false, "cannot open b.go": true, "stat ../cmd/tool: not found": true, "tooling": false} {
		if got := layers.NamesAddition(output); got != want {
			t.Errorf("%q: got %v", output, got)
		}
	}
}
