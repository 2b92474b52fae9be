package conformance

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/impl/report"
)

// Certificate is the result of a certification, with all that it takes to repeat it.
type Certificate struct {
	// Pass is set when no law failed unexpectedly, none passed unexpectedly, and no required one was skipped.
	Pass     bool      `json:"pass"`
	Findings []Finding `json:"findings"`
	// Differs lists the parts of the ranker that differ from the contract, and Differences has what was measured of them.
	Differs     []locate.Part       `json:"differs"`
	Differences []locate.Difference `json:"differences"`
	// Declaration holds flags under which the ranker, which fails its formula's laws, was tried and passed them.
	Declaration []string `json:"declaration,omitempty"`
	// Result is the formula that fits the scores, for the lexical contracts and rrf.
	identify.Result `json:",inline"`
	// Level is the agreement that the scores reach, and Factor the one that they were allowed.
	Level  Level       `json:"level"`
	Factor float64     `json:"factor"`
	Recall *law.Recall `json:"recall,omitzero"`
	Laws   []Outcome   `json:"laws"`
	// LeftOut lists the contract's laws that its settings, the level or an approximate index do not promise.
	LeftOut []string `json:"left_out"`
	// Unsupported lists the operations that were tried and that the subject lacks.
	Unsupported []string `json:"unsupported"`
	// Warnings say what could not be tested, beyond that.
	Warnings []string `json:"warnings,omitempty"`
	// Replay marks a run of saved counterexamples, which certifies nothing else.
	Replay bool `json:"replay"`

	Contract string `json:"contract"`
	// Settings are as they were declared, and Params is every setting in force.
	Settings      []string       `json:"settings"`
	Params        dialect.Params `json:"params"`
	RequiredLevel Level          `json:"required_level"`
	MinRecall     float64        `json:"min_recall,omitzero"`
	RequireAll    bool           `json:"require_all"`
	Require       []string       `json:"require,omitempty"`
	KnownFailures []KnownFailure `json:"known_failures"`
	Seed          uint64         `json:"seed"`
	Cases         int            `json:"cases"`
	Timeout       string         `json:"timeout"`
	Fixtures      []Fixture      `json:"fixtures"`
	// Version and Command are for the program that asked to fill in.
	Version string `json:"version"`
	Command string `json:"command"`
}

// Fixture cites a collection that cases were taken from.
type Fixture struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Digest  string `json:"digest"`
}

// Status is what became of a law.
type Status string

// The statuses.
const (
	Passed         Status = "pass"
	Failed         Status = "fail"
	Skipped        Status = "skip"
	FailedAsKnown  Status = "known-failure"
	UnexpectedPass Status = "unexpected-pass"
)

// Outcome is one law's result.
type Outcome struct {
	ID       string `json:"id"`
	Status   Status `json:"status"`
	Required bool   `json:"required"`
	// Cases counts the cases that tested the law.
	Cases int `json:"cases"`
	// See is the law whose finding covers this one's failure, or keeps it from being tested.
	See string `json:"see,omitempty"`
	// Reason says why it was skipped.
	Reason string `json:"reason,omitempty"`
}

// OK reports whether the outcome lets a certification pass.
func (o Outcome) OK() bool {
	return o.Status == Passed || o.Status == FailedAsKnown || o.Status == Skipped && !o.Required
}

// Describe gives an outcome of the certificate as one line, and any further lines.
func (c *Certificate) Describe(o Outcome) (summary string, details []string) {
	at := slices.IndexFunc(c.Findings, func(f Finding) bool { return f.ID == o.ID })
	switch {
	case o.Status == Failed && o.See != "":
		return "broken too: mend " + o.See + " first", nil
	case o.Status == Failed:
		return c.Findings[at].Message, append(c.Findings[at].Lines(), c.consequences(o.ID)...)
	case o.Status == FailedAsKnown:
		return "known failure: " + c.Findings[at].Message, nil
	case o.Status == UnexpectedPass:
		return "it is listed as a known failure, but passed", []string{"Take it off the list."}
	case o.Status == Skipped && o.Required:
		return "required, but not tested: " + o.Reason, nil
	case o.Status == Skipped:
		return "optional: " + o.Reason, nil
	}
	return report.Quantity(o.Cases, "case"), nil
}

// consequences names the laws whose outcome a law's finding covers.
func (c *Certificate) consequences(id string) (lines []string) {
	covered := map[Status][]string{}
	for _, o := range c.Laws {
		if o.See == id {
			covered[o.Status] = append(covered[o.Status], o.ID)
		}
	}
	if broken := covered[Failed]; broken != nil {
		lines = append(lines, "Broken too, so mend this first: "+strings.Join(broken, ", ")+".")
	}
	if untested := covered[Skipped]; untested != nil {
		lines = append(lines, "Until it is mended, "+report.Quantity(len(untested), "law")+" cannot be tested.")
	}
	return lines
}

// Advice gives the flags that declare what the ranker computes, as a sentence, or "" where none were found.
func (c *Certificate) Advice() string {
	if c.Declaration == nil {
		return ""
	}
	return "To declare that formula: " + shellescape.QuoteCommand(c.Declaration)
}

// Err is nil for a pass, and otherwise describes every law that stands in its way.
func (c *Certificate) Err() error {
	if c.Pass {
		return nil
	}
	lines := []string{fmt.Sprintf("the ranker does not meet the %s contract (seed %d)", c.Contract, c.Seed)}
	for _, o := range c.Laws {
		if !o.OK() && o.See == "" {
			summary, details := c.Describe(o)
			lines = append(lines, strings.Join(append([]string{o.ID + ": " + summary}, details...), "\n    "))
		}
	}
	return errors.New(strings.TrimSpace(strings.Join(append(lines, c.Advice()), "\n")))
}
