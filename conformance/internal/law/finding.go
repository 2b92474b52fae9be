package law

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/locate"
)

// Finding is a law that a live ranker or a run file breaks.
type Finding struct {
	ID      string `json:"id"`
	Message string `json:"message"`
	// Details are the arithmetic behind what was expected.
	Details []string `json:"details"`

	// Count is how often a run file breaks the law, and Faults are the worst cases, where it is about a formula.
	Count  int           `json:"count,omitzero"`
	Faults []agree.Fault `json:"faults,omitempty"`

	// Fault is the name of the known fault that explains it, if one does.
	Fault  string `json:"fault,omitempty"`
	Cause  string `json:"cause,omitempty"`
	Remedy string `json:"remedy,omitempty"`
	// Differs lists the parts at fault, and Differences has what was measured of them.
	Differs     []locate.Part       `json:"differs,omitempty"`
	Differences []locate.Difference `json:"-"`
	// AlsoBreaks lists further broken laws that this finding is enough to break. They have no finding of their own.
	AlsoBreaks []string `json:"also_breaks,omitempty"`
	// FoundBy is the law that was being tested, where that is another.
	FoundBy        string     `json:"found_by,omitempty"`
	Counterexample cases.Case `json:"counterexample,omitzero"`

	// ofFormula is set where the answer was compared with the formula's, whichever law asked.
	ofFormula bool
	// declare holds settings that may describe the fault. They have not been tried.
	declare []string
}

// Lines says why a live ranker breaks the law and what to do, below the message.
func (f Finding) Lines() []string {
	lines := slices.Concat(f.Counterexample.Lines(), f.Details)
	for _, d := range f.Differences {
		lines = append(lines, d.Lines()...)
	}
	if f.Fault != "" && !slices.ContainsFunc(f.Differences, func(d locate.Difference) bool { return d.Fault == f.Fault }) {
		lines = append(lines, "Fault "+f.Fault+": "+f.Cause, f.Remedy)
	}
	return lines
}

// Names lists the name of every fault behind the finding, with "" for one that has none.
func (f Finding) Names() []string {
	var names []string
	for _, d := range f.Differences {
		names = append(names, d.Fault)
	}
	if len(names) <= 1 {
		return []string{f.Fault}
	}
	return names
}

// Checker is the id of the law whose check shows the finding.
func (f Finding) Checker() string { return cmp.Or(f.FoundBy, f.ID) }

// ErrVoid says that a case neither breaks a law nor bears it out.
var ErrVoid = errors.New("the case says nothing about the law")

// Violation is a case's proof that a law is broken.
type Violation struct {
	// Law is empty for the law that is being checked.
	Law     string
	Message string
	Details []string
	// OfFormula is set where a wrong formula would explain it.
	OfFormula bool
}

func (v *Violation) Error() string { return v.Message }

// Violated returns a violation of the law that is being checked.
func Violated(format string, args ...any) *Violation { return violationOf("", format, args...) }

func violationOf(law, format string, args ...any) *Violation {
	return &Violation{Law: law, Message: fmt.Sprintf(format, args...)}
}

// With adds lines of detail.
func (v *Violation) With(details ...string) *Violation {
	v.Details = append(v.Details, details...)
	return v
}

// Fatal returns an error that ends the certification, and nil for one that only concerns a case.
func Fatal(err error) error {
	_, broken := errors.AsType[*Violation](err)
	_, lacks := errors.AsType[unsupportedError](err)
	if broken || lacks || errors.Is(err, ErrVoid) {
		return nil
	}
	return err
}
