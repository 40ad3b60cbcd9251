package cli

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specgate/specgate/cmd/internal/term"
	"github.com/specgate/specgate/workflow"
)

// printAnnotations writes findings as GitHub Actions workflow commands, one to a line.
func (a *app) printAnnotations(findings []workflow.Finding) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, f := range findings {
		command := string(f.Level)
		if f.Level == workflow.LevelNote {
			command = "notice"
		}
		a.out.Printf("::%s file=%s,line=%d,col=%d,title=%s::%s", command, term.Styled(property.Replace(term.Text(f.Path))), f.Line, f.Column,
			property.Replace("specgate "+f.Rule), data.Replace(joinText("\n", term.Line(f.Message), term.Line(f.Hint))))
	}
}

// The parts of SARIF 2.1.0 that findings need.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID               string    `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     workflow.Level  `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine   int `json:"startLine"`
				StartColumn int `json:"startColumn"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

func sarif(findings []workflow.Finding) sarifLog {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name, run.Tool.Driver.Rules = "specgate", []sarifRule{}
	for _, rule := range workflow.Rules() {
		if slices.ContainsFunc(findings, func(f workflow.Finding) bool { return f.Rule == rule.Name }) {
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.Name, sarifText{rule.Doc}})
		}
	}
	// SARIF reads [text](target) as a link and {0} as an argument.
	inert := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	for _, f := range findings {
		var at sarifLocation
		uri := url.URL{Path: f.Path}
		if filepath.IsAbs(f.Path) {
			uri = url.URL{Scheme: "file", Path: path.Join("/", f.Path)}
		}
		at.Physical.Artifact.URI = uri.String()
		at.Physical.Region.StartLine, at.Physical.Region.StartColumn = f.Line, f.Column
		run.Results = append(run.Results, sarifResult{f.Rule, f.Level, sarifText{inert.Replace(joinText("\n", f.Message, f.Hint))}, []sarifLocation{at}})
	}
	return sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}
