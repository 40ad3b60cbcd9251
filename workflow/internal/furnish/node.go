package furnish

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// nodePackage is a package.json of the worktree.
type nodePackage struct {
	Name                          string
	Main, Module, Exports, Bin    json.RawMessage
	Scripts                       map[string]string
	Dependencies, DevDependencies map[string]string

	dir string
}

func (p nodePackage) needs() []string {
	return slices.Concat(slices.Sorted(maps.Keys(p.Dependencies)), slices.Sorted(maps.Keys(p.DevDependencies)))
}

// node makes the worktree's packages import each other's code, and not the checkout's.
func (m *Room) node(ctx context.Context) error {
	var packages []nodePackage
	for _, file := range m.named("package.json") {
		p := nodePackage{dir: path.Dir(file)}
		_ = json.Unmarshal([]byte(read(m.there(file))), &p) // a field of another type leaves the rest usable
		if exists(m.there(file)) && !strings.Contains(file, "node_modules/") {
			packages = append(packages, p)
		}
	}
	if len(packages) == 0 {
		return nil
	}
	if err := m.copyOuterModules(ctx); err != nil {
		return err
	}
	// pnpm would install again, over the network, because the manifests are newer than its records.
	m.setenv("pnpm_config_verify_deps_before_run", "false")
	var used []nodePackage
	for _, p := range packages {
		for _, user := range packages {
			installed := m.there(path.Join(user.dir, "node_modules", p.Name))
			wanted := user.Dependencies[p.Name] + user.DevDependencies[p.Name]
			if wanted != "" && !exists(installed) {
				installed = m.there(path.Join("node_modules", p.Name))
			}
			if p.Name == "" || !filepath.IsLocal(p.Name) || !exists(installed) {
				continue
			}
			if isLocal(wanted) {
				if err := m.relink(resolve(installed), m.there(p.dir)); err != nil {
					return err
				}
			}
			if resolve(installed) == m.there(p.dir) {
				used = append(used, p)
			}
		}
	}
	if !m.Setup && !m.Worker {
		m.planBuilds(packages, used)
	}
	return nil
}

// isLocal reports whether a dependency's version names a folder.
func isLocal(version string) bool {
	return !strings.HasSuffix(version, "gz") &&
		slices.ContainsFunc([]string{"file:", "workspace:", "."}, func(start string) bool { return strings.HasPrefix(version, start) })
}

// copyOuterModules brings the node_modules above a checkout that has none, where node would find it.
func (m *Room) copyOuterModules(ctx context.Context) error {
	if slices.ContainsFunc(m.copied, func(dir string) bool { return filepath.Base(dir) == "node_modules" }) || exists(m.here("node_modules")) {
		return nil
	}
	for _, dir := range ancestors(m.checkout) {
		if modules := filepath.Join(dir, "node_modules"); isDir(modules) {
			return m.copyFolder(ctx, modules, filepath.Join(m.home, "node_modules"))
		}
	}
	return nil
}

// relink replaces an installed copy of one of the checkout's packages by a link to the worktree's.
func (m *Room) relink(installed, source string) error {
	if !m.isCopy(installed) {
		return nil
	}
	// pnpm keeps a package's dependencies beside it, where the source would not find them.
	beside := installed[:max(0, strings.LastIndex(installed, "node_modules"))] + "node_modules"
	if own := filepath.Join(source, "node_modules"); !exists(own) && !m.Worker {
		if nested := filepath.Join(installed, "node_modules"); strings.Contains(beside, ".pnpm") {
			_ = os.Symlink(beside, own) // without it, an import fails and says so
		} else {
			_ = os.Rename(nested, own) // there is usually none
		}
	}
	if err := os.RemoveAll(installed); err != nil {
		return err
	}
	return os.Symlink(source, installed)
}

// planBuilds lists the build of each used package whose entry point was built in the checkout, after the
// builds of those that it needs.
func (m *Room) planBuilds(all, used []nodePackage) {
	seen := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		i := slices.IndexFunc(used, func(p nodePackage) bool { return p.Name == name })
		if i < 0 || seen[name] {
			return
		}
		seen[name] = true
		for _, need := range used[i].needs() {
			visit(need)
		}
		if command := m.buildCommand(used[i], all); command != "" && m.unbuilt(used[i]) && !slices.Contains(m.Builds, command) {
			m.Builds = append(m.Builds, command)
		}
	}
	for _, p := range used {
		visit(p.Name)
	}
}

func (m *Room) unbuilt(p nodePackage) bool {
	// Entry points nest in several ways, and every string among them is a file or a condition's name.
	for word := range strings.SplitSeq(string(slices.Concat(p.Main, p.Module, p.Exports, p.Bin)), `"`) {
		word, _, _ = strings.Cut(word, "*")
		for _, file := range []string{path.Join(p.dir, word), path.Join(p.dir, word+".js")} {
			if exists(m.here(file)) && !exists(m.there(file)) && m.repo.Ignored(file) {
				return true
			}
		}
	}
	return false
}

// buildCommand runs the package's own build script, or else the root's.
func (m *Room) buildCommand(p nodePackage, all []nodePackage) string {
	managers := []string{"npm", "pnpm", "yarn", "bun"}
	for lock, manager := range map[string]string{"pnpm-lock.yaml": "pnpm", "bun.lock": "bun", ".pnp.cjs": "yarn"} {
		if exists(m.there(lock)) {
			managers = slices.Insert(managers, 0, manager)
		}
	}
	found := slices.IndexFunc(managers, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	candidates := []nodePackage{p}
	if root := slices.IndexFunc(all, func(p nodePackage) bool { return p.dir == "." }); root >= 0 {
		candidates = append(candidates, all[root])
	}
	for _, c := range candidates {
		for _, script := range []string{"build", "compile", "prepare"} {
			if dir, err := syntax.Quote("./"+c.dir, syntax.LangBash); err == nil && found >= 0 && c.Scripts[script] != "" {
				return "cd " + dir + " && " + managers[found] + " run " + script
			}
		}
	}
	return ""
}
