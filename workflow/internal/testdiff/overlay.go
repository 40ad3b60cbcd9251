package testdiff

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"sync"
	"syscall"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/repo"
)

// overlay makes the changed files for which include holds the same in dir as they are in the checkout.
func overlay(it *item.Item, dir string, include func(repo.FileChange) bool) error {
	target, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer target.Close()
	var files []string
	for _, f := range it.Diff.Files {
		if !include(f) {
			continue
		}
		if err := target.RemoveAll(f.Path); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return err
		}
		if f.Submodule() {
			if err := it.Repo.LaySubmodule(context.Background(), dir, f.Path); err != nil {
				return err
			}
		} else if f.NewMode != 0 {
			files = append(files, f.Path)
		}
	}
	for _, file := range files {
		if err := copyFile(it.Workspace.Root, target, file); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(from, to *os.Root, file string) error {
	info, err := from.Lstat(file)
	if err != nil || info.IsDir() {
		return err
	}
	if err := to.MkdirAll(path.Dir(file), 0o777); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		link, err := from.Readlink(file)
		if err != nil {
			return err
		}
		return to.Symlink(link, file)
	}
	data, err := from.ReadFile(file)
	if err != nil {
		return err
	}
	return to.WriteFile(file, data, info.Mode().Perm())
}

// splitInline parts a Rust source file from its test modules and its tests outside any. Other files have none.
func splitInline(file string, content []byte) (code, tests []byte) {
	code = replaceInline(file, content, func(test []byte) []byte {
		tests = append(tests, test...)
		return nil
	})
	return code, tests
}

// WithoutTests is a source file with empty lines in place of the tests inside it.
func WithoutTests(file string, content []byte) string {
	return string(replaceInline(file, content, func(test []byte) []byte { return bytes.Repeat([]byte("\n"), bytes.Count(test, []byte("\n"))) }))
}

func replaceInline(file string, content []byte, with func(test []byte) []byte) (code []byte) {
	for path.Ext(file) == ".rs" {
		at := inlineTest().FindIndex(content)
		if at == nil {
			break
		}
		// It ends with its line, or at the next brace in the margin.
		length := len(content) - at[1]
		line, _, _ := bytes.Cut(content[at[1]:], []byte("\n"))
		if bytes.Count(line, []byte("}")) > bytes.Count(line, []byte("{")) {
			length = len(line)
		} else if end := marginBrace().FindIndex(content[at[1]:]); end != nil {
			length = end[0] + len("\n}")
		}
		code, content = slices.Concat(code, content[:at[0]], with(content[at[0]:at[1]+length])), content[at[1]+length:]
	}
	return append(code, content...)
}

var (
	inlineTest = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\n#\[(?:cfg\((?:all\()?test\b[^\]]*|test)\]\s*(?:#\[.*\]\s*)*(?:pub\S* )?(?:mod \w+|fn \w+\(\)[^{;]*) *\{`)
	})
	// A brace in the margin may also lie in a test's own text. The last one of an item has an item after it.
	marginBrace = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\n\}\s*(?:\z|\n(?:#\[|//|pub |fn |impl|mod |use |struct |enum |const |static |trait |type |macro))`)
	})
)

// Text returns the part of a file that is tests, in a form that a new test only adds to.
func Text(file string, content []byte, isTest func(string) bool) []byte {
	if isTest(file) {
		return content
	}
	_, tests := splitInline(file, content)
	return bytes.TrimSuffix(bytes.TrimSpace(tests), []byte("}"))
}
