package proc

import (
	"strings"
	"testing"
)

func TestHookVariablesAreDropped(t *testing.T) {
	const commit = "GIT_EXEC_PATH=/x GIT_PREFIX= GIT_INDEX_FILE=i GIT_EDITOR=: GIT_AUTHOR_NAME=A GIT_AUTHOR_DATE=@1 "
	for _, c := range []struct{ name, env, want string }{
		{"pre-push", "GIT_EXEC_PATH=/x GIT_DIR=/r GIT_CONFIG_PARAMETERS=p GIT_AUTHOR_NAME=A HOME=/h", "GIT_AUTHOR_NAME=A HOME=/h"},
		{"pre-commit", commit + "GIT_CONFIG_GLOBAL=g", "GIT_CONFIG_GLOBAL=g"},
		{"pre-commit, identity by variables", commit + "GIT_COMMITTER_NAME=A", "GIT_AUTHOR_NAME=A GIT_COMMITTER_NAME=A"},
		{"pre-receive", "GIT_DIR=. GIT_QUARANTINE_PATH=q GIT_PUSH_OPTION_COUNT=0", ""},
		{"no hook", "GIT_EXEC_PATH=/x GIT_AUTHOR_DATE=@1 GIT_CONFIG_COUNT=0", "GIT_EXEC_PATH=/x GIT_AUTHOR_DATE=@1 GIT_CONFIG_COUNT=0"},
	} {
		if got := strings.Join(withoutHookVariables(strings.Fields(c.env)), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
