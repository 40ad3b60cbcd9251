package hook

import (
	"strings"

	"github.com/specgate/specgate/workflow"
)

// EventNamed knows an event by specgate's name for it or by a harness's, in any case and spelling.
func EventNamed(name string) (event workflow.HookEvent, ok bool) {
	switch plain(name) {
	case "start", "sessionstart", "sessioncreated":
		return workflow.HookStart, true
	case "prewrite", "pretooluse", geminiTool, "toolexecutebefore":
		return workflow.HookPreWrite, true
	case "stop", "afteragent":
		return workflow.HookStop, true
	}
	return "", false
}

// geminiTool is the one event whose name changes the form of the answer.
const geminiTool = "beforetool"

func plain(name string) string {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "", ".", "").Replace(name))
}
