package lint

import (
	"fmt"

	"github.com/specgate/specgate/specdocs"
)

func openClarifications(s *specdocs.Spec) []specdocs.Finding {
	var findings []specdocs.Finding
	for _, c := range s.Clarifications {
		message := "a clarification is still open"
		if c.Question != "" {
			message += ": " + c.Question
		}
		findings = append(findings, specdocs.Finding{Rule: openClarification, Position: c.Position, Message: message,
			Hint: "write the answer in place of the marker"})
	}
	return findings
}

func logOverOpen(s *specdocs.Spec) []specdocs.Finding {
	if s.Log == nil || !s.Log.Complete() {
		return nil
	}
	var open []string
	for _, t := range s.Tasks {
		if t.Status != specdocs.Done && t.Status != specdocs.Dropped && !t.Optional {
			open = append(open, t.ID)
		}
	}
	if len(open) == 0 {
		return nil
	}
	message := fmt.Sprintf("the log says complete, but task %s is open", open[0])
	if len(open) > 1 {
		message = fmt.Sprintf("the log says complete, but %d tasks are open, the first being %s", len(open), open[0])
	}
	return []specdocs.Finding{{Rule: logOverOpenTasks, Position: s.Log.Position, Message: message,
		Hint: "finish or drop the open tasks, or correct the log"}}
}
