package refusal_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/specgate/specgate/workflow/internal/refusal"
)

func TestErrorGivesAsMuchOfThePlaceAsIsKnown(t *testing.T) {
	for want, err := range map[string]*refusal.Error{
		"tier 9":              refusal.New(refusal.Usage, "a hint", "tier %d", 9),
		"a.yaml: wrong":       refusal.New(refusal.Usage, "", "wrong").At("a.yaml", 0),
		"a.yaml:10: wrong":    refusal.New(refusal.Usage, "", "wrong").At("a.yaml", 10),
		"a.yaml:10:20: wrong": {Path: "a.yaml", Line: 10, Column: 20, Message: "wrong"},
	} {
		if got := err.Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryErrorHasACodeAndAText(t *testing.T) {
	for _, c := range []struct {
		err, cause error
		exit       int
		text       string
	}{
		{refusal.New(refusal.Unmet, "run it", "not run").Because(fs.ErrExist), fs.ErrExist, 1, "not run; run it"},
		{refusal.New(refusal.Usage, "", "no such tier").Because(fs.ErrInvalid), fs.ErrInvalid, 2, "no such tier"},
		{fmt.Errorf("rex: %w", refusal.New(refusal.Human, "log in", "no login").Because(fs.ErrClosed)), fs.ErrClosed, 3,
			"rex: no login; log in"},
		{fmt.Errorf("100%% full: %w", fs.ErrPermission), fs.ErrPermission, 4, "100% full: permission denied"},
	} {
		got := refusal.From(c.err)
		if int(got.Code) != c.exit || !errors.Is(got, c.cause) || refusal.Text(c.err) != c.text {
			t.Errorf("got %#v and %q, want code %d and %q", got, refusal.Text(c.err), c.exit, c.text)
		}
	}
}

func TestAnInterruptionSaysWhatIsLost(t *testing.T) {
	got := refusal.From(fmt.Errorf("git: %w", context.Canceled))
	const want = "interrupted; what was still running is not recorded; run the command again"
	if got.Code != 4 || refusal.Text(got) != want || !errors.Is(got, context.Canceled) {
		t.Errorf("got %#v", got)
	}
}
