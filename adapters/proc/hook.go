package proc

import (
	"slices"
	"strings"
)

// repositoryVariables tie git to one repository or one command. A test that makes a repository of its
// own would, with them, commit to the user's.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_IMPLICIT_WORK_TREE",
	"GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_ATTR_SOURCE", "GIT_REFLOG_ACTION", "GIT_CONFIG_PARAMETERS",
	"GIT_INTERNAL_SUPER_PREFIX",
}

// withoutHookVariables drops what git sets for a hook, and keeps what the user has set for git.
func withoutHookVariables(env []string) []string {
	has := func(prefix string) bool {
		return slices.ContainsFunc(env, func(pair string) bool { return strings.HasPrefix(pair, prefix) })
	}
	underGit := has("GIT_EXEC_PATH=") && (has("GIT_PREFIX=") || has("GIT_DIR=") || has("GIT_INDEX_FILE="))
	// git commit exports its author, with the date in this form, but never a committer. So where there
	// is one, the user gives their identity by variables.
	committing, ownIdentity := underGit && has("GIT_AUTHOR_DATE=@"), has("GIT_COMMITTER_NAME=") || has("GIT_COMMITTER_EMAIL=")
	return slices.DeleteFunc(env, func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		switch name {
		case "GIT_AUTHOR_DATE":
			return committing
		case "GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL":
			return committing && !ownIdentity
		case "GIT_EDITOR":
			return underGit && value == ":"
		case "GIT_EXEC_PATH", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS":
			return underGit
		}
		return slices.Contains(repositoryVariables, name) || strings.HasPrefix(name, "GIT_PUSH_") || strings.HasPrefix(name, "GITHEAD_")
	})
}
