package testdiff

import (
	"bytes"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// Layer is a part of the change, to lay over the merge base.
type Layer int

// The layers.
const (
	// Nothing leaves the base as it is, and Whole makes it the branch.
	Nothing Layer = iota
	Whole
	// Tests are the branch's tests, and the files that it adds which are not source, as a fixture is.
	Tests
	// Support is all but the source: also the build files that register a test, and the data that a test names.
	Support
	// Additions is Support and the new source files, so that no file which a test may want is missing.
	Additions
	// Product is the change less its tests and its build files: the base's tests, as they were written and
	// run, on the branch's code. Buildable has the build files too.
	Product
	Buildable
)

// Layers sorts the files of a change.
type Layers struct {
	it     *item.Item
	isTest func(string) bool
	// said is the text of the changed tests and of the commands, which names the data that they read.
	said string
	// runners are the scripts of the checks.
	runners       []string
	changesSource bool
	// parts, and the files among them that are scripts, are worked out for the first Mark.
	parts   []part
	scripts map[string]bool
}

// LayersOf reads an item's change.
func LayersOf(it *item.Item) *Layers {
	l := &Layers{it: it, isTest: Files(it)}
	said := commandsOf(it.Snapshot)
	for _, f := range it.Diff.Files {
		said = append(said, string(Text(f.Path, f.New(), l.isTest)))
	}
	l.said = strings.Join(said, "\n")
	for _, check := range it.Snapshot.Checks() {
		l.runners = append(l.runners, runner.CallsOf(check.Run).Scripts...)
	}
	l.changesSource = slices.ContainsFunc(it.Diff.Files, l.source)
	return l
}

const sourceExtensions = ` .go .py .pyi .pyx .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .rs .rb .erb .java .kt .kts .scala .groovy
	.c .h .cc .cpp .cxx .hh .hpp .inc .s .m .mm .y .l .cs .fs .php .pl .pm .sh .bash .zsh .ps1 .lua .swift .dart .ex .exs .erl .hs .ml
	.clj .zig .r .jl .sql .proto .css .scss .tmpl .awk `

func namedAsCode(file string) bool {
	return slices.Contains(strings.Fields(sourceExtensions), strings.ToLower(path.Ext(file)))
}

// code reports whether a file is a program's text, or a submodule.
func code(f repo.FileChange) bool {
	const submodule = 0o160000
	program := namedAsCode(f.Path) || bytes.HasPrefix(f.New(), []byte("#!")) || bytes.HasPrefix(f.Old(), []byte("#!")) || f.NewMode == submodule || f.OldMode == submodule
	return program && !config.IsBuildFile(f.Path)
}

// source reports whether a file is what a fix is made in: code, or data that was there and that no test names.
func (l *Layers) source(f repo.FileChange) bool {
	switch {
	case l.isTest(f.Path), config.IsBuildFile(f.Path):
		return false
	case code(f):
		return true
	}
	return f.OldMode != 0 && !prose(f.Path) && !names(l.said, f.Path)
}

// listsDependencies reports whether a build file's edit can be a fix by itself, as a new version of a library is.
func listsDependencies(f repo.FileChange) bool {
	name := strings.ToLower(path.Base(f.Path))
	manifest := slices.Contains(strings.Fields("go.mod cargo.toml package.json pyproject.toml gemfile composer.json pom.xml build.gradle build.gradle.kts"), name)
	return config.IsLockFile(f.Path) || strings.HasPrefix(name, "requirements") || manifest && !steersTests(f, nil)
}

func prose(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.Contains([]string{".md", ".rst", ".adoc"}, path.Ext(name)) || strings.HasPrefix(name, "change") || strings.HasPrefix(name, ".git")
}

// names reports whether a text names a file, or the folder that it lies in.
func names(text, file string) bool {
	name, folder := path.Base(file), path.Base(path.Dir(file))
	return strings.Contains(text, name) || folder != "." && Mentions(text, folder)
}

func (l *Layers) has(layer Layer, f repo.FileChange) bool {
	test, added := l.isTest(f.Path), f.OldMode == 0
	switch layer {
	case Tests:
		// A new submodule is a new dependency, which the tests may need.
		return test || added && (!code(f) || f.Submodule())
	case Support:
		// Where there is no other change, the data and the dependencies are the fix. What runs the tests never is.
		return l.has(Tests, f) || !l.source(f) && (l.changesSource || config.IsBuildFile(f.Path) && !listsDependencies(f))
	case Additions:
		return added || l.has(Support, f)
	case Product:
		return !test && !config.IsBuildFile(f.Path) && !slices.Contains(l.runners, f.Path)
	case Buildable:
		return !test && !slices.Contains(l.runners, f.Path)
	}
	return layer == Whole
}

// Differ reports whether two layers hold different files, prose aside.
func (l *Layers) Differ(a, b Layer) bool {
	return slices.ContainsFunc(l.it.Diff.Files, func(f repo.FileChange) bool { return !prose(f.Path) && l.has(a, f) != l.has(b, f) })
}

// NamesAddition reports whether a source file that the change adds, or its new folder, is named by the tests,
// by what runs them, or by their output. They may then fail on the base just because it is not there.
func (l *Layers) NamesAddition(output string) bool {
	said, added := []string{l.said, output}, map[string]bool{}
	for _, f := range l.it.Diff.Files {
		if added[f.Path] = f.OldMode == 0; config.IsBuildFile(f.Path) {
			said = append(said, addedLines(f)...)
		}
	}
	text, paths := strings.Join(said, "\n"), l.it.Tree.Paths()
	return slices.ContainsFunc(l.it.Diff.Files, func(f repo.FileChange) bool {
		hadFolder := func(file string) bool { return !added[file] && strings.HasPrefix(file, path.Dir(f.Path)+"/") }
		return added[f.Path] && l.source(f) && names(text, f.Path) && (strings.Contains(text, path.Base(f.Path)) || !slices.ContainsFunc(paths, hadFolder))
	})
}

// Codeless lists the files that a proof rests on, if none of them is a program's text.
func (l *Layers) Codeless() (files []string) {
	for _, f := range l.it.Diff.Files {
		if !l.has(Support, f) && code(f) {
			return nil
		} else if !l.has(Support, f) && !prose(f.Path) {
			files = append(files, f.Path)
		}
	}
	return files
}

// Rewrites reports whether the branch does more to the base's tests, and to what runs them, than add tests.
func (l *Layers) Rewrites() bool {
	return slices.ContainsFunc(l.it.Diff.Files, func(f repo.FileChange) bool {
		old, now := Text(f.Path, f.Old(), l.isTest), Text(f.Path, f.New(), l.isTest)
		if !l.isTest(f.Path) {
			return !l.has(Product, f) || len(old) > 0 && !OnlyAdds(f.Path, old, now)
		}
		if f.OldMode == 0 {
			return len(newTests(f, l.isTest)) == 0 && code(f) // such as a conftest.py
		}
		return f.Binary || !OnlyAdds(f.Path, old, now)
	})
}

// Lay makes dir, which holds the merge base, have a layer of the change.
func (l *Layers) Lay(layer Layer, dir string) error {
	err := overlay(l.it, dir, func(f repo.FileChange) bool { return l.has(layer, f) })
	if err != nil || layer == Nothing || layer == Whole {
		return err
	}
	target, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer target.Close()
	// A file that holds both code and tests takes one from each side.
	for _, f := range l.it.Diff.Files {
		oldCode, oldTests := splitInline(f.Path, f.Old())
		newCode, newTests := splitInline(f.Path, f.New())
		mixed := slices.Concat(oldCode, newTests, []byte("\n"))
		if l.has(layer, f) {
			mixed = slices.Concat(newCode, oldTests, []byte("\n"))
		}
		stripped := f.OldMode == 0 && (layer == Product || layer == Buildable)
		if (f.OldMode == f.NewMode || stripped) && !l.isTest(f.Path) && !bytes.Equal(oldTests, newTests) {
			err = errors.Join(err, target.WriteFile(f.Path, mixed, 0o666))
		}
	}
	return err
}
