//go:build unix

package furnish

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestWhichIgnoredFilesAreBrought(t *testing.T) {
	const none, proofs, all = 0, 1, 2
	cases := map[string]int{
		"node_modules/a/dist/index.js": all, "web/node_modules/b/index.js": all, "vendor/autoload.php": all,
		"gems/vendor/bundle/ruby/x.rb": all, "env/pyvenv.cfg": all, "src/app/_version.py": all, "gen/version.ts": all,
		"src/app.egg-info/PKG-INFO": all, "Cargo.lock": all,
		".env": proofs, ".env.test": proofs, "config/database.yml": proofs, "tests/fixtures/large.csv": proofs,
		"node_modules/.cache/babel/x": none, "node_modules/.vite/deps/x.js": none, "dist/version.js": none, "build/app": none,
		"target/debug/app": none, "src/version.o": none, "src/app/__pycache__/_version.pyc": none, "tsconfig.tsbuildinfo": none,
		"app": none, "gen/parser.c": none, "cache.log": none, "tests/fixtures/app/dist/x.js": none, "key.pem": none,
		"src/revision.js": none, "out/version.js": none, "ui/node_modules/d/index.js": all, "fresh/node_modules/c/index.js": none,
	}
	r := project(t, "web/package.json", "{}", "src/app/a.py", "", "config/database.yml.example", "", "src/revision.ts", "old", "tests/fixtures/small.csv", "")
	write(r, "src/revision.ts", "new", "fresh/package.json", "{}")
	r.Write(".git/info/exclude", "node_modules\nvendor/\nenv/\ngen/\ndist/\nbuild/\ntarget/\n__pycache__\n*.egg-info\n")
	for file := range cases {
		r.Write(file, "x")
		r.Append(".git/info/exclude", "/"+file+"\n")
	}
	for _, worker := range []bool{false, true} {
		room, _ := furnished(t, r, Options{Worker: worker})
		for file, gets := range cases {
			if want := gets == all || gets == proofs && !worker; exists(room.there(file)) != want {
				t.Errorf("%s, worker %v: want it there: %v", file, worker, want)
			}
		}
	}
}

func TestACopyOfTheCheckoutsCodeInVendorIsNotBrought(t *testing.T) {
	r := project(t, ".gitignore", "vendor\n", "composer.json", `{"repositories": [{"type": "path", "url": "lib"}]}`,
		"lib/composer.json", `{"name": "acme/lib"}`, "lib/a.php", "base", "go/go.mod", "")
	write(r, "vendor/acme/lib/a.php", "branch", "go/vendor/modules.txt", "# lib => ./lib\n")
	room, _ := furnished(t, r, Options{})
	room.prints(t, "ls go; cat vendor/acme/lib/a.php", "go.mod\nbase")
}

func TestNothingBroughtIsAWorkersEdit(t *testing.T) {
	r := project(t, ".gitignore", "node_modules/\n.bundle\n")
	write(r, ".gitignore", "node_modules/\n.bundle\nvendor\n", "vendor/a.php", "", "node_modules/a/index.js", "",
		".bundle/config", "---\nBUNDLE_PATH: \"gems\"\nBUNDLE_GEMS__EXAMPLE__ORG: \"me:secret\"\n")
	room, w := furnished(t, r, Options{Worker: true})
	if changed, err := w.Changes(t.Context(), "HEAD"); err != nil || len(changed) > 0 {
		t.Errorf("got %v, %v", changed, err)
	}
	room.prints(t, "ls node_modules; cat .bundle/config", "a\n---\nBUNDLE_PATH: \"gems\"")
}

func TestDamageReachesNeitherTheCheckoutNorTheNextWorktree(t *testing.T) {
	r := project(t, ".gitignore", "node_modules\n")
	store := t.TempDir()
	shell(t, store, nil, "mkdir a b c; for d in a b c; do echo one > $d/f; done; touch -t 200001010000 */f; ln -s $PWD "+r.Path("node_modules"))
	first, w := furnished(t, r, Options{})
	untouched, _ := os.Stat(first.there("node_modules/c/f"))
	shell(t, first.dir, nil, "cd node_modules; echo two > a/f; touch extra; rm -r b; ln -s "+store+"/a b")
	shell(t, r.Dir, nil, "mkdir -p .git/specgate/spare/stray/a; touch .git/specgate/spare/stray/a/f")
	w.Remove()
	// No runner that looks into .git may find a dependency's tests there.
	shell(t, r.Dir, nil, `test -n "$(find .git -name f)" && test -z "$(find .git -name node_modules -prune -o -name f -print)"`)

	second, _ := furnished(t, r, Options{})
	second.prints(t, "cd node_modules; echo *; cat */f "+store+"/*/f | uniq", "a b c\none")
	if now, _ := os.Stat(second.there("node_modules/c/f")); !os.SameFile(untouched, now) {
		t.Error("the spare copy was not used")
	}
}

func TestVariablesLeadIntoTheWorktree(t *testing.T) {
	r := project(t, "lib/a.rb", "")
	alias := filepath.Join(t.TempDir(), "alias")
	shell(t, r.Dir, nil, "ln -s $PWD "+alias)
	t.Setenv("RUBYLIB", "/usr/lib:"+r.Dir+"/lib:"+r.Dir+"-other")
	t.Setenv("PERL5OPT", "-w -I"+alias+"/lib")
	t.Setenv("CARGO_HOME", r.Path(".cargo-home"))
	t.Setenv("TOOLS", r.Path(".cargo-home/bin"))
	room, _ := furnished(t, r, Options{})
	room.prints(t, "echo $RUBYLIB", "/usr/lib:"+room.dir+"/lib:"+r.Dir+"-other")
	room.prints(t, "echo $PERL5OPT", "-w -I"+room.dir+"/lib")
	room.prints(t, "echo $CARGO_HOME $TOOLS", r.Dir+"/.cargo-home "+r.Dir+"/.cargo-home/bin")
}

func TestNoBuildFolderIsShared(t *testing.T) {
	for _, c := range []struct {
		name, variable, config, file string
		want                         []string
	}{
		{name: "the default"},
		{name: "a relative variable", variable: "out"},
		{name: "a variable", variable: "/var/target", want: []string{"CARGO_TARGET_DIR"}},
		{name: "the project's config", config: "target-dir = '/var/target'", file: ".cargo/config.toml", want: []string{"CARGO_TARGET_DIR"}},
		{name: "a relative config", config: "target-dir = 'out'", file: ".cargo/config.toml"},
		{name: "the user's config", config: "target-dir = 't'\nbuild-dir = '{cargo-cache-home}/b'", file: ".git/cargo/config",
			want: []string{"CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"}},
	} {
		r := project(t, "Cargo.toml", "")
		if c.file != "" {
			write(r, c.file, "[build]\n"+c.config, "Cargo.toml", "\n")
			r.Commit("Config")
		}
		t.Setenv("CARGO_HOME", r.Path(".git/cargo"))
		t.Setenv("CARGO_TARGET_DIR", c.variable)
		t.Setenv("CARGO_BUILD_BUILD_DIR", "")
		room, _ := furnished(t, r, Options{})
		for _, name := range []string{"CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"} {
			if _, own := within(room.home, room.getenv(name)); own != slices.Contains(c.want, name) {
				t.Errorf("%s: %s=%s", c.name, name, room.getenv(name))
			}
		}
	}
}

func TestGoFindsItsNeighboursAndNotTheCheckout(t *testing.T) {
	need(t, "go")
	r := project(t, "go.mod", "module app\ngo 1.22\nrequire lib v0.0.0\nreplace lib => ../lib\n")
	write(r, "../lib/go.mod", "module lib\n", "../tool/go.mod", "module tool\n")
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOWORK", "")
	room, _ := furnished(t, r, Options{})
	room.prints(t, "cat ../lib/go.mod", "module lib")

	r.Write("../go.work", "go 1.22\nuse (\n./tool\n./"+filepath.Base(r.Dir)+"\n)\n")
	room, _ = furnished(t, r, Options{})
	room.prints(t, "go list -m -f '{{.Dir}}' app tool", room.dir+"\n"+r.Path("../tool"))
}

func TestAWorkersSubmoduleIsResetWithTheRest(t *testing.T) {
	library := project(t, "word", "one")
	r := project(t, "a", "")
	r.Git("-c", "protocol.file.allow=always", "submodule", "add", library.Dir, "library")
	r.Git("mv", "library", "moved")
	r.Commit("Add a library")
	r.Git("rm", "-q", "moved")
	room, w := furnished(t, r, Options{Worker: true})
	room.prints(t, "cat moved/word; echo two > moved/word", "one")
	if err := w.Reset(t.Context(), "HEAD"); err != nil {
		t.Fatal(err)
	}
	room.prints(t, "cat moved/word; git status --porcelain", "one")
}
