package cli

import (
	"runtime/debug"
	"testing"
)

func TestVersionTellsTheCommit(t *testing.T) {
	checkout := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123abc"}, {Key: "vcs.modified", Value: "true"}}
	for _, tc := range []struct {
		version  string
		settings []debug.BuildSetting
		want     string
	}{
		{"v1.2.0+dirty", checkout, "specgate v1.2.0+dirty, commit 0123abc, with uncommitted changes"},
		{"v0.0.0-20260102030405-0123456789ab", nil, "specgate v0.0.0-20260102030405-0123456789ab, commit 0123456789ab"},
		{"v1.0.0-rc-1", nil, "specgate v1.0.0-rc-1, commit not recorded"},
		{"(devel)", nil, "specgate devel, commit not recorded"},
	} {
		if got := buildOf(&debug.BuildInfo{Main: debug.Module{Version: tc.version}, Settings: tc.settings}).String(); got != tc.want {
			t.Errorf("got %q, want %q", got, tc.want)
		}
	}
}
