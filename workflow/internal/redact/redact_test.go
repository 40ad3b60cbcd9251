package redact

import (
	"strings"
	"testing"
)

// Secrets are put together at run time, so that no scanner mistakes this file for a leak.
var (
	body    = strings.Repeat("Ab3", 12)
	keyBody = strings.Repeat(strings.Repeat("Qx7+", 16)+"\n", 3)
	begin   = "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n"
	end     = "-----END OPENSSH " + "PRIVATE KEY-----"
)

func machine() *Redactor {
	return New([]string{
		"API_TOKEN=open sesame!", "db_pass=hunter2", "A_KEY=abcdefgh", "B_KEY=efghijkl", "SIGNING_KEY=first-line\nsecond-line",
		"DATABASE_URL=postgres://app:swordfish@db.example/app",
		"GIT_AUTHOR_NAME=Reviewer", "SSH_AUTH_SOCK=/run/agent", "PWD=/srv/work", "MAX_TOKENS=100000", "USE_AUTH=true", "KEYBOARD=dvorak",
	}, "/home/dev", "/home/dev/src/app/")
}

func TestSecretsAndPathsAreRemoved(t *testing.T) {
	for in, want := range map[string]string{
		"got open sesame!.":                     "got [redacted API_TOKEN].",
		"?t=open+sesame%21":                     "?t=[redacted API_TOKEN]",
		"aHVudGVyMg==":                          "[redacted db_pass]",
		"hun\x1b[1;31mter\x1b[0m2":              "[redacted db_pass]",
		"abcdefghijkl":                          "[redacted A_KEY]",
		"  first-line\n  second-line":           "  [redacted SIGNING_KEY]\n  [redacted SIGNING_KEY]",
		"login swordfish":                       "login [redacted DATABASE_URL]",
		"x ghp_" + body + " y":                  "x [redacted token] y",
		"sk-ant-api03-" + body:                  "[redacted token]",
		"AKIA" + strings.Repeat("Z", 16):        "[redacted token]",
		"eyJ" + body + ".eyJ" + body + ".sig":   "[redacted token]",
		"https://bot:p@ss@git.example/a":        "https://[redacted credentials]@git.example/a",
		"Authorization: Basic dXNlcjpwYXNz":     "Authorization: Basic [redacted credentials]",
		`{"password": "tr0ub4dor"}`:             `{"password": "[redacted value]"}`,
		"a\n" + begin + keyBody + end + "\nb":   "a\n[redacted private key]\nb",
		"a\n" + begin + keyBody + "FAIL x":      "a\n[redacted private key]\nFAIL x",
		"a b\n" + keyBody + "Qx==\n" + end:      "a b\n[redacted private key]",
		"/home/dev/src/app/a.go:1 /home/dev/go": "./a.go:1 ~/go",
		"in /home/dev. /home/dev/src/app2":      "in ~. ~/src/app2",
	} {
		got := machine().String(in)
		if got != want {
			t.Errorf("String(%q) = %q, want %q", in, got, want)
		}
		if again := machine().String(got); again != got {
			t.Errorf("a second pass turned %q into %q", got, again)
		}
	}
}

func TestOrdinaryTextIsKept(t *testing.T) {
	for _, s := range []string{
		"Reviewer /run/agent /srv/work 100000 true dvorak", "/home/developer /home/dev.old", "unexpected token: identifier",
		"ssh://git@host.example/a http://localhost:80/@me", "task-01-add-the-new-row-writer", "token_test.go:12: naïve ✔",
		"commit 0123456789abcdef0123456789abcdef01234567",
	} {
		if got := machine().String(s); got != s {
			t.Errorf("String(%q) = %q", s, got)
		}
	}
	if got := New(nil, "/root", "/").String("/root/a /var/root /rootfs"); got != "~/a /var/root /rootfs" {
		t.Errorf("got %q", got)
	}
}

func TestANilRedactorKnowsShapes(t *testing.T) {
	var r *Redactor
	if got := r.String("a ghp_" + body); got != "a [redacted token]" {
		t.Errorf("got %q", got)
	}
}

func TestACutSecretLeavesNoHalf(t *testing.T) {
	padding := strings.Repeat(".", 9000)
	for _, secret := range []string{"open sesame!", "ghp_" + body, begin + keyBody + end} {
		for i := range len(secret) {
			if got := machine().Head(padding+secret[:i]) + machine().Tail(secret[i:]+padding); got == "" || strings.Trim(got, ".") != "" {
				t.Fatalf("cut at %d of %q left %q", i, secret, strings.Trim(got, "."))
			}
		}
	}
}

func TestPlain(t *testing.T) {
	for in, want := range map[string]string{
		"\x1b[2Ja\x1b(Bb\x1b":                        "ab",
		"\x1b]8;;http://a\x1b\\link\x1b]8;;\a!":      "link!",
		"\x1b]0;unfinished\nnext":                    "\nnext",
		"FAIL\rPASS\r\n\x00\b\u202e\u009b\t\xff\xfe": "FAIL\nPASS\n\t\ufffd\ufffd",
	} {
		if got := Plain(in); got != want {
			t.Errorf("Plain(%q) = %q, want %q", in, got, want)
		}
	}
}
