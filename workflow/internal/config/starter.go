package config

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

// Starter returns the config file that init writes for the repository at root, and the checks in it.
func Starter(root fs.FS, solo bool) (yaml []byte, checks []Check) {
	var b strings.Builder
	b.WriteString("# specgate's policy for this repository. Every key is optional.\n" +
		"# The copy on the base branch is the one in force.\nversion: 1\n\n# Run by every `specgate verify`.\n")
	found := toolchains(root)
	if len(found) == 0 {
		b.WriteString("# No test command was found. Add yours:\n# checks:\n#   - {name: tests, run: make test, timeout: 10m}\n")
	} else {
		b.WriteString("checks:\n")
	}
	var artifacts []string
	var setup, critic string
	for _, t := range found {
		check := Check{Name: "tests", Run: t.test, Timeout: Default().Tests.Timeout}
		if len(found) > 1 {
			check.Name = t.name + "-tests"
		}
		checks = append(checks, check)
		fmt.Fprintf(&b, "  - {name: %s, run: %s, timeout: 10m}\n", check.Name, check.Run)
		for _, glob := range t.artifacts {
			artifacts = append(artifacts, strconv.Quote(glob))
		}
		setup, critic = setup+t.setup, critic+t.critic
	}
	fmt.Fprintf(&b, "\n# Files that a run may change without making evidence stale.\nartifacts: [%s]\n", strings.Join(artifacts, ", "))
	if setup != "" {
		fmt.Fprintf(&b, "\ntests:\n  # Installs dependencies in the temporary worktree of `specgate verify --prove`.\n  setup: %s\n", setup)
	}
	b.WriteString("\nreviews:\n  # A critic is a command, or a harness with a model.\n  critics:\n")
	if critic != "" {
		fmt.Fprintf(&b, "    - %s\n", critic)
	}
	b.WriteString("    # - {name: second-opinion, harness: claude, model: opus, effort: high, optional: true}\n")
	if solo {
		b.WriteString("\napprovals:\n  # CI takes an approval typed at a terminal, and labels it as unverified.\n  solo: true\n")
	}
	return []byte(b.String()), checks
}
