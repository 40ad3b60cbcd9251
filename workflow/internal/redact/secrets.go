package redact

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// minSecret is the shortest value that is hidden. Hiding "1" or "test" would shred the text around it.
const minSecret = 6

// secret is one spelling of a variable's value.
type secret struct{ name, text string }

func (c secret) spans(s string) (spans []span) {
	for from := 0; ; {
		i := strings.Index(s[from:], c.text)
		if i < 0 {
			return spans
		}
		spans = append(spans, span{from + i, from + i + len(c.text), c.name})
		from += i + len(c.text)
	}
}

// secretsIn lists the spellings in which a variable's secret may be printed.
func secretsIn(name, value string) []secret {
	value = strings.TrimSpace(value)
	if !secretName(name) {
		value = urlPassword(value)
	}
	if len(value) < minSecret || isSetting(name, value) {
		return nil
	}
	quoted := strconv.Quote(value)
	texts := []string{
		Plain(value), quoted[1 : len(quoted)-1], url.QueryEscape(value), url.PathEscape(value), urlPassword(value),
		base64.StdEncoding.EncodeToString([]byte(value)), base64.StdEncoding.EncodeToString([]byte(value + "\n")),
	}
	// Test runners indent what they print, which takes a value of several lines apart.
	for line := range strings.Lines(value) {
		texts = append(texts, strings.TrimSpace(line))
	}
	slices.Sort(texts)
	var secrets []secret
	for _, text := range slices.Compact(texts) {
		if len(text) >= minSecret {
			secrets = append(secrets, secret{Plain(name), text})
		}
	}
	return secrets
}

func secretName(name string) bool {
	name = strings.ToUpper(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return r < 'A' || r > 'Z' })
	if len(words) == 0 || name == "PWD" || strings.HasPrefix(name, "GIT_CONFIG_KEY_") ||
		slices.Contains([]string{"FILE", "PATH", "DIR", "SOCK"}, words[len(words)-1]) {
		return false
	}
	for _, part := range []string{"TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "CREDENTIAL", "APIKEY", "ACCESSKEY", "PRIVATEKEY", "CONNECTION_STRING"} {
		if strings.Contains(name, part) {
			return true
		}
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"KEY", "KEYS", "PASS", "PWD", "PW", "AUTH", "AUTHORIZATION", "BEARER", "PAT", "JWT", "DSN", "COOKIE", "CREDS", "SALT", "WEBHOOK"}, word)
	})
}

// isSetting tells MAX_TOKENS=100000 and AUTH=disabled from secrets.
func isSetting(name, value string) bool {
	if _, err := strconv.Atoi(value); err == nil {
		return strings.Contains(strings.ToUpper(name), "TOKENS")
	}
	return slices.Contains([]string{"enabled", "disabled", "default", "required", "optional"}, strings.ToLower(value))
}

func urlPassword(value string) string {
	if !strings.Contains(value, "@") {
		return ""
	}
	u, err := url.Parse(value)
	if err != nil {
		return ""
	}
	password, _ := u.User.Password()
	return password
}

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
