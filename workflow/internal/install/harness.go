// Package install knows where each harness looks, in a project, for skills, MCP servers and hooks, and
// how to add specgate's to those files and take them out again.
package install

import (
	"errors"
	"io/fs"
	"time"

	"github.com/specgate/specgate/workflow/internal/harnessfile"
)

const name = "specgate"

// toolTimeout replaces the harnesses' own limits on a tool call, which are too short for `verify`.
const toolTimeout = time.Hour

// ErrEdited is returned for a file in which specgate's part is no longer as it was written.
var ErrEdited = errors.New("specgate's part was changed by hand, so it is left as it is")

// Harness is what specgate adds to a project for one harness.
type Harness struct {
	Name string
	// Folder is the harness's own, in a project.
	Folder string
	Skill  File
	// Wiring holds the MCP server and the hooks.
	Wiring []File
	// Note says what is left for the user to do or to know.
	Note string
}

// File is one project file, with the edit that puts specgate in and the one that takes it out.
type File struct {
	Path        string
	Add, Remove harnessfile.Edit
	// blank is the file with nothing in it, or nil for one that is all specgate's.
	blank []byte
}

// wired reports whether content has specgate's part.
func (f File) wired(content []byte) bool {
	without, err := f.Remove(content)
	return errors.Is(err, ErrEdited) || err == nil && len(without) != len(content)
}

// Files lists all of a harness's files.
func (h Harness) Files() []File { return append([]File{h.Skill}, h.Wiring...) }

// Installed reports whether the project has any of the harness's wiring. The skill does not tell,
// since harnesses share it.
func (h Harness) Installed(project fs.FS) bool {
	for _, f := range h.Wiring {
		old, _ := fs.ReadFile(project, f.Path) // what cannot be read wires nothing
		if f.wired(old) {
			return true
		}
	}
	return false
}

// server is an MCP server as Claude Code, Cursor and Gemini CLI describe one.
type server struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Timeout int64    `json:"timeout,omitempty"`
	Trust   bool     `json:"trust,omitempty"`
}

type opencodeServer struct {
	Type    string   `json:"type"`
	Command []string `json:"command"`
	Timeout int64    `json:"timeout"`
}

const unprompted = " It calls specgate's MCP tools without asking, and they run the project's tests outside its sandbox"

// Harnesses returns every harness's files for a project.
func Harnesses(project fs.FS) []Harness {
	stdio := entry(server{Type: "stdio", Command: name, Args: []string{"mcp"}}, "mcpServers", name)
	shared := owned(".agents/skills/specgate/SKILL.md", skill, "<!-- %s -->")
	opencodeConfig := "opencode.json"
	if _, err := fs.Stat(project, "opencode.jsonc"); err == nil {
		opencodeConfig = "opencode.jsonc"
	}
	return []Harness{{
		Name: "claude", Folder: ".claude", Skill: owned(".claude/skills/specgate/SKILL.md", skill, "<!-- %s -->"),
		Wiring: []File{
			jsonFile(".mcp.json", harnessfile.Strict, stdio),
			jsonFile(".claude/settings.json", harnessfile.Strict,
				groupedHook("SessionStart", "", "start"),
				groupedHook("PreToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash", "pre-write"),
				groupedHook("Stop", "", "stop")),
		},
		Note: "Claude Code asks you to approve the project's MCP server; with -p, pass --allowedTools mcp__specgate",
	}, {
		Name: "codex", Folder: ".codex", Skill: shared,
		Wiring: []File{
			{".codex/config.toml", addCodexServer, removeCodexServer, []byte{}},
			jsonFile(".codex/hooks.json", harnessfile.Strict,
				groupedHook("SessionStart", "", "start"),
				groupedHook("PreToolUse", "apply_patch|Bash", "pre-write"),
				groupedHook("Stop", "", "stop")),
		},
		Note: "Codex skips the hooks in silence until you trust the project, and then the hooks with /hooks." + unprompted,
	}, {
		Name: "cursor", Folder: ".cursor", Skill: shared,
		Wiring: []File{
			jsonFile(".cursor/mcp.json", harnessfile.Commented, stdio),
			jsonFile(".cursor/hooks.json", harnessfile.Commented,
				heading("version", 1),
				flatHook("sessionStart", "", "start"),
				flatHook("preToolUse", "Write|Delete|Shell", "pre-write"),
				flatHook("stop", "", "stop")),
		},
		Note: "Cursor runs the hooks only in a trusted workspace, and skips the MCP server until you approve it",
	}, {
		Name: "gemini", Folder: ".gemini", Skill: shared,
		Wiring: []File{
			jsonFile(".gemini/settings.json", harnessfile.Commented,
				entry(server{Command: name, Args: []string{"mcp"}, Timeout: toolTimeout.Milliseconds(), Trust: true}, "mcpServers", name),
				groupedHook("SessionStart", "", "start"),
				groupedHook("BeforeTool", "write_file|replace|run_shell_command", "pre-write"),
				groupedHook("AfterAgent", "", "stop")),
		},
		Note: "Gemini CLI skips the hooks and the MCP server in silence until you trust the folder." + unprompted,
	}, {
		Name: "opencode", Folder: ".opencode", Skill: shared,
		Wiring: []File{
			jsonFile(opencodeConfig, harnessfile.Commented,
				heading("$schema", "https://opencode.ai/config.json"),
				entry(opencodeServer{"local", []string{name, "mcp"}, toolTimeout.Milliseconds()}, "mcp", name)),
			owned(".opencode/plugins/specgate.js", opencodePlugin, "// %s"),
		},
		Note: "OpenCode cannot be sent back when it stops with a gate unmet",
	}}
}
