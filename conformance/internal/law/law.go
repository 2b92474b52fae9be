// Package law holds a live ranker to the laws of a contract: it plays cases, shrinks what fails, and
// names the fault. It knows no formula. Each [Kind] brings its own, with its laws and mutants.
package law

import (
	"context"
	"errors"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
)

// Kind is a kind of contract.
type Kind struct {
	// Name starts the ids of the kind's own laws, and is the name of its plain contract.
	Name string
	// Presets are the names of further contracts of the kind.
	Presets []string
	// Declare reads the settings of the contract with one of those names.
	Declare func(name string, set *settings.Settings, demand Demand) (*Claim, error)
}

// Demand is how closely a ranker must keep to its contract.
type Demand struct {
	// Level is empty for the kind's default.
	Level agree.Level
	// MinRecall, above 0, declares an index approximate.
	MinRecall float64
}

// ComparesScores reports whether scores carry more than an order.
func (d Demand) ComparesScores() bool { return d.Level != agree.SameOrder }

// Exact reports whether the ranker must find the very best documents.
func (d Demand) Exact() bool { return d.MinRecall == 0 }

// Claim is a contract with its settings: all that certification needs to know of it.
type Claim struct {
	Demand
	// Title is the contract with its main settings, and Params is every setting in force.
	Title  string
	Params dialect.Params

	// Laws are in the order in which they are tested.
	Laws []Law
	// Formula is the id of the law that compares answers with the formula's. It is empty where there is no formula.
	Formula string
	Mutants []Mutant

	// Covers reports whether the contract says anything about a case.
	Covers func(cases.Case) bool
	// Oracle is nil where the answer is no list, or there is no formula.
	Oracle        Oracle
	LowerIsBetter bool
	// TiesMoveScores is set where a correct ranker's scores depend on how it breaks ties on the way.
	TiesMoveScores bool
	// MayApproximate is set where [Demand.MinRecall] has a meaning.
	MayApproximate bool
	// Reference returns a new correct ranker.
	Reference func() *reference.Ranker
	// Work gives the right answer to a case. When nil, it is the reference's list with the oracle's arithmetic.
	Work func(cases.Case) []Worked

	// Calibrate learns from [Session.Surveyed] how the ranker rounds and scales its scores.
	Calibrate func(*Session) error
	// Identify, unless nil, fits a formula to the surveyed answers.
	Identify func(*Session) (identify.Result, error)
	// Locate, unless nil, measures which parts differ once a law has failed.
	Locate func(context.Context, protocol.Func, locate.Options) ([]locate.Difference, error)
	// Coarse, unless nil, checks what holds of a large case even under a wrong formula.
	Coarse Check
}

// Oracle is a formula that scores lists.
type Oracle interface {
	// Expect pairs a ranker's hits for a case without history with the scores that the formula gives them.
	Expect(c cases.Case, hits []rank.Hit) (agree.List, error)
	// Explain returns the arithmetic of a document's expected score.
	Explain(c cases.Case, id string) ([]string, error)
}

// Sign is −1 where the best hit has the lowest score, and otherwise 1.
func (c *Claim) Sign() float64 {
	if c.LowerIsBetter {
		return -1
	}
	return 1
}

// Law returns the claim's law with an id, or the zero value.
func (c *Claim) Law(id string) Law {
	if at := slices.IndexFunc(c.Laws, func(l Law) bool { return l.ID == id }); at >= 0 {
		return c.Laws[at]
	}
	return Law{}
}

// Law is something that holds for every correct ranker of a contract.
type Law struct {
	// ID is stable: known-failures files and CI dashboards refer to it.
	ID        string
	Statement string
	// Formula is the mathematics, a line at a time.
	Formula []string
	// InRunFile marks a law that a run file is held to as well, or alone where Check is nil.
	InRunFile bool

	// Unpromised marks a law that the settings or the demand exempt the ranker from.
	Unpromised bool
	// Optional says that a ranker may lack the operations that the law needs.
	Optional bool
	// Extension is the operation that the law needs, if that is one of [protocol.IsExtension].
	Extension string
	// Foundation marks a law without which no other can be tested.
	Foundation bool
	// Follows lists laws whose failure is enough to break this one.
	Follows []string
	// Parts are those that can break it. A sole part is known to differ when the law fails by itself.
	Parts []locate.Part

	// Examples are small cases, tried first. After them come drawn ones, probes, and last the large ones.
	Examples      []cases.Case
	Draw          cases.Generator
	Probes, Large func() []cases.Case
	Check         Check
}

// Check returns nil, a [*Violation], [ErrVoid], or an error of the subject.
type Check func(*Session, cases.Case) error

// OnlyWith keeps a check to the cases that have what its law is about, so that shrinking keeps that.
func (check Check) OnlyWith(feature func(cases.Case) bool) Check {
	return func(s *Session, c cases.Case) error {
		if !feature(c) {
			return ErrVoid
		}
		return check(s, c)
	}
}

// MayBeRefused lets a ranker answer a case with an error.
func (check Check) MayBeRefused() Check {
	return func(s *Session, c cases.Case) error {
		err := check(s, c)
		if v, broken := errors.AsType[*Violation](err); broken && v.Law == Answers {
			return nil
		}
		return err
	}
}

// Following makes laws follow from the first of them, the formula's.
func Following(formula Law, others ...Law) []Law {
	for i := range others {
		others[i].Follows = []string{formula.ID}
	}
	return append([]Law{formula}, others...)
}

// Worked is a hit, or a measure's value, with its arithmetic.
type Worked struct {
	rank.Hit   `json:",inline"`
	Arithmetic []string `json:"arithmetic"`
}

// Solve works out the right answer to a case.
func (c *Claim) Solve(input cases.Case) (answer []Worked, err error) {
	if c.Work != nil {
		return c.Work(input), nil
	}
	result, err := input.Play(context.Background(), c.Reference().Subject())
	for i := 0; i < len(result.Hits) && err == nil; i++ {
		answer = append(answer, Worked{Hit: result.Hits[i]})
		answer[i].Arithmetic, err = c.Oracle.Explain(input.Fresh(), result.Hits[i].ID)
	}
	return answer, err
}
