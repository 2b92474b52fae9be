package experiment

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Evidence is a kind of grounds for an outcome.
type Evidence string

// The kinds of evidence.
const (
	// Proof holds whatever the unjudged documents are.
	Proof Evidence = "proof"
	// Audit rests on people's judgments of a random sample, and is wrong at most as often as its plan's risk.
	Audit Evidence = "audit"
	// Model holds if a model's labels are right.
	Model Evidence = "model"
	// Provisional holds if the unjudged documents are irrelevant. It always decides.
	Provisional Evidence = "provisional"
)

// Kinds lists the kinds of evidence, strongest first.
func Kinds() []Evidence { return []Evidence{Proof, Audit, Model, Provisional} }

func (e Evidence) weakerThan(other Evidence) bool {
	return slices.Index(Kinds(), e) > slices.Index(Kinds(), other)
}

// MarshalJSONTo writes null where nothing has decided.
func (e Evidence) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if e == "" {
		return encoder.WriteToken(jsontext.Null)
	}
	return encoder.WriteToken(jsontext.String(string(e)))
}

// Outcome is the answer of a gate, or of one kind of evidence.
type Outcome string

// The outcomes.
const (
	Passed    Outcome = "passed"
	Undecided Outcome = "undecided"
	Failed    Outcome = "failed"
)

func (o Outcome) worseThan(other Outcome) bool {
	order := []Outcome{Passed, Undecided, Failed}
	return slices.Index(order, o) > slices.Index(order, other)
}
