package main

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/specgate/specgate/workflow/testdata/githubtest"
)

// standIns holds each script's stand-in for GitHub.
var standIns sync.Map

// github plays GitHub's side of pull request 1, which follows the branch in the bare $WORK/origin.git:
//
//	start                       make origin, push main, and point specgate at a stand-in on loopback
//	grant LOGIN PERMISSION
//	review LOGIN STATE [TEXT]   of what origin has now
//	dismiss | merge | close | force-pushed | stop
//	body FILE                   replace the description
//	fail METHOD lose|STATUS…    spoil the next requests
//	show                        print the labels and the description
func githubCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) > 0, "github VERB ARGS…")
	if args[0] == "start" {
		startGitHub(ts)
		return
	}
	value, started := standIns.Load(ts)
	need(ts, started, "github start, before all else")
	s := value.(*githubtest.Server)
	switch args[0] {
	case "grant":
		s.Grant(args[1], args[2])
	case "review":
		s.Review(1, args[1], args[2], s.Tip(1), strings.Join(args[3:], " "))
	case "dismiss":
		s.Dismiss(1)
	case "force-pushed":
		s.ForcePush(1, s.Tip(1), true)
	case "merge":
		s.Edit(1, func(p *githubtest.Pull) { p.State, p.Merged = "closed", true })
	case "close":
		s.Edit(1, func(p *githubtest.Pull) { p.State = "closed" })
	case "stop":
		s.Close()
	case "body":
		s.Edit(1, func(p *githubtest.Pull) { p.Body = ts.ReadFile(args[1]) })
	case "fail":
		for _, how := range args[2:] {
			if status, err := strconv.Atoi(how); err == nil {
				s.Fail(args[1], githubtest.Status(status, "Refused"))
			} else {
				s.Fail(args[1], githubtest.LoseAnswer)
			}
		}
	case "show":
		s.Edit(1, func(p *githubtest.Pull) {
			fmt.Fprintf(ts.Stdout(), "title: %s\ninto: %s\nlabels: %v\n%s", p.Title, p.Base.Ref, p.Labels, p.Body)
		})
	default:
		ts.Fatalf("github has no verb %q", args[0])
	}
}

func startGitHub(ts *testscript.TestScript) {
	s := githubtest.New()
	s.GitDir = ts.Getenv("WORK") + "/origin.git"
	standIns.Store(ts, s)
	ts.Defer(s.Close)
	for _, pair := range s.Env() {
		name, value, _ := strings.Cut(pair, "=")
		ts.Setenv(name, value)
	}
	ts.Check(ts.Exec("sh", "-ec", `git init -q --bare "$0"; git remote add origin "$0"; git push -q origin main`, s.GitDir))
}
