//go:build unix

package furnish

import (
	"slices"
	"testing"
)

func TestPackagesComeFromTheWorktree(t *testing.T) {
	for name, install := range map[string]string{
		"a relative link":  "ln -s ../packages/lib node_modules/lib",
		"an absolute link": "ln -s $PWD/packages/lib node_modules/lib",
		"a copy":           "cp -R packages/lib node_modules/lib",
		"pnpm's copy":      "d=.pnpm/lib@file+lib/node_modules; mkdir -p node_modules/$d; cp -R packages/lib node_modules/$d; ln -s $d/lib node_modules/lib",
	} {
		t.Run(name, func(t *testing.T) {
			r := project(t, ".gitignore", "node_modules\n", "package.json", `{"dependencies": {"lib": "file:packages/lib"}}`,
				"packages/lib/package.json", `{"name": "lib"}`, "packages/lib/cli", "base\n")
			r.Write("packages/lib/cli", "branch\n")
			r.Script("node_modules/.bin/shim", "cat "+r.Path("packages/lib/cli"))
			shell(t, r.Dir, nil, install+"; ln -s ../lib/cli node_modules/.bin/link")
			room, _ := furnished(t, r, Options{})
			room.prints(t, "cd node_modules; cat lib/cli .bin/link; .bin/shim", "base\nbase\nbase")
		})
	}
}

func TestAnIgnoredEntryPointIsBuiltAndNotCopied(t *testing.T) {
	need(t, "npm")
	r := project(t, ".gitignore", "node_modules\ndist\n", "package.json", "{}",
		"a/package.json", `{"name": "a", "main": "dist/index", "scripts": {"build": "x"}, "dependencies": {"b": "*"}}`,
		"b/package.json", `{"name": "b", "exports": {".": {"import": "./dist/index.js"}}, "scripts": {"build": "x"}}`,
		"c/package.json", `{"name": "c", "main": "index.js", "scripts": {"build": "x"}}`, "c/index.js", "")
	write(r, "a/dist/index.js", "", "b/dist/index.js", "")
	shell(t, r.Dir, nil, "mkdir node_modules; ln -s ../a ../b ../c node_modules")
	room, _ := furnished(t, r, Options{})
	if want := []string{"cd ./b && npm run build", "cd ./a && npm run build"}; !slices.Equal(room.Builds, want) || exists(room.there("a/dist")) {
		t.Errorf("got %q", room.Builds)
	}
	if room, _ = furnished(t, r, Options{Setup: true}); room.Builds != nil {
		t.Errorf("with tests.setup, got %q", room.Builds)
	}
}
