//go:build unix && runners

package runner

import "testing"

func runCargo(t *testing.T, wanted map[string]string) {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "Cargo.toml", "[package]\nname = \"a\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")
	write(t, dir, "src/lib.rs", "#[test] fn same() { assert!(false) }")
	write(t, dir, "tests/it.rs", "#[test] fn same() {}")
	write(t, dir, "tests/deep.rs", "fn f(n: u64) -> u64 { f(n + 1) + 1 }\n#[test] fn overflow() { f(0); }")
	write(t, dir, "wrapper", `cargo "$@"`)
	for command, want := range wanted {
		if r := run(t, Job{Command: command, Dir: dir}); verdicts(r) != want {
			t.Errorf("%s:\n got %q\nwant %q\n%s", command, verdicts(r), want, r.Output)
		}
	}
}

func TestRealCargo(t *testing.T) {
	need(t, "cargo")
	runCargo(t, map[string]string{
		"sh wrapper -q test":                        "fail named: a src/lib.rs same=failed tests/deep.rs overflow=failed tests/it.rs same=passed",
		"cargo test --no-fail-fast --test it -- -q": "pass named: tests/it.rs same=passed",
		"cargo test --test it -- --list":            "no-tests",
		"cargo test absent":                         "no-tests",
		"cargo test --test absent":                  "no-tests",
		`test -z "$(cargo -q build 2>&1)"`:          "pass",
	})
}

func TestRealNextest(t *testing.T) {
	need(t, "cargo", "cargo-nextest")
	runCargo(t, map[string]string{
		"cargo nextest run -j1 --retries 1":             "fail named: a same=failed a::deep overflow=failed a::it same=passed",
		"cargo nextest run --failure-output final same": "fail named: a same=failed a::it same=passed",
	})
}
