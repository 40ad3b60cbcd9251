package item

import (
	"bytes"
	"os"
	"path"
)

// splitInline parts a Rust source file from the test module at its end. Other files have none.
func splitInline(file string, content []byte) (code, tests []byte) {
	const marker = "\n#[cfg(test)]"
	if i := bytes.LastIndex(content, []byte(marker)); path.Ext(file) == ".rs" && i >= 0 {
		if bytes.HasPrefix(bytes.TrimSpace(content[i+len(marker):]), []byte("mod ")) {
			return content[:i], content[i:]
		}
	}
	return content, nil
}

// testText returns the part of a file that is tests, in a form that a new test only adds to.
func testText(file string, content []byte, isTest func(string) bool) []byte {
	if isTest(file) {
		return content
	}
	_, tests := splitInline(file, content)
	return bytes.TrimSuffix(bytes.TrimSpace(tests), []byte("}"))
}

// OverlayTests gives dir, which holds the merge base, the branch's tests and none of its other code.
func (it *Item) OverlayTests(dir string) error {
	isTest := it.TestFiles()
	if err := it.Overlay(dir, isTest); err != nil {
		return err
	}
	target, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer target.Close()
	for _, f := range it.Diff.Files {
		if _, tests := splitInline(f.Path, f.New()); tests != nil && f.OldMode == f.NewMode && !isTest(f.Path) {
			code, _ := splitInline(f.Path, f.Old())
			if err := target.WriteFile(f.Path, append(bytes.Clone(code), tests...), 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}
