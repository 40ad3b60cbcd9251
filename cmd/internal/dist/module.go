package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

// saveModule writes HEAD as a module archive, in a folder that GOPROXY can name.
func (r release) saveModule(proxy string) error {
	version := strings.TrimSuffix(r.version, "+dirty") // uncommitted changes stay out of it
	root, err := filepath.Abs(".")
	if err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := zip.CreateFromVCS(&archive, module.Version{Path: r.module, Version: version}, root, "HEAD", ""); err != nil {
		return err
	}
	goMod, err := exec.Command("git", "show", "HEAD:go.mod").Output()
	if err != nil {
		return err
	}
	info := fmt.Appendf(nil, `{"Version":%q,"Time":%q}`, version, r.time.Format(time.RFC3339))
	for name, data := range map[string][]byte{
		"@latest":                 info,
		"@v/list":                 []byte(version + "\n"),
		"@v/" + version + ".info": info,
		"@v/" + version + ".mod":  goMod,
		"@v/" + version + ".zip":  archive.Bytes(),
	} {
		if err := save(filepath.Join(proxy, r.module, name), data); err != nil {
			return err
		}
	}
	return nil
}
