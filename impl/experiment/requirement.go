package experiment

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
)

// Goal is what a requirement asks of the candidate.
type Goal string

// The goals.
const (
	// Better needs A − B above the margin.
	Better Goal = "better"
	// NotWorse needs A − B at least minus the margin.
	NotWorse Goal = "not-worse"
	// AtLeast needs the candidate's own mean to reach the floor.
	AtLeast Goal = "at-least"
	// Pinned needs one document among one query's top hits. It takes no judgments.
	Pinned Goal = "pinned"
)

// Requirement is one thing that the candidate must do.
type Requirement struct {
	Goal Goal `json:"require"`
	// Measure, if empty, is each of [Config.Measures].
	Measure string  `json:"measure,omitempty"`
	Margin  float64 `json:"margin"`
	// MinFlip, unless 0, relaxes a proof: what it leaves undecided passes if the provisional
	// figure meets the goal, and at least so many documents must turn out relevant to undo that.
	MinFlip int `json:"min_flip,omitzero"`
	// Alpha, unless 0, is a further condition: the queries' figures must clear the threshold
	// significantly, by both the t-test and the randomisation test.
	Alpha float64 `json:"alpha,omitzero"`

	// Floor is for [AtLeast].
	Floor float64 `json:"floor,omitzero"`

	// Query, an id or a text, must have Doc within its first Top hits, for [Pinned].
	Query string `json:"query,omitempty"`
	Doc   string `json:"doc,omitempty"`
	Top   int    `json:"top,omitzero"`
}

func (r Requirement) validate() error {
	switch {
	case !slices.Contains([]Goal{Better, NotWorse, AtLeast, Pinned}, r.Goal):
		return fmt.Errorf("the requirement must be %s, %s, %s or %s, not %q", Better, NotWorse, AtLeast, Pinned, r.Goal)
	case !(r.Margin >= 0) || math.IsInf(r.Margin, 1):
		return errors.New("the margin must be a number, 0 or more")
	case r.MinFlip < 0:
		return errors.New("the least flip number cannot be negative")
	case !(r.Alpha >= 0 && r.Alpha < 1):
		return errors.New("alpha must be between 0 and 1")
	case r.Margin != 0 && !r.comparative():
		return fmt.Errorf("a margin goes with %s or %s, not with %s", Better, NotWorse, r.Goal)
	case r.Goal == AtLeast && !(r.Floor > 0 && !math.IsInf(r.Floor, 1)):
		return errors.New("a floor must be a number above 0, or it could never fail")
	case r.Goal != AtLeast && r.Floor != 0:
		return fmt.Errorf("a floor goes with %s, not with %s", AtLeast, r.Goal)
	case r.Goal == Pinned && (r.Query == "" || r.Doc == "" || r.Top < 1):
		return errors.New("a pinned result needs a query, a document, and a top of 1 or more")
	case r.Goal == Pinned && (r.Measure != "" || r.MinFlip != 0 || r.Alpha != 0):
		return errors.New("a pinned result takes no measure, flip number or alpha")
	case r.Goal != Pinned && (r.Query != "" || r.Doc != "" || r.Top != 0):
		return fmt.Errorf("a query, a document and a top go with %s, not with %s", Pinned, r.Goal)
	}
	return nil
}

// comparative reports whether the goal is about the baseline too.
func (r Requirement) comparative() bool { return r.Goal == Better || r.Goal == NotWorse }

// Threshold is what A − B, or for a floor A alone, is held against.
func (r Requirement) Threshold() float64 {
	switch r.Goal {
	case NotWorse:
		return 0 - r.Margin // not −0, which would print with its sign
	case AtLeast:
		return r.Floor
	}
	return r.Margin
}

func (r Requirement) goal() envelope.Goal {
	return envelope.Goal{Threshold: r.Threshold(), Strict: r.Goal == Better}
}

// over says whether the goal is met throughout a range, nowhere in it, or neither. A range that only
// contains the envelope is as safe, but may leave undecided what the envelope would not.
func (r Requirement) over(e envelope.Envelope) Outcome {
	switch goal := r.goal(); {
	case goal.Meets(e.Min):
		return Passed
	case !goal.Meets(e.Max):
		return Failed
	}
	return Undecided
}

// rule is a requirement with its one measure and its name in reports.
type rule struct {
	Requirement
	name    string
	measure namedMeasure
}

// rules gives each requirement one rule for each of its measures.
func (c Config) rules(shared []namedMeasure) ([]rule, error) {
	var rules []rule
	for _, r := range c.Require {
		if err := r.validate(); err != nil {
			return nil, err
		}
		if r.comparative() && len(c.Runs) != 2 || len(c.Runs) > 2 {
			return nil, fmt.Errorf("a gate takes one candidate and one baseline, not %d runs", len(c.Runs))
		}
		if r.Goal == Pinned {
			rules = append(rules, rule{Requirement: r, name: fmt.Sprintf("gate/%s/%s/%s", r.Goal, r.Query, r.Doc)})
			continue
		}
		measures := shared
		if r.Measure != "" {
			var err error
			if measures, err = c.parseMeasures(r.Measure); err != nil {
				return nil, err
			}
		}
		for _, m := range measures {
			if err := envelope.Supports(m.Measure); err != nil {
				return nil, err
			}
			r.Measure = m.String()
			rules = append(rules, rule{r, fmt.Sprintf("gate/%s/%s", r.Goal, m), m})
		}
	}
	nameApart(rules)
	return rules, nil
}

// nameApart gives each rule its own name, since CI systems keep only the first of equal ones.
func nameApart(rules []rule) {
	if len(rules) == 1 && rules[0].comparative() {
		rules[0].name = "gate/" + string(rules[0].Goal)
	}
	seen := map[string]int{}
	for i, r := range rules {
		if seen[r.name]++; seen[r.name] > 1 {
			rules[i].name = fmt.Sprintf("%s/%d", r.name, seen[r.name])
		}
	}
}
