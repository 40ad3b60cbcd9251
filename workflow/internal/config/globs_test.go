package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	defaults := Default()
	for _, c := range []struct {
		globs   Globs
		yes, no string
	}{
		{Globs{"target", "./out/", "*.log"}, "target target/a/b out/x a.log", "targets a/target a/b.log"},
		{Globs{"**/gen/**", `a\[b`, "{x,y/z}/w", `[\]q]r`}, "gen/a p/gen/a a[b y/z/w/1 qr", "general/a z/w"},
		{defaults.Risk.Sensitive,
			".specgate/config.yaml .github/workflows/ci.yml db/schema.sql auth/x.go a/auth.go a/OAuthClient.java authz/p.rego " +
				"authorization.py authenticate.ts k8s/secrets.yaml secret/a aws_credentials .env app/.env.prod",
			"AUTHORS docs/authors.md author.go blog/author/x.go CoAuthor.java authoring.md secretary.go main.go .github/FUNDING.yml"},
		{defaults.Tests.Files,
			"a_test.go p/testdata/x tests/a.rs p/test_a.py src/a.test.ts src/test/java/A.java a/__tests__/b.js " +
				"spec/a_spec.js spec/b/PlayerSpec.ts spec/helpers/a.js",
			"main.go latest/a.go contest.py src/lib.rs docs/specs/a/testing-plan.md src/spec/parse.js src/podSpec.ts"},
	} {
		for _, path := range strings.Fields(c.yes) {
			if !c.globs.Match(path) {
				t.Errorf("%q should match %s", c.globs, path)
			}
		}
		for _, path := range strings.Fields(c.no) {
			if c.globs.Match(path) {
				t.Errorf("%q should not match %s", c.globs, path)
			}
		}
	}
}

func TestIsLockFile(t *testing.T) {
	for path, want := range map[string]bool{"go.sum": true, "web/yarn.lock": true, "go.mod": false, "code.lock": false, "go.sum/x.go": false} {
		if IsLockFile(path) != want {
			t.Errorf("IsLockFile(%q) = %v", path, !want)
		}
	}
}

func BenchmarkMatch12000Paths(b *testing.B) {
	paths := make([]string, 12000)
	for i := range paths {
		paths[i] = fmt.Sprintf("services/billing/internal/pkg%d/handler_%d.go", i/20, i)
	}
	artifacts := Globs{"coverage.out", "**/__pycache__", ".pytest_cache", "target"}
	for b.Loop() {
		for _, path := range paths {
			artifacts.Match(path)
		}
	}
}
