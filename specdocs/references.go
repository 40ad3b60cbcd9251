package specdocs

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

func itoa(n int) string { return strconv.Itoa(n) }

// resolver turns written references into ids. Its budget is shared by a whole item, because "all"
// and ranges let a short text name the square of its length.
type resolver struct {
	*index
	budget *int
}

var (
	spacedRange = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(\d[a-z]?)(?: ?(?:–|\.\.\.?|…|~|〜) ?| (?:-|to|through|thru) |—)([a-z]{0,5}-?\d)`)
	})
	parenthesis = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[(（][^()（）]*(?:[)）]|$)`) })
	listComma   = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(";", ",", "、", ",", "，", ",", "&", ",", "+", ",", "·", ",", "`", "", "§", "", "[", "", "]", ",", `"`, "", "'s ", " ", "'", "")
	})
)

// saysNone is true of the ways to write an empty list.
func saysNone(s string) bool {
	return !hasWords(s) || startsWith(s, "none", "nothing", "no", "n/a", "na", "nil", "null", "なし", "无", "無", "없음", "keine", "aucune", "ninguna", "nenhuma")
}

func saysAll(s string) bool {
	return startsWith(s, "all", "everything", "todos", "todas", "alle", "toutes", "все", "모든") ||
		slices.ContainsFunc([]string{"全要件", "全て", "すべて", "全部", "所有"}, func(word string) bool { return strings.HasPrefix(s, word) })
}

func joinRanges(s string) string {
	if slices.ContainsFunc([]string{" –", "– ", "—", "…", "~", "〜", "..", " - ", " to ", " thr"}, func(mark string) bool { return strings.Contains(s, mark) }) {
		return spacedRange().ReplaceAllString(s, "$1–$2")
	}
	return s
}

// list reads a field's value, such as "AC R2.1, R2.3–2.5; abuse cases 1 and 2 (see the design)".
// Each comma-separated part counts as far as it is made of references, and the rest is remark.
func (r resolver) list(value string) []string {
	value = joinRanges(plain(value))
	if strings.ContainsAny(value, "(（") {
		value = parenthesis().ReplaceAllString(value, "")
	}
	for _, end := range []string{" — ", " – ", " - ", " -- "} {
		value, _, _ = strings.Cut(value, end)
	}
	if saysNone(value) {
		return nil
	}
	var ids []string
	prefix := ""
	for part := range strings.SplitSeq(listComma().Replace(value), ",") {
		ids, prefix = r.part(ids, part, prefix)
	}
	return unique(ids)
}

// notAnID is the prefix that keeps the numbers in "design notes 1, 3" from being read as references.
const notAnID = "?"

// part reads references up to the first word of prose. "abuse cases" gives a prefix to the bare
// numbers after it.
func (r resolver) part(ids []string, part, prefix string) ([]string, string) {
	for word := range strings.FieldsSeq(part) {
		word = strings.Trim(word, ".:_#")
		switch lower(word) {
		case "abuse", "abuse-case":
			prefix = "A"
		case "nfr", "us", "fr":
			prefix = strings.ToUpper(word)
		case "ac", "acs":
			prefix = "AC"
		case "task", "tasks", "requirement", "requirements", "req", "reqs", "row", "rows":
			prefix = ""
		case "", "and", "or", "/", "security", "case", "cases":
		default:
			if !isDigit(word[0]) {
				prefix = ""
			}
			found := r.word(prefix + word)
			if found == nil && isDigit(part[len(part)-1]) && !strings.Contains(part, ".") {
				return ids, notAnID
			} else if found == nil {
				return ids, ""
			}
			ids = append(ids, found...)
		}
	}
	return ids, prefix
}

// word resolves one reference or range. What has the shape of an id but names nothing stays as written.
func (r resolver) word(word string) []string {
	if len(word) > maxReferenceBytes || *r.budget < 0 {
		return nil
	}
	word = strings.TrimSuffix(word, ".*")
	if n := r.find(word); n != missing {
		return r.ids[n : n+1 : n+1]
	}
	if looksLikeID(word) {
		return []string{word}
	}
	for i, c := range word {
		if c != '-' && c != '–' {
			continue
		}
		if from, to := word[:i], word[i+len(string(c)):]; r.known(from) && r.known(to) {
			return r.between(from, to)
		}
	}
	var ids []string
	if strings.Contains(word, "/") {
		for part := range strings.SplitSeq(word, "/") {
			if !r.known(part) {
				return nil
			}
			ids = append(ids, r.word(part)...)
		}
	}
	return ids
}

func (r resolver) known(word string) bool { return r.find(word) != missing || looksLikeID(word) }

// between expands a range in the order of the document. Its end may be short: R1.1–1.4, R1.1–4.
func (r resolver) between(from, to string) []string {
	if prefix, _ := splitID(from); isDigit(to[0]) {
		if dot := strings.LastIndexByte(from, '.'); dot >= 0 && !strings.Contains(to, ".") {
			prefix = from[:dot+1]
		}
		to = prefix + to
	}
	first, last := r.find(from), r.find(to)
	if first == missing || last == missing || first > last {
		return slices.Concat(r.word(from), r.word(to))
	}
	var ids []string
	for n := first; n <= last; n++ {
		if r.kinds[n] == r.kinds[first] || n == last {
			ids = append(ids, r.ids[n])
		}
	}
	*r.budget -= last - first
	return ids
}

// first returns the ids of one kind among the first n.
func (r resolver) first(n, kind int) []string {
	if *r.budget -= n; *r.budget < 0 {
		return nil
	}
	var ids []string
	for i, id := range r.ids[:n] {
		if r.kinds[i] == kind {
			ids = append(ids, id)
		}
	}
	return ids
}

// mentions returns the ids that prose names in passing. A bare number is never one.
func (r resolver) mentions(prose string) []string {
	if len(r.ids) == 0 {
		return nil
	}
	var ids []string
	for word := range strings.FieldsFuncSeq(mask(prose), func(c rune) bool { return c != '–' && (c > 'z' || !isIDByte(byte(c))) }) {
		word = strings.Trim(word, ".-_")
		if word == "" || isDigit(word[0]) || !strings.ContainsAny(word, digits) {
			continue
		}
		for _, id := range r.word(word) {
			if r.find(id) != missing {
				ids = append(ids, id)
			}
		}
	}
	return unique(ids)
}

func unique(ids []string) []string {
	if len(ids) < 2 {
		return ids
	}
	seen := make(map[string]bool, len(ids))
	return slices.DeleteFunc(ids, func(id string) bool {
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}
