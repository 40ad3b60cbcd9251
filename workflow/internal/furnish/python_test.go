//go:build unix

package furnish

import (
	"path/filepath"
	"strings"
	"testing"
)

// installs are the ways in which the project gets into $site.
var installs = map[string]string{
	"a path file": `echo "$PWD/src" > $site/_slug.pth`,
	"an egg link": `echo "$PWD/src" | tee $site/slug.egg-link > $site/easy-install.pth`,
	"a finder": `echo 'import __editable___slug_finder' > $site/__editable__.slug.pth
cat > $site/__editable___slug_finder.py <<END
import sys, importlib.machinery as m
class Finder:
    def find_spec(name, path=None, target=None): return m.PathFinder.find_spec(name, ['$PWD/src'])
sys.meta_path.append(Finder)
END`,
	"a copy": `cp -R src/* $site; mkdir $site/slug-1.dist-info; printf 'slug/__init__.py,,\nfresh.py,,\n' > $site/slug-1.dist-info/RECORD`,
}

func TestPythonImportsTheWorktreesCode(t *testing.T) {
	need(t, "python3")
	// The real program is found once: a version manager's shim is slow.
	python := shell(t, ".", nil, "python3 -c 'import sys; print(sys.executable)'")
	prependPath(t, filepath.Dir(python))
	t.Setenv("VIRTUAL_ENV", "")
	template := filepath.Join(t.TempDir(), "env")
	shell(t, ".", nil, python+" -m venv --without-pip "+template)
	for style, install := range installs {
		for _, place := range []string{"inside", "activated", "named"} {
			if place == "activated" && style != "a finder" {
				continue // it is copied, as one inside is
			}
			t.Run(style+", "+place, func(t *testing.T) {
				r := project(t, ".gitignore", ".venv\n", "pyproject.toml", "[project]\nname = 'slug'\n", "src/slug/__init__.py", "word = 'base'\n")
				write(r, "src/slug/__init__.py", "word = 'branch'\n", "src/fresh.py", "")
				env, command := filepath.Join(t.TempDir(), "env"), "try"
				switch place {
				case "inside":
					env, command = r.Path(".venv"), ".venv/bin/try"
				case "activated":
					prependPath(t, env+"/bin")
				case "named":
					command = env + "/bin/python " + env + "/bin/try"
				}
				const script = "import slug\ntry: import fresh\nexcept ImportError: print('only', end=' ')\nprint(slug.word)"
				shell(t, r.Dir, []string{"env=" + env, "script=" + script}, strings.Join([]string{
					"cp -RP " + template + " $env", "site=$(echo $env/lib/*/site-packages)", install,
					`printf '#!%s\n%s\n' $env/bin/python "$script" > $env/bin/try`, "chmod +x $env/bin/try",
				}, "\n"))
				room, _ := furnished(t, r, Options{})
				room.prints(t, command, "only base")
				if got := shell(t, r.Dir, nil, command); got != "branch" {
					t.Errorf("in the checkout, got %q", got)
				}
			})
		}
	}
}
