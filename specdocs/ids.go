package specdocs

import (
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

var (
	// idShape matches 1, 1.2, 3a, T004a, T-1, R6a.8, FR-001 and AC-BILLING-EXPORT-001.2.
	idShape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?i:[a-z]{1,5}(?:-[a-z][a-z\d]*)*[-.]?)?\d+[a-zA-Z]?(?:\.\d+[a-zA-Z]?)*$`)
	})
	// taskIDShape is narrower, because a title may start with a word such as "OAuth2" or "utf-8".
	taskIDShape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:((?i:t|task)[-_]?)|([A-Za-z]{1,4}[-.]?))?\d+[a-zA-Z]?(?:\.[\da-zA-Z]{1,4}|-\d{1,2}|-[a-zA-Z])*$`)
	})
)

func looksLikeID(s string) bool {
	return len(s) <= maxReferenceBytes && strings.ContainsAny(s, digits) && idShape().MatchString(s)
}

func isIDByte(c byte) bool {
	return c == '.' || c == '-' || c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// cutToken splits off the leading run of characters that an id can hold.
func cutToken(s string) (token, rest string) {
	n := 0
	for n < len(s) && isIDByte(s[n]) {
		n++
	}
	token = strings.TrimRight(s[:n], ".-_")
	return token, s[len(token):]
}

// cutTaskID splits plain text into the task id that it starts with, if any, and the title.
func cutTaskID(s string) (id, title string) {
	rest, named := cutWord(s, "task")
	if named = named && strings.HasPrefix(rest, " "); named {
		rest = strings.TrimLeft(rest, " #")
	} else {
		rest = s
	}
	bracketed := strings.HasPrefix(rest, "[")
	id, rest = cutToken(strings.TrimPrefix(rest, "["))
	if !strings.ContainsAny(id, digits) || len(id) > maxReferenceBytes {
		return "", s
	}
	m := taskIDShape().FindStringSubmatch(id)
	if m == nil || bracketed && (m[1] == "" || !strings.HasPrefix(rest, "]")) {
		return "", s
	}
	rest = strings.TrimPrefix(rest, "]")
	title = afterSeparator(rest)
	if first, _ := utf8.DecodeRuneInString(rest); rest != "" && !strings.ContainsRune(separators, first) {
		return "", s
	}
	// "3 retries" and "S3 bucket" start with no id, so those shapes need punctuation after them.
	punctuated := strings.Trim(rest[:len(rest)-len(title)], " ,;") != ""
	if named || punctuated || m[1] != "" || strings.Contains(id, ".") || m[2] != "" && strings.Contains(id, "00") {
		return id, title
	}
	return "", s
}

// idKey folds the spellings of one id together: T001, t-1 and T1 all give "t1".
func idKey(id string) string {
	key := make([]byte, 0, len(id))
	for i := 0; i < len(id); i++ {
		c := id[i]
		afterDigit := len(key) > 0 && isDigit(key[len(key)-1])
		beforeDigit := i+1 < len(id) && isDigit(id[i+1])
		switch {
		case c == '0' && !afterDigit && beforeDigit:
		case (c == '-' || c == '_' || c == ' ') && !afterDigit && beforeDigit:
		case 'A' <= c && c <= 'Z':
			key = append(key, c+'a'-'A')
		default:
			key = append(key, c)
		}
	}
	return string(key)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// splitID parts an id before its first digit.
func splitID(id string) (prefix, number string) {
	if i := strings.IndexAny(id, digits); i >= 0 {
		return id[:i], id[i:]
	}
	return id, ""
}

// index finds things by their ids, or by the other ways in which people spell them.
type index struct {
	ids     []string
	kinds   []int // a range keeps to the kind of its ends
	owners  []int // for a criterion, its requirement; for anything else, itself
	exact   map[string]int
	aliases map[string]int
}

const (
	missing   = -1
	ambiguous = -2
)

func newIndex() *index { return &index{exact: map[string]int{}, aliases: map[string]int{}} }

func (x *index) add(id string, kind int, aliases ...string) {
	n := len(x.ids)
	x.ids, x.kinds, x.owners = append(x.ids, id), append(x.kinds, kind), append(x.owners, n)
	if _, taken := x.exact[idKey(id)]; !taken {
		x.exact[idKey(id)] = n
	}
	if _, taken := x.exact["="+id]; !taken {
		x.exact["="+id] = n
	}
	for _, alias := range aliases {
		key := idKey(alias)
		if other, taken := x.aliases[key]; taken && (other == ambiguous || x.ids[other] != id) {
			x.aliases[key] = ambiguous
		} else {
			x.aliases[key] = n
		}
	}
}

func (x *index) find(ref string) int {
	if n, ok := x.exact["="+ref]; ok {
		return n
	}
	key := idKey(ref)
	if n, ok := x.exact[key]; ok {
		return n
	}
	if n, ok := x.aliases[key]; ok && n != ambiguous {
		return n
	}
	return missing
}

func indexTasks(tasks []Task) *index {
	x := newIndex()
	for _, t := range tasks {
		names := []string{t.ID}
		var aliases []string
		if file := path.Base(t.Path); isTaskFile(file) {
			stem := strings.TrimSuffix(file, path.Ext(file))
			names = append(names, stem[len("task-"):])
			aliases = append(aliases, file, "./"+file, stem, names[1])
		}
		for _, name := range names {
			prefix, number := splitID(idKey(name))
			if number != "" && (prefix == "" || prefix == "t" || prefix == "task") {
				short, _, _ := strings.Cut(number, "-")
				aliases = append(aliases, number, short, "t"+short, "task"+short, "task"+number)
			}
		}
		x.add(t.ID, 0, aliases...)
	}
	return x
}

const (
	kindRequirement = iota
	kindCriterion
)

// indexTargets lists what a task or a row can cover. R1.2, AC1.2 and 1.2 are one criterion, and so
// is AC7 where criteria are numbered through the whole document.
func indexTargets(s *Spec) *index {
	x := newIndex()
	for _, r := range s.Requirements {
		owner := len(x.ids)
		x.add(r.ID, kindRequirement, numberAliases(r.ID, "", "r", "req")...)
		for _, c := range r.Criteria {
			aliases := numberAliases(c.ID, "", "r", "req", "ac")
			if i := strings.LastIndexByte(c.ID, '.'); i >= 0 {
				aliases = append(aliases, "ac"+c.ID[i+1:])
			} else if len(s.Requirements) > 1 {
				aliases = nil
			}
			x.add(c.ID, kindCriterion, aliases...)
			x.owners[len(x.ids)-1] = owner
		}
	}
	for i, c := range s.AbuseCases {
		x.add(c.ID, kindCriterion, "a"+itoa(i+1))
	}
	for _, c := range s.NonFunctional {
		x.add(c.ID, kindCriterion)
	}
	return x
}

func numberAliases(id string, prefixes ...string) []string {
	prefix, number := splitID(idKey(id))
	if number == "" || prefix != "" && prefix != "r" && prefix != "ac" && prefix != "req" {
		return nil
	}
	aliases := make([]string, len(prefixes))
	for i, p := range prefixes {
		aliases[i] = p + number
	}
	return aliases
}
