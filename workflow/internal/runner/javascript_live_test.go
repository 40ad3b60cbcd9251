//go:build unix && runners

package runner

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// NODE_MODULES names a node_modules folder that has the runners to try.
func TestJavaScriptRunnersNames(t *testing.T) {
	for _, runner := range []string{"jest", "vitest", "mocha", "playwright", "ava", "tape"} {
		t.Run(runner, func(t *testing.T) {
			if _, err := exec.LookPath(filepath.Join(os.Getenv("NODE_MODULES"), ".bin", runner)); err != nil {
				t.Skip(runner + " is not in NODE_MODULES")
			}
			playStory(t, runner, "node", "npm")
		})
	}
}

func TestBunNames(t *testing.T) { playStory(t, "bun", "bun") }

func TestDenoNames(t *testing.T) { playStory(t, "deno", "deno") }
