package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// shape is a kind of secret that is known by its looks. The pattern's group, if it has one, is the secret.
type shape struct {
	label string
	// clues are lower-case text, one of which every match contains. Most runs then compile no pattern.
	clues   []string
	pattern func() *regexp.Regexp
	// mixed asks for both a letter and a digit, which tells a value from prose.
	mixed bool
}

const (
	keyBegin = `-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	keyEnd   = `-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	keyLine  = `.*[A-Za-z0-9+/]{40}.*`
)

var shapes = sync.OnceValue(func() []shape {
	of := func(label, clues, pattern string) shape {
		return shape{label: label, clues: strings.Split(clues, "|"),
			pattern: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)" + pattern) })}
	}
	mixed := func(s shape) shape { s.mixed = true; return s }
	return []shape{
		of("private key", "private key", keyBegin+`(?s:.*?)`+keyEnd),
		// A key that lost its last or its first line, as after head or tail.
		of("private key", "private key", keyBegin+`.*(?:\n(?:`+keyLine+`|[A-Za-z-]+: .*|)$)*`),
		of("private key", "private key", `(?:`+keyLine+`\n)+(?:[ \t]*[A-Za-z0-9+/=]+\n)?[ \t]*`+keyEnd),
		of("token", "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", `gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}`),
		of("token", "glpat-|npm_|hf_|pypi-", `glpat-[\w-]{20,}|\b(?:npm|hf)_[A-Za-z0-9]{30,}|\bpypi-Ag[\w-]{30,}`),
		mixed(of("token", "sk-", `\bsk-[\w-]{20,}`)),
		of("token", "sk-ant-|sk-proj-", `\bsk-(?:ant|proj)-[\w-]{16,}`),
		of("token", "k_live_|k_test_|whsec_", `\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}`),
		of("token", "akia|asia", `\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`),
		of("token", "aiza|ya29.", `\bAIza[\w-]{30,}|\bya29\.[\w.-]{20,}`),
		of("token", "xox|xapp-", `\b(?:xox[a-z]|xapp)-[\w-]{10,}`),
		of("token", "sg.", `\bSG\.[\w-]{16,}\.[\w-]{16,}`),
		of("token", "age-secret-key-", `AGE-SECRET-KEY-1[A-Z0-9]{20,}`),
		of("token", "eyj", `\beyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?`),
		of("token", "hooks.slack.com|/api/webhooks/", `(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]{20,})`),
		of("credentials", "@", `://([^\s/:@"'\[]*:[^\s/"']+|[\w-]{20,})@`),
		of("credentials", "authorization", `(?i)authorization["']?\s*[:=]\s*["'\[]*(?:bearer|basic|token) +([\w.~+/=-]{8,})`),
		mixed(of("token", "bearer ", `(?i)\bbearer +([\w.~+/=-]{16,})`)),
		mixed(of("value", "passw|secret|token|key",
			`(?i)(?:password|passwd|secret|token|(?:api|access|secret|account|private)[_-]?key)\\?["']?[ \t]*[=:][ \t]*\\?["']?([^\s"'\\,;&\[(){}<>]{8,})`)),
	}
})

func shapeSpans(s string) (spans []span) {
	lower := strings.ToLower(s)
	for _, sh := range shapes() {
		if !slices.ContainsFunc(sh.clues, func(clue string) bool { return strings.Contains(lower, clue) }) {
			continue
		}
		for _, match := range sh.pattern().FindAllStringSubmatchIndex(s, -1) {
			start, end := match[len(match)-2], match[len(match)-1]
			if text := s[start:end]; !sh.mixed || strings.ContainsAny(text, "0123456789") && strings.ToLower(text) != strings.ToUpper(text) {
				spans = append(spans, span{start, end, sh.label})
			}
		}
	}
	return spans
}
