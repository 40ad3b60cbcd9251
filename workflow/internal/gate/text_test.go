package gate

import (
	"os/exec"
	"testing"
)

func TestMentions(t *testing.T) {
	for text, want := range map[string]bool{
		"A2: clamped": true, "see (a2).": true, "A1–A3 are bounded": true, "A1-3": true, "A1/A2": true, "A2は制限される": true,
		"A20 only": false, "SHA2": false, "A3–A5": false, "A1 and A3": false, "A2.1": false, "": false,
	} {
		if got := mentions(text, "A2"); got != want {
			t.Errorf("mentions(%q, A2) = %v", text, got)
		}
	}
}

func TestSays(t *testing.T) {
	for text, want := range map[string]bool{"None.": true, "入力なし": true, "TODO: clamp": true, "": false, " ... ": false, "TODO": false, "<tbd> - FIXME": false} {
		if got := Says(text); got != want {
			t.Errorf("Says(%q) = %v", text, got)
		}
	}
}

func TestQuoteSurvivesAShell(t *testing.T) {
	for _, text := range []string{"", "T1", "a b", "it's", "$(echo x)", "a;b", "a*b", "~", "a\nb", "`x`"} {
		if out, err := exec.Command("sh", "-c", "set -- "+Quote(text)+`; printf '%s:%s' $# "$1"`).Output(); err != nil || string(out) != "1:"+text {
			t.Errorf("%q came out as %q (%v)", text, out, err)
		}
	}
}
