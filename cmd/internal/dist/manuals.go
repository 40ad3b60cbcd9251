package main

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/specgate/specgate/cmd/internal/cli"
)

// manuals returns the shell completions, and a man page for each command.
func manuals(r release) (members []member, err error) {
	add := func(name string, write func(io.Writer) error) {
		var text bytes.Buffer
		err = errors.Join(err, write(&text))
		members = append(members, member{name, 0o644, text.Bytes()})
	}
	root := cli.Commands()
	root.DisableAutoGenTag = true
	add("completions/specgate.bash", func(w io.Writer) error { return root.GenBashCompletionV2(w, true) })
	add("completions/_specgate", root.GenZshCompletion)
	add("completions/specgate.fish", func(w io.Writer) error { return root.GenFishCompletion(w, true) })
	add("completions/specgate.ps1", root.GenPowerShellCompletionWithDesc)

	// The generator reads help as Markdown, in which <words> would vanish.
	plain := strings.NewReplacer("<", `\<`, ">", `\>`)
	for commands := []*cobra.Command{root}; len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		if cmd := commands[0]; cmd.IsAvailableCommand() {
			cmd.Long = plain.Replace(cmd.Long)
			header := &doc.GenManHeader{Section: "1", Date: &r.time, Source: "specgate " + r.version, Manual: "specgate manual"}
			add("man/man1/"+strings.ReplaceAll(cmd.CommandPath(), " ", "-")+".1", func(w io.Writer) error { return doc.GenMan(cmd, header, w) })
		}
	}
	return members, err
}
