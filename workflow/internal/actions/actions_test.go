package actions

import (
	"bytes"
	"os/exec"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/specgate/specgate/workflow/internal/config"
)

func nodePolicy() *config.Config {
	policy := config.Default()
	policy.Checks = []config.Check{{Run: "pnpm test"}}
	policy.Tests.Setup = "  pnpm install # a: b\necho \"key: value\"\n"
	return policy
}

func TestTheSetupCommandStaysOneScript(t *testing.T) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	if err := yaml.Unmarshal(Workflow(nodePolicy(), []string{"npm ci"}, "v1.2.3"), &workflow); err != nil {
		t.Fatal(err)
	}
	steps := workflow.Jobs["specgate"].Steps
	if len(steps) != 6 || steps[2].Run != "go install github.com/specgate/specgate/cmd/specgate@v1.2.3\n" ||
		steps[4].Run != "npm install --global pnpm\npnpm install # a: b\necho \"key: value\"\n" {
		t.Errorf("got %q", steps)
	}
}

func TestDependenciesAreInstalledWithoutASetupCommand(t *testing.T) {
	policy := config.Default()
	policy.Checks = []config.Check{{Run: "make test"}}
	const want = "run: |\n          npm install --global pnpm\n          (cd web && pnpm install)\n"
	if got := Workflow(policy, []string{"(cd web && pnpm install)"}, "latest"); !bytes.Contains(got, []byte(want)) {
		t.Errorf("got:\n%s", got)
	}
}

func TestActionlintPasses(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("actionlint is not installed")
	}
	expression := config.Default()
	expression.Tests.Setup = `echo "\${{ no.such.context }}"`
	for _, policy := range []*config.Config{config.Default(), nodePolicy(), expression} {
		cmd := exec.Command("actionlint", "-")
		cmd.Dir, cmd.Stdin = t.TempDir(), bytes.NewReader(Workflow(policy, nil, "latest"))
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	}
}
