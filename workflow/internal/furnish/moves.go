package furnish

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// moves says, for each folder that has a counterpart for the worktree, where that is. The longest comes first.
type moves []move

type move struct{ from, to string }

func (ms *moves) add(from, to string) {
	*ms = append(*ms, move{from, to}, move{resolve(from), to})
	slices.SortStableFunc(*ms, func(a, b move) int { return len(b.from) - len(a.from) })
}

// path returns the counterpart of an absolute path, which may reach a moved folder through links.
func (ms moves) path(file string) (string, bool) {
	if !filepath.IsAbs(file) {
		return file, false
	}
	for _, spell := range []func(string) string{filepath.Clean, resolve} {
		spelling := spell(file)
		for _, m := range ms {
			if rest, ok := within(m.from, spelling); ok {
				return filepath.Join(m.to, rest), true
			}
		}
	}
	return file, false
}

// text replaces the paths in a script, a setting or a variable's value.
func (ms moves) text(s string) string {
	var out strings.Builder
	for i := 0; i < len(s); {
		if i == 0 || startsPath(s[:i]) {
			if to, length := ms.prefix(s[i:]); length > 0 {
				out.WriteString(to)
				i += length
				continue
			}
		}
		out.WriteByte(s[i])
		i++
	}
	return out.String()
}

// prefix returns the counterpart of the folder with which s starts, and the length of what it replaces.
func (ms moves) prefix(s string) (to string, length int) {
	if s[0] != '/' && (len(s) < 2 || s[1] != ':') {
		return "", 0
	}
	for _, m := range ms {
		for _, spell := range []func(string) string{filepath.Clean, filepath.ToSlash, quoted, escaped} {
			from := spell(m.from)
			if rest, ok := strings.CutPrefix(s, from); ok && (rest == "" || !inName(rest[0])) {
				return spell(m.to), len(from)
			}
		}
	}
	// It may be spelt through a link, as /tmp is on macOS.
	end := strings.IndexAny(s+" ", " \t\r\n\"':;,)")
	if to, ok := ms.path(s[:end]); ok && !strings.HasPrefix(s, "//") {
		if strings.HasSuffix(s[:end], "/") {
			to += "/"
		}
		return to, end
	}
	return "", 0
}

func quoted(file string) string  { return strings.ReplaceAll(file, `\`, `\\`) }
func escaped(file string) string { return (&url.URL{Path: file}).EscapedPath() }

// startsPath reports whether a path may start after this text: after a separator, or an option such as -I.
func startsPath(before string) bool {
	n := len(before)
	return !inName(before[n-1]) || n >= 2 && before[n-2] == '-' && (n == 2 || !inName(before[n-3]))
}

func inName(c byte) bool {
	return c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || strings.IndexByte("._-+~@", c) >= 0
}

// within returns the path of file from dir, if it is dir or lies in it.
func within(dir, file string) (rest string, ok bool) {
	if file == dir {
		return ".", true
	}
	return strings.CutPrefix(file, dir+string(filepath.Separator))
}

// resolve follows the links in as much of a path as exists.
func resolve(file string) string {
	file = filepath.Clean(file)
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		return resolved
	}
	if parent := filepath.Dir(file); parent != file {
		return filepath.Join(resolve(parent), filepath.Base(file))
	}
	return file
}
