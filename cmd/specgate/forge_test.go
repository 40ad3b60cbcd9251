package main

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// forge LEDGER OLD NEW replaces text in a ledger and makes its hashes agree again, as anyone with a
// shell could. It shows what is left for CI to catch.
func forgeCommand(ts *testscript.TestScript, neg bool, args []string) {
	replaceCommand(ts, neg, args)
	const idAt, bodyAt = len(`{"v":1,"id":"`), len(`{"v":1,"id":"",`) + 2*sha256.Size
	var forged strings.Builder
	var renamed []string
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		body := strings.NewReplacer(renamed...).Replace(strings.TrimSpace(line[bodyAt:]))
		id := fmt.Sprintf("%x", sha256.Sum256([]byte(body)))
		renamed = append(renamed, line[idAt:idAt+len(id)], id)
		fmt.Fprintf(&forged, `{"v":1,"id":"%s",%s`+"\n", id, body)
	}
	writeFile(ts, args[0], forged.String())
}
