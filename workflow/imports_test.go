package workflow_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/specgate/specgate/"

// forbidden says why a package may not import another, or returns "".
func forbidden(importer, imported string) string {
	layer := func(pkg string) string {
		top, _, _ := strings.Cut(pkg, "/")
		return top
	}
	mayImport := map[string][]string{"cmd": {"workflow", "specdocs", "adapters", "templates"}, "workflow": {"specdocs", "adapters", "templates"}}
	own, inModule := strings.CutPrefix(imported, module)
	switch {
	case inModule && layer(own) != layer(importer) && !slices.Contains(mayImport[layer(importer)], layer(own)):
		return "imports point from cmd to workflow to the three leaves"
	case strings.HasPrefix(imported, "github.com/go-git/") && importer != "workflow/internal/repo":
		return "go-git is confined to repo"
	case imported == "github.com/looplab/fsm" && importer != "workflow/internal/phase":
		return "fsm is confined to phase"
	case importer == "workflow/internal/gate" && slices.Contains([]string{"os", "os/exec", "net", module + "workflow/internal/repo"}, imported):
		return "gates do no I/O"
	}
	return ""
}

func TestImportsPointOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(out), module+"cmd/specgate ") {
		t.Fatalf("go list missed the command:\n%s", out)
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		for _, imported := range fields[1:] {
			if why := forbidden(strings.TrimPrefix(fields[0], module), imported); why != "" {
				t.Errorf("%s imports %s: %s", fields[0], imported, why)
			}
		}
	}
}

func TestForbiddenImportsAreSeen(t *testing.T) {
	for _, pair := range [][2]string{
		{"specdocs", module + "adapters"},
		{"adapters/claude", module + "workflow"},
		{"workflow", module + "cmd/internal/term"},
		{"workflow", "github.com/go-git/go-git/v5"},
		{"workflow/internal/gate", "os"},
	} {
		if forbidden(pair[0], pair[1]) == "" {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
