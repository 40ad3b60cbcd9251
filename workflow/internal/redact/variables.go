package redact

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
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
