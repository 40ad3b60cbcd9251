package cli

import (
	"cmp"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// build says what this binary was made from.
type build struct {
	Version string `json:"version"`
	// Commit is "" where Go recorded none, as under `go run`.
	Commit   string `json:"commit"`
	Modified bool   `json:"modified"`
}

func buildOf(info *debug.BuildInfo) build {
	b := build{Version: cmp.Or(strings.Trim(info.Main.Version, "()"), "devel")}
	// `go install` of a commit with no tag records it only as the last part of a pseudo-version.
	if parts := strings.Split(b.Version, "-"); len(parts) >= 3 && len(parts[len(parts)-1]) == 12 {
		b.Commit = parts[len(parts)-1]
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			b.Commit = setting.Value
		case "vcs.modified":
			b.Modified = setting.Value == "true"
		}
	}
	return b
}

func (b build) String() string {
	text := "specgate " + b.Version + ", commit " + cmp.Or(b.Commit, "not recorded")
	if b.Modified {
		text += ", with uncommitted changes"
	}
	return text
}

// addVersion gives the root its --version. Cobra's own would not heed --json.
func (a *app) addVersion(root *cobra.Command) {
	asked := root.Flags().Bool("version", false, "print the version, and the commit that it was built from")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*asked {
			return cmd.Help()
		}
		info, _ := debug.ReadBuildInfo()
		b := buildOf(cmp.Or(info, &debug.BuildInfo{}))
		return present(a, &b, nil, func(b *build) { a.out.Printf("%s", b.String()) })
	}
}

// Commands returns the tree of commands, from which the man pages and completions are made.
func Commands() *cobra.Command { return new(app).rootCommand() }
