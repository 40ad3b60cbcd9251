package redact

import (
	"path/filepath"
	"strings"
)

// place is a folder of this machine, and the short name that stands for it.
type place struct{ path, short string }

// places lists the spellings of dir: as given, with links resolved, and as Windows tools print it.
func places(dir, short string) []place {
	dir = strings.TrimRight(dir, `/\`)
	if len(dir) < len("/ab") {
		return nil
	}
	all := []place{{dir, short}}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved != dir && len(resolved) > 1 {
		all = append(all, place{resolved, short})
	}
	if strings.Contains(dir, `\`) {
		all = append(all, place{strings.ReplaceAll(dir, `\`, "/"), short}, place{strings.ReplaceAll(dir, `\`, `\\`), short})
	}
	return all
}

func (p place) shorten(s string) string {
	if !strings.Contains(s, p.path) {
		return s
	}
	// A path of one name, such as /root, is also the end of many unrelated paths.
	oneName := strings.LastIndexAny(p.path, `/\`) == 0
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, p.path)
		b.WriteString(before)
		switch {
		case !found:
			return b.String()
		case startsName(strings.TrimPrefix(after, ".")), oneName && before != "" && startsName(before[len(before)-1:]):
			b.WriteString(p.path)
		default:
			b.WriteString(p.short)
		}
		s = after
	}
}

func startsName(s string) bool {
	if s == "" {
		return false
	}
	c := s[0]
	return c == '_' || c == '-' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
