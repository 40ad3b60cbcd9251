package runner

import (
	"cmp"
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

//go:embed nodejs
var nodePlugins embed.FS

// pluginFolder has the name that coverage tools and transpilers leave alone.
const pluginFolder = "node_modules"

// probeJavaScript has Node load a plug-in that finds the runner, and has Bun and Deno write a report.
func probeJavaScript(s *scene) (func() tally, error) {
	installed := slices.DeleteFunc([]string{"node", "bun", "deno"}, func(name string) bool {
		_, err := exec.LookPath(name)
		return err != nil
	})
	// A version manager or a makefile may bring a Node that is not on PATH yet.
	if _, err := os.Stat(filepath.Join(s.root, "package.json")); err != nil && len(installed) == 0 {
		return nil, nil
	}
	dir, err := writeNodePlugins(s)
	if err != nil {
		return nil, err
	}
	preload := `--require "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(dir, "preload.cjs")) + `"`
	// Under its permission model, Node would refuse to read the plug-in.
	scripts := launchers(s)
	confined := containsAny(scripts+s.getenv("NODE_OPTIONS"), "--permission", "--experimental-permission")
	if !confined {
		s.setenv("NODE_OPTIONS", strings.TrimSpace(s.getenv("NODE_OPTIONS")+" "+preload))
	}
	if s.getenv("PW_TEST_REPORTER") == "" {
		s.setenv("PW_TEST_REPORTER", filepath.Join(dir, "playwright.cjs"))
	}
	// These would replay an earlier run's output, or leave a daemon that outlives the plug-in.
	s.env = append(s.env, "TURBO_FORCE=true", "NX_SKIP_NX_CACHE=true", "NX_DAEMON=false", "WIREIT_CACHE=none")
	// Node needs a shim only where a script replaces NODE_OPTIONS, and the plug-in with it.
	if confined || !containsAny(scripts, "NODE_OPTIONS", "node-options") {
		installed = slices.DeleteFunc(installed, func(name string) bool { return name == "node" })
	}
	if containsAny(scripts, `"tape"`, "tape ") {
		_, err = s.write(pluginFolder+"/uses-tape", nil)
	}
	return func() tally { return readJSAccounts(dir, s.root) }, cmp.Or(err, writeShims(s, dir, installed))
}

func writeNodePlugins(s *scene) (dir string, err error) {
	pid, err := s.write(pluginFolder+"/pid", []byte(strconv.Itoa(os.Getpid())))
	names, _ := fs.Glob(nodePlugins, "nodejs/*js") // the pattern is valid
	for _, name := range names {
		src, _ := nodePlugins.ReadFile(name) // it has just been listed
		_, failed := s.write(path.Join(pluginFolder, path.Base(name)), src)
		err = cmp.Or(err, failed)
	}
	return filepath.Dir(pid), err
}

// writeShims puts a script before each of the programs on PATH.
func writeShims(s *scene, dir string, programs []string) error {
	if len(programs) == 0 || runtime.GOOS == "windows" {
		return nil
	}
	shim, err := nodePlugins.ReadFile("nodejs/shim.sh")
	for _, name := range programs {
		_, failed := s.write(path.Join(pluginFolder, "bin", name), shim)
		err = cmp.Or(err, failed)
	}
	s.setenv("PATH", filepath.Join(dir, "bin")+string(os.PathListSeparator)+s.getenv("PATH"))
	return err
}

// launchers gives the text of the command, and of the files in which a project says how Node is started.
func launchers(s *scene) string {
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, s.script) // a Builder takes every write
	root := os.DirFS(filepath.Clean(s.root))
	for _, pattern := range strings.Fields("package.json [Mm]akefile .npmrc scripts/*test* */package.json packages/*/package.json apps/*/package.json") {
		names, _ := fs.Glob(root, pattern) // the patterns are valid
		for _, name := range names {
			text.WriteString(readSource(filepath.Join(s.root, name)))
		}
	}
	return text.String()
}

// readSource gives a file's text, or nothing if it is no ordinary source file.
func readSource(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() || info.Size() > 4<<20 {
		return ""
	}
	src, _ := os.ReadFile(name)
	return string(src)
}
