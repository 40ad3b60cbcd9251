package item

import (
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/phase"
)

const (
	ruleLogEdited   = "log-edited"
	ruleDisguised   = "log-disguised"
	ruleLogStale    = "log-stale"
	ruleEvidence    = "evidence-damaged"
	ruleStray       = "evidence-unrecorded"
	ruleTorn        = "ledger-torn"
	repairCommand   = "specgate advance"
	recordingRepair = "run `" + repairCommand + "`, which "
)

// IntegrityRules describes the findings about the engine's own files. They have no Check, since they
// need the disk.
var IntegrityRules = []gate.Rule{
	{Name: ruleLogEdited, Doc: "The execution log's regions and its `phase`, `status` and `riskTier` are as the engine wrote them."},
	{Name: ruleDisguised, Doc: "The author's text in the execution log neither hides a region nor imitates one."},
	{Name: ruleLogStale, Doc: "The execution log was rendered from the whole ledger."},
	{Name: ruleEvidence, Doc: "Each evidence file is there, and matches its hash in the ledger."},
	{Name: ruleStray, Doc: "Each numbered file in `evidence/` is one that the ledger knows."},
	{Name: ruleTorn, Doc: "The ledger's last line is whole."},
}

func (it *Item) finding(rule, file string, line int, message, hint string) gate.Finding {
	return gate.Finding{Rule: rule, Phase: it.Phase(), Position: specdocs.Position{Path: file, Line: line, Column: 1}, Message: message, Hint: hint, Command: repairCommand}
}

// Integrity checks the engine's own files against the ledger.
func (it *Item) Integrity() []gate.Finding {
	findings := slices.Concat(it.TornFindings(), it.logFindings(), it.RecordFindings())
	for _, name := range it.strayEvidence() {
		findings = append(findings, it.finding(ruleStray, path.Join(it.Dir, name), 1, "no event in the ledger refers to this file", recordingRepair+"notes it in the log"))
	}
	return findings
}

// TornFindings reports an unfinished last line in the ledger.
func (it *Item) TornFindings() []gate.Finding {
	if it.Ledger.Torn == nil {
		return nil
	}
	return []gate.Finding{it.finding(ruleTorn, path.Join(it.Dir, ledger.FileName), it.State.Events+1, "the ledger's last line is torn, and is not counted", recordingRepair+"sets it aside")}
}

// RecordFindings reports what is wrong with the record that a reviewer reads, and that rendering
// the log again would not mend.
func (it *Item) RecordFindings() []gate.Finding {
	findings := it.EvidenceFindings()
	src, _ := fs.ReadFile(it.FS, it.LogPath()) // a missing log is logFindings' to report
	// The log of an adopted folder was the author's first.
	if line, what := logdoc.Disguise(src); line > 0 && !it.State.Item.Adopted {
		f := it.finding(ruleDisguised, it.LogPath(), line, "this text "+what, "close it, or take it out")
		f.Command = ""
		findings = append(findings, f)
	}
	return findings
}

// EvidenceFindings reports the evidence files that were edited or removed.
func (it *Item) EvidenceFindings() []gate.Finding {
	back := it.Phase()
	if back.Ended() {
		back = phase.Review
	}
	var findings []gate.Finding
	for _, damage := range it.DamagedEvidence() {
		file, what := path.Join(it.Dir, damage.Path), "edited"
		if damage.Removed {
			what = "removed"
		}
		f := it.finding(ruleEvidence, file, 1, "this evidence was "+what, "")
		f.Command = fmt.Sprintf(`specgate reopen %s --reason "<what happened to the evidence>"`, gate.Quote(string(back)))
		f.Hint = "restore the file; if that cannot be done, `" + f.Command + "` gives up its results"
		findings = append(findings, f)
	}
	return findings
}

// logFindings trusts the hash that the ledger holds before a new rendering, so that a log from an
// earlier version stays good.
func (it *Item) logFindings() []gate.Finding {
	src, err := fs.ReadFile(it.FS, it.LogPath())
	if err != nil {
		rule := ruleLogEdited
		if len(it.Ledger.Seals) < 2 {
			rule = ruleLogStale // a crash can come between an item's first append and its first log
		}
		return []gate.Finding{it.finding(rule, it.LogPath(), 1, "the execution log is missing", recordingRepair+"renders it again")}
	}
	seals := it.Ledger.Seals
	seal := logdoc.SealOf(src, it.State.Item)
	if len(seals) > 0 && seal == seals[len(seals)-1] {
		return nil
	}
	differences := logdoc.Render(it.State).Differences(src)
	if len(differences) > 0 && slices.Contains(seals, seal) {
		return []gate.Finding{it.finding(ruleLogStale, it.LogPath(), 1, "the execution log is behind the ledger", recordingRepair+"renders it again")}
	}
	var findings []gate.Finding
	for _, d := range differences {
		message := fmt.Sprintf("the log's %q region does not match the ledger", d.Region)
		findings = append(findings, it.finding(ruleLogEdited, it.LogPath(), d.Line, message, recordingRepair+"renders it again and says so; your own text goes outside the markers, or in `specgate note`"))
	}
	return findings
}

// inspect looks for what a crash or a hand has done to the engine's files since the last command.
func (t *Tx) inspect() {
	t.notices, t.loaded, t.numbered = nil, t.State.Events, t.lastEvidenceNumber()
	findings := t.logFindings()
	t.logHolds = len(findings) == 0
	if !t.logHolds && findings[0].Rule == ruleLogEdited {
		t.notices = append(t.notices, ledger.Noticed{What: "The log was rendered again, because " + findings[0].Message + ": it was edited, or the ledger lost events"})
	}
	for _, name := range t.strayEvidence() {
		content, _ := fs.ReadFile(t.FS, path.Join(t.Dir, name)) // one that cannot be read is then reported as damaged
		t.notices = append(t.notices, ledger.Noticed{
			What:     "No event refers to " + name + ", which counts for nothing: a command was cut short, the ledger lost events, or the file was added by hand",
			Evidence: ledger.Evidence{Path: name, Hash: ledger.Hash(content)},
		})
	}
}

func (t *Tx) recordRepairs() {
	if t.Ledger.Torn != nil {
		transcript := t.Transcript("torn", "A torn ledger line", "This line was not finished, so it counts for nothing.")
		transcript.Section("The line", md.Count(len(t.Ledger.Torn), "byte", "bytes")+":", t.Redactor().String(string(t.Ledger.Torn)))
		t.notices = append(t.notices, ledger.Noticed{What: "A torn last line of the ledger was set aside", Evidence: t.Attach(transcript)})
	}
	for _, notice := range t.notices {
		t.Record(notice)
		t.Warnings = append(t.Warnings, notice.What)
	}
	t.notices = nil
}
