package mcp

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressGoesOnThroughASilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent []string
		progress, end := report(10*time.Second, func(step int, message string) { sent = append(sent, fmt.Sprint(step, " ", message)) })
		progress("T1:\nsleep 25")
		time.Sleep(25 * time.Second)
		progress("T2")
		end()
		if got := strings.Join(sent, "; "); got != "1 T1: sleep 25; 2 T1: sleep 25; 3 T1: sleep 25; 4 T2" {
			t.Error(got)
		}
	})
}
