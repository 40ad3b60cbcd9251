package workflow_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/specgate/specgate/workflow"
)

// BenchmarkCheckAll checks 200 small foreign folders.
func BenchmarkCheckAll(b *testing.B) {
	root := b.TempDir()
	for i := range 200 {
		dir := filepath.Join(root, "docs", "specs", fmt.Sprint("item-", i))
		if err := os.MkdirAll(dir, 0o777); err != nil {
			b.Fatal(err)
		}
		for name, text := range map[string]string{
			"requirements.md": "---\nstatus: draft\n---\n### Requirement 1 — Sums\n\n1. It adds.\n2. It rounds.\n",
			"design.md":       "---\nstatus: draft\n---\n## Architecture\n\nOne function.\n",
			"tasks.md":        "- [x] 1. Add\n  - _Requirements:_ R1.1\n- [ ] 2. Tidy\n  - _Depends on:_ 1\n",
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
				b.Fatal(err)
			}
		}
	}
	engine := workflow.NewEngine(root, workflow.Options{})
	for b.Loop() {
		if r, err := engine.Check(b.Context(), workflow.CheckRequest{All: true}); err != nil || len(r.Findings) != 200 {
			b.Fatalf("got %v, %v", r, err)
		}
	}
}
