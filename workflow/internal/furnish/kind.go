package furnish

import (
	"path"
	"slices"
	"strings"
)

// kind is what an ignored file or folder is. Only what is known to be harmless is brought: anything else
// may have been made from the checkout's code.
type kind int

const (
	unknown kind = iota
	output
	dependencies
	// record is a lock file, or the like, that a package manager wrote.
	record
	// stamp is a generated source file that holds the version.
	stamp
	// setting is the user's own, and may hold secrets.
	setting
	fixture
)

// listed reports whether a name matches one of the patterns, which are parted by spaces.
func listed(patterns, name string) bool {
	for pattern := range strings.FieldsSeq(patterns) {
		if ok, _ := path.Match(pattern, name); ok {
			return true
		}
	}
	return false
}

const (
	outputFolders = `dist dist-* build build-* _build builddir cmake-build-* out output target obj bin lib lib64 es esm cjs
		coverage htmlcov tmp temp log logs *cache* .tox .nox .next .nuxt .turbo .gradle .git .svelte-kit .output
		CMakeFiles *.dSYM .libs .deps __snapshots__`
	outputFiles = `*.o *.a *.so *.so.* *.dylib *.dll *.exe *.obj *.class *.jar *.pyc *.pyd *.wasm *.node *.beam *.d *.lo *.la *.test
		*.map *.tsbuildinfo *.log *.out *.tmp *.actual *.actual.* *.received.* *.orig *.bak *.swp *~`
	records = `package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock .pnp.* install-state.gz
		Cargo.lock Gemfile.lock gems.locked *.gemfile.lock composer.lock uv.lock poetry.lock pdm.lock Pipfile.lock mix.lock
		go.work go.work.sum .python-version .ruby-version .node-version .tool-versions gradle-wrapper.jar maven-wrapper.jar`
	stamps   = `version version.* _version.* __version__.* *[-_.]version.* version[-_]* .version .tarball-version _about.* __about__.* *build[-_]info.* buildinfo.* revision revision.*`
	settings = `.env .env.* *.env *.local *.local.* local.* local_settings.* settings_local.*`
)

// classify tells a file by its path from the root. has reports whether the checkout holds another.
func classify(file string, folder bool, has func(file string) bool) kind {
	name, parent := path.Base(file), path.Dir(file)
	if folder {
		return classifyFolder(file, has)
	}
	under := func(folders string) bool {
		return slices.ContainsFunc(strings.Split(parent, "/"), func(part string) bool { return listed(folders, part) })
	}
	hasExample := slices.ContainsFunc([]string{".example", ".sample", ".dist"}, func(mark string) bool {
		return has(file+mark) || has(strings.TrimSuffix(file, path.Ext(file))+mark+path.Ext(file))
	})
	switch {
	case listed(records, name), path.Base(parent) == "vendor" && name == "autoload.php":
		return record
	case listed(outputFiles, name) && !strings.HasPrefix(name, ".env."), under("dist build out target"):
		return output
	case listed(settings, name) || hasExample:
		return setting
	case listed(stamps, strings.ToLower(name)):
		return stamp
	case under("testdata test[-_]data fixtures __fixtures__"):
		return fixture
	}
	return unknown
}

func classifyFolder(dir string, has func(file string) bool) kind {
	name, beside := path.Base(dir), func(name string) bool { return has(path.Join(path.Dir(dir), name)) }
	switch {
	case listed("node_modules bower_components jspm_packages vendor .bundle Pods __pypackages__ .eggs *.egg-info", name),
		has(dir + "/pyvenv.cfg"),
		path.Base(path.Dir(dir)) == "vendor" && !listed("build out target dist obj __pycache__", name),
		path.Base(path.Dir(dir)) == "node_modules" && !isCache("node_modules", name),
		name == ".yarn" || path.Base(path.Dir(dir)) == ".yarn",
		name == "deps" && beside("mix.exs"),
		name == "local" && beside("cpanfile"):
		return dependencies
	case listed(outputFolders, name), has(dir + "/CACHEDIR.TAG"), has(dir + "/CMakeCache.txt"), has(dir + "/build.ninja"),
		has(dir + "/.git"), has(dir + "/conda-meta"):
		return output
	}
	return unknown
}
