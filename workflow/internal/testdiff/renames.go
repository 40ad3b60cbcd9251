package testdiff

import (
	"slices"
	"strings"
	"unicode"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// Renames pairs the name of each test that left a file with that of one which came to a file, and is
// the same but for its name.
func Renames(it *item.Item) map[string]string {
	return pair(it, func(body string) string { return body })
}

// Reworked is like Renames, but the tests may also differ in the names that the source loses and gains.
func Reworked(it *item.Item) map[string]string {
	isTest := Files(it)
	const before, after = 1, 2
	sides := map[string]int{}
	for _, f := range it.Diff.Files {
		for side, src := range map[int][]byte{before: f.Old(), after: f.New()} {
			if code(f) && !isTest(f.Path) {
				product, _ := splitInline(f.Path, src)
				for name := range strings.FieldsFuncSeq(string(product), endsName) {
					sides[name] |= side
				}
			}
		}
	}
	return pair(it, func(body string) string {
		var masked strings.Builder
		for body != "" {
			end := strings.IndexFunc(body+" ", endsName)
			name := body[:max(end, 1)]
			if body = body[len(name):]; sides[name] != before && sides[name] != after || unicode.IsDigit(rune(name[0])) {
				masked.WriteString(name)
			}
		}
		return masked.String()
	})
}

func endsName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// pair matches the tests that left with those that came, by the essence of their text less the name.
func pair(it *item.Item, essence func(body string) string) map[string]string {
	isTest := Files(it)
	// bodies gives the tests that one side of a file has and the other lacks.
	bodies := func(into map[string][]string, file string, side, other []byte) {
		kept := runner.Blocks(file, Text(file, other, isTest))
		for _, b := range runner.Blocks(file, Text(file, side, isTest)) {
			if b.Test && !slices.ContainsFunc(kept, func(k runner.Block) bool { return k.Test && k.Name == b.Name }) {
				body := essence(strings.ReplaceAll(strings.Join(b.Lines, "\n"), b.Name, ""))
				into[body] = append(into[body], b.Name)
			}
		}
	}
	left, came := map[string][]string{}, map[string][]string{}
	for _, f := range it.Diff.Files {
		bodies(left, f.Path, f.Old(), f.New())
		bodies(came, f.Path, f.New(), f.Old())
	}
	renames := map[string]string{}
	for body, names := range left {
		for i, name := range names[:min(len(names), len(came[body]))] {
			renames[name] = came[body][i]
		}
	}
	return renames
}
