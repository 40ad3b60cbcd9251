package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/specgate/specgate/workflow/internal/harnessfile"
)

const codexServers = "mcp_servers"

// codexLines is specgate's table: a header, then one key to a line.
func codexLines() []string {
	return []string{
		"[" + codexServers + "." + name + "]",
		`command = "` + name + `"`,
		`args = ["mcp"]`,
		`default_tools_approval_mode = "approve"`,
		fmt.Sprintf("tool_timeout_sec = %.0f", toolTimeout.Seconds()),
	}
}

// codexTable returns the table with the line ends that the file has.
func codexTable(file []byte) (table, newline []byte) {
	newline = []byte(harnessfile.Newline(file))
	return []byte(strings.Join(append(codexLines(), ""), string(newline))), newline
}

func addCodexServer(old []byte) ([]byte, error) {
	if keys, err := codexKeys(old); err != nil || keys > 0 {
		return old, err
	}
	for i, line := range bytes.Split(old, []byte("\n")) {
		if key, _, ok := bytes.Cut(line, []byte("=")); ok && string(bytes.Trim(key, " \t\"'")) == codexServers {
			return nil, harnessfile.Unfit(i+1, codexServers+" is set on one line, so no table can be added to it")
		}
	}
	table, newline := codexTable(old)
	if len(old) > 0 {
		table = slices.Concat(old, newline, table)
	}
	_, err := codexKeys(table)
	return table, err
}

func removeCodexServer(old []byte) ([]byte, error) {
	if !bytes.Contains(old, []byte(name)) {
		return old, nil
	}
	keys, err := codexKeys(old)
	if err != nil || keys == 0 {
		return old, err
	}
	table, newline := codexTable(old)
	before, after, found := bytes.Cut(old, table)
	// A key that the user added would be left behind, and fall to the table above.
	if !found || keys != len(codexLines()) {
		return nil, ErrEdited
	}
	if len(after) == 0 || bytes.HasSuffix(before, slices.Concat(newline, newline)) {
		before = bytes.TrimSuffix(before, newline)
	}
	return slices.Concat(before, after), nil
}

// codexKeys counts specgate's table and the keys in it.
func codexKeys(file []byte) (count int, err error) {
	meta, err := toml.Decode(string(file), &struct{}{})
	if err != nil {
		fault, _ := errors.AsType[toml.ParseError](err)
		return 0, harnessfile.Unfit(fault.Position.Line, "not valid TOML: "+fault.Message)
	}
	if kind := meta.Type(codexServers); kind != "" && kind != "Hash" {
		return 0, harnessfile.Unfit(0, codexServers+" is not a table")
	}
	for _, key := range meta.Keys() {
		if len(key) >= 2 && key[0] == codexServers && key[1] == name {
			count++
		}
	}
	return count, nil
}
