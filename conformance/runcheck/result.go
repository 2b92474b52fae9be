package runcheck

import (
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/conformance/internal/law"
)

// Result is all that a check found.
type Result struct {
	// Pass is true when there are no findings.
	Pass     bool      `json:"pass"`
	Findings []Finding `json:"findings"`
	// Outcomes lists every check that was made, in order, whether it passed or not.
	Outcomes []Outcome `json:"checks"`
	// Contract is nil when none was declared.
	Contract        *Verdict `json:"contract"`
	identify.Result `json:",inline"`
	// Quality is nil when none of the queries has a judgment, or the run repeats a document or has a score that is not finite.
	Quality  *Quality               `json:"quality"`
	PerQuery map[string]QueryResult `json:"per_query,omitzero"`
}

// Part is one of the questions that can fail a run.
type Part string

// The parts.
const (
	Form    Part = "form"
	Formula Part = "formula"
)

// Outcome is how one check went.
type Outcome struct {
	ID      string `json:"id"`
	Part    Part   `json:"part"`
	Pass    bool   `json:"pass"`
	Message string `json:"message"`
	// Details is that of the finding, for a check that failed.
	Details []string `json:"-"`
}

// Finding is a law that the run breaks.
type Finding = law.Finding

// Verdict is how the run stands to its contract.
type Verdict struct {
	contract.Contract `json:",inline"`
	// Level is the strictest that the listed documents establish.
	Level    agree.Level `json:"level"`
	Demanded agree.Level `json:"demanded"`
	// Factor is the run's scores over the formula's, at the levels where there is one.
	Factor    float64         `json:"factor,omitzero"`
	Compared  int             `json:"compared"`
	Depth     int             `json:"depth"`
	Precision agree.Precision `json:"precision"`
}

func (c *checker) pass(part Part, id, message string) {
	c.result.Outcomes = append(c.result.Outcomes, Outcome{ID: id, Part: part, Pass: true, Message: message})
}

func (c *checker) fail(part Part, f Finding) {
	r := &c.result
	r.Outcomes = append(r.Outcomes, Outcome{ID: f.ID, Part: part, Message: f.Message, Details: f.Details})
	r.Findings = append(r.Findings, f)
}
