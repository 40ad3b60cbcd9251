package adapters

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Plan returns the command that Run would start. It refuses a request whose arguments would get
// round the harness's safeguards, and warns of each flag in them that the harness sets as well.
func Plan(h Harness, req Request) (Command, error) {
	profile := h.Profile()
	if err := checkNames(req); err != nil {
		return Command{}, err
	}
	if len(req.Args) > 0 && (!isFlag(req.Args[0]) || slices.Contains(req.Args, "--")) {
		return Command{}, fmt.Errorf("args may hold only flags and their values: %s would take anything else for a prompt or a subcommand", profile.Program)
	}
	bare := req
	bare.Args = nil
	own, err := h.Command(bare)
	if err != nil {
		return Command{}, err
	}
	ours := parseFlags(own.Args, profile.Aliases)
	var warnings []string
	for _, f := range parseFlags(req.Args, profile.Aliases) {
		switch {
		case f.matchesAny(profile.Bypass):
			return Command{}, fmt.Errorf("%q bypasses the safeguards of %s: remove it from args", f, profile.Program)
		case !req.Worker && f.matchesAny(profile.Loosening):
			return Command{}, fmt.Errorf("%q would loosen a read-only run of %s: remove it from args", f, profile.Program)
		case slices.ContainsFunc(ours, func(o flag) bool { return o.key == f.key }):
			warnings = append(warnings, fmt.Sprintf("args has %s, which the %s adapter also sets", f.written, profile.Name))
		}
	}
	command, err := h.Command(req)
	command.Warnings = append(command.Warnings, slices.Compact(warnings)...)
	return command, err
}

// checkNames keeps a model or an effort from being read as a flag, or as syntax around it.
func checkNames(req Request) error {
	if strings.HasPrefix(req.Model, "-") || strings.ContainsFunc(req.Model, unicode.IsControl) {
		return fmt.Errorf("%q is not a model id", req.Model)
	}
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	if strings.HasPrefix(req.Effort, "-") || strings.ContainsFunc(req.Effort, odd) {
		return fmt.Errorf("%q is not an effort: use one word, such as high", req.Effort)
	}
	return nil
}

// flag is an option with the words that follow it.
type flag struct {
	written string
	key     string
	value   string
}

func (f flag) String() string { return strings.TrimSpace(f.written + " " + f.value) }

func (f flag) matchesAny(entries []string) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		name, text, _ := strings.Cut(entry, "=")
		return f.key == flagKey(name) && strings.Contains(strings.ToLower(f.value), strings.ToLower(text))
	})
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// flagKey makes --approval-mode and --approvalMode one flag, as some argument parsers do.
func flagKey(name string) string {
	if !strings.HasPrefix(name, "--") {
		return name
	}
	return strings.ToLower(strings.ReplaceAll(name, "-", ""))
}

// parseFlags reads arguments without knowing which flags take values, so it errs towards finding more.
func parseFlags(args []string, aliases map[string]string) []flag {
	var flags []flag
	for i, arg := range args {
		if !isFlag(arg) {
			continue
		}
		following := args[i+1:]
		if end := slices.IndexFunc(following, isFlag); end >= 0 {
			following = following[:end]
		}
		add := func(name, attached string) {
			long, ok := aliases[name]
			if !ok {
				long = name
			}
			value := strings.TrimSpace(attached + " " + strings.Join(following, " "))
			flags = append(flags, flag{written: name, key: flagKey(long), value: value})
		}
		if strings.HasPrefix(arg, "--") {
			name, attached, _ := strings.Cut(arg, "=")
			add(name, attached)
			continue
		}
		// -abc is -a with the value bc or, when it is all letters, perhaps three flags.
		add(arg[:2], strings.TrimPrefix(arg[2:], "="))
		letters, attached, _ := strings.Cut(arg[2:], "=")
		if !strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) }) {
			for _, r := range letters {
				add("-"+string(r), attached)
			}
		}
	}
	return flags
}
