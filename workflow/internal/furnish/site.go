package furnish

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// isImportHook reports whether a file in site-packages is the module by which an editable install is found.
func isImportHook(name string) bool { return listed("_*.py", name) }

// mendSite makes a copied site-packages import the project from the worktree. The paths of editable
// installs were replaced in copying; an ordinary install is the checkout's code, and has to go.
func (m *Room) mendSite(site string) error {
	var roots []string
	for _, module := range m.installedCopies(site) {
		if err := os.RemoveAll(filepath.Join(site, module.name)); err != nil {
			return err
		}
		roots = append(roots, m.there(module.root)+"\n")
	}
	if len(roots) == 0 {
		return nil
	}
	return replace(filepath.Join(site, "specgate-worktree.pth"), strings.Join(slices.Compact(roots), ""))
}

// shadowSite puts the worktree's code ahead of the checkout's, for a site-packages that is not ours to change.
func (m *Room) shadowSite(site string) error {
	var roots []string
	shadows := map[string]string{}
	for _, name := range names(site) {
		switch {
		case isImportHook(name):
			if text := read(filepath.Join(site, name)); m.moves.text(text) != text {
				shadows[name] = m.moves.text(text)
			}
		case listed("*.pth *.egg-link", name):
			for line := range strings.Lines(read(filepath.Join(site, name))) {
				dir, _ := m.moves.path(strings.TrimSpace(line))
				if root, ok := within(m.dir, dir); ok {
					roots = append(roots, root)
				}
			}
		}
	}
	for _, module := range m.installedCopies(site) {
		roots = append(roots, module.root)
	}
	if len(roots)+len(shadows) == 0 {
		return nil
	}
	folder := filepath.Join(m.home, "python-path")
	list := append(filepath.SplitList(m.getenv("PYTHONPATH")), folder)
	for _, root := range roots {
		if !slices.Contains(list, m.there(root)) {
			list = append(list, m.there(root))
		}
		// Python would go on to the checkout for a module that only the checkout has.
		for _, name := range names(m.here(root)) {
			isModule := strings.HasSuffix(name, ".py") || exists(m.here(path.Join(root, name, "__init__.py")))
			if isModule && !m.Worker && !exists(m.there(path.Join(root, name))) {
				shadows[strings.TrimSuffix(name, ".py")+".py"] = `raise ModuleNotFoundError("No module named %r" % __name__, name=__name__)`
			}
		}
	}
	m.setenv("PYTHONPATH", strings.Join(list, string(os.PathListSeparator)))
	err := os.MkdirAll(folder, 0o777)
	for name, text := range shadows {
		err = cmp.Or(err, replace(filepath.Join(folder, name), text))
	}
	return err
}

// module is an installed file or folder, with the folder of the checkout that holds its source.
type module struct{ name, root string }

// installedCopies finds the modules that an ordinary install took from the checkout.
func (m *Room) installedCopies(site string) (found []module) {
	projects := m.pythonProjects()
	for _, name := range names(site) {
		distribution, _, _ := strings.Cut(name, "-")
		if !strings.HasSuffix(name, ".dist-info") {
			continue
		}
		project := cmp.Or(m.origin(filepath.Join(site, name)), projects[normal(distribution)])
		if project == "" {
			continue
		}
		for line := range strings.Lines(read(filepath.Join(site, name, "RECORD"))) {
			file, _, _ := strings.Cut(line, ",")
			if !strings.HasSuffix(file, ".py") || !filepath.IsLocal(file) {
				continue
			}
			// In a namespace, which other distributions share, only the package itself is the project's.
			parts := strings.Split(file, "/")
			top := parts[0]
			for i := 1; i < len(parts) && !exists(filepath.Join(site, top, "__init__.py")); i++ {
				top += "/" + parts[i]
			}
			if slices.ContainsFunc(found, func(f module) bool { return f.name == top }) {
				continue
			}
			if root := m.sourceRoot(project, file); root != "" {
				found = append(found, module{top, root})
			}
		}
	}
	return found
}

// sourceRoot returns the shallowest folder of a project under which the checkout has an installed file.
func (m *Room) sourceRoot(project, file string) (best string) {
	for _, source := range m.files {
		root, ok := strings.CutSuffix("./"+source, "/"+file)
		if ok && (project == "." || strings.HasPrefix(source, project+"/")) && (best == "" || len(root) < len(best)) {
			best = root
		}
	}
	return best
}

// origin returns the folder of the checkout from which a distribution was installed, if it was.
func (m *Room) origin(info string) string {
	var direct struct{ URL string }
	if json.Unmarshal([]byte(read(filepath.Join(info, "direct_url.json"))), &direct) != nil {
		return ""
	}
	address, err := url.Parse(direct.URL)
	if err != nil || address.Scheme != "file" {
		return ""
	}
	dir, _ := m.moves.path(filepath.FromSlash(address.Path))
	if project, ok := within(m.dir, dir); ok && isDir(m.here(project)) {
		return filepath.ToSlash(project)
	}
	return ""
}

// pythonProjects gives the folder of each distribution that the checkout defines, for those installed from a wheel.
func (m *Room) pythonProjects() map[string]string {
	projects := map[string]string{}
	for _, file := range m.named("pyproject.toml") {
		var config struct {
			Project struct{ Name string }
			Tool    struct{ Poetry struct{ Name string } }
		}
		// A project that is a test's fixture may have the name of anything that is installed.
		if _, err := toml.DecodeFile(m.here(file), &config); err == nil && !strings.Contains(path.Dir(file), "test") {
			projects[normal(cmp.Or(config.Project.Name, config.Tool.Poetry.Name))] = path.Dir(file)
		}
	}
	return projects
}

func normal(distribution string) string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(distribution))
}
