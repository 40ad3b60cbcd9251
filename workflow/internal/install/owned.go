package install

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"
)

var (
	//go:embed files/SKILL.md
	skill string
	//go:embed files/opencode.js
	opencodePlugin string
)

// owned is a file that is all specgate's. Its last line is a comment with a hash of the rest, by which
// a later version tells a file that it may replace from one that the user has edited.
func owned(path, text, comment string) File {
	seal := func(body string) string {
		sum := sha256.Sum256([]byte(body))
		return body + fmt.Sprintf(comment, fmt.Sprintf("Written by specgate install (%x). Once edited, it is left alone.", sum[:4])) + "\n"
	}
	edited := func(old []byte) bool {
		text := unixLines(string(old))
		last := strings.LastIndex(strings.TrimSuffix(text, "\n"), "\n")
		return old != nil && seal(text[:last+1]) != text
	}
	add := func(old []byte) ([]byte, error) {
		want := seal(unixLines(text) + "\n")
		switch {
		case edited(old):
			return nil, ErrEdited
		case unixLines(string(old)) == want:
			return old, nil
		}
		return []byte(want), nil
	}
	return File{path, add, func(old []byte) ([]byte, error) {
		if edited(old) {
			return nil, ErrEdited
		}
		return nil, nil
	}, nil}
}

// unixLines undoes what git may do to a file that it checks out on Windows.
func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
