// Package cases makes the inputs that a live ranker is tested on, and shrinks one that fails.
//
// Cases are drawn with rapid's generators, but outside rapid.Check: its settings are process-wide,
// it reads and writes files, and it could shrink neither a fixed case nor a flaky failure.
package cases

import (
	"errors"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/rank"
)

// Case is one input to a ranker. It uses the fields of one [Form], and K. Certificates store it as JSON.
type Case struct {
	// Earlier is indexed before Docs, which replaces it.
	Earlier []rank.Document `json:"earlier,omitempty"`
	Docs    []rank.Document `json:"docs"`
	// Deleted, Added, Upserted and Reload change the index, in that order. Deleted serves vectors too.
	Deleted  []string        `json:"deleted,omitempty"`
	Added    []rank.Document `json:"added,omitempty"`
	Upserted []rank.Document `json:"upserted,omitempty"`
	Reload   bool            `json:"reload,omitzero"`
	Query    string          `json:"query"`
	// Offset asks for a later page, and Filter for hits among those documents alone.
	Offset int      `json:"offset,omitzero"`
	Filter []string `json:"filter,omitempty"`

	Vectors      []protocol.Vector `json:"vectors,omitempty"`
	AddedVectors []protocol.Vector `json:"added_vectors,omitempty"`
	Vector       []float64         `json:"vector,omitempty"`

	Rankings [][]string `json:"rankings,omitempty"`

	// Measure is empty for nDCG.
	Measure string              `json:"measure,omitempty"`
	Run     map[string][]string `json:"run,omitempty"`
	Qrels   rank.Qrels          `json:"qrels,omitempty"`

	Cloud Cloud `json:"cloud,omitzero"`

	// K is the number of hits asked for, or the measure's cutoff.
	K int `json:"k,omitzero"`
}

// Form is what a case asks of a ranker.
type Form int

// The forms.
const (
	TextForm Form = iota
	VectorForm
	FusionForm
	MeasureForm
	CloudForm
)

// Form says which fields the case uses.
func (c Case) Form() Form {
	switch {
	case c.Vector != nil:
		return VectorForm
	case c.Rankings != nil:
		return FusionForm
	case c.Qrels != nil:
		return MeasureForm
	case c.Cloud != Cloud{}:
		return CloudForm
	}
	return TextForm
}

// Fresh returns the case with its history left out: the same documents, indexed at once.
func (c Case) Fresh() Case {
	deleted := slices.Sorted(slices.Values(c.Deleted))
	upserted := Case{Docs: c.Upserted}.IDs()
	docs := slices.DeleteFunc(slices.Clone(c.Docs), func(d rank.Document) bool { return among(deleted, d.ID) })
	docs = slices.DeleteFunc(append(docs, c.Added...), func(d rank.Document) bool { return among(upserted, d.ID) })
	vectors := slices.DeleteFunc(slices.Clone(c.Vectors), func(v protocol.Vector) bool { return among(deleted, v.ID) })
	c.Docs, c.Vectors = slices.Concat(docs, c.Upserted), slices.Concat(vectors, c.AddedVectors)
	c.Earlier, c.Deleted, c.Added, c.Upserted, c.AddedVectors, c.Reload = nil, nil, nil, nil, nil, false
	return c
}

// Reversed returns the case with its documents indexed in the opposite order.
func (c Case) Reversed() Case {
	c.Docs, c.Vectors = slices.Clone(c.Docs), slices.Clone(c.Vectors)
	slices.Reverse(c.Docs)
	slices.Reverse(c.Vectors)
	return c
}

// Whole returns the case with room for every document that it names.
func (c Case) Whole() Case {
	if c.Form() != MeasureForm {
		c.K = len(c.IDs())
	}
	return c
}

// IDs returns, sorted, every document that the case names.
func (c Case) IDs() []string {
	ids := slices.Concat(c.Rankings...)
	for _, d := range slices.Concat(c.Earlier, c.Docs, c.Added, c.Upserted) {
		ids = append(ids, d.ID)
	}
	for _, v := range slices.Concat(c.Vectors, c.AddedVectors) {
		ids = append(ids, v.ID)
	}
	for query, judgments := range c.Qrels {
		ids = append(ids, c.Run[query]...)
		for id := range judgments {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Words returns a document's words, title first.
func Words(d rank.Document) []string { return strings.Fields(d.Title + " " + d.Text) }

// SameDocuments reports whether two lists have the same ids, titles and texts.
func SameDocuments(a, b []rank.Document) bool {
	return slices.EqualFunc(a, b, func(a, b rank.Document) bool { return a.ID == b.ID && a.Title == b.Title && a.Text == b.Text })
}

// Check refuses a case that a correct ranker need not answer.
func (c Case) Check() error {
	if c.K < 1 && c.Form() != FusionForm {
		return errors.New("k must be 1 or more")
	}
	switch c.Form() {
	case VectorForm:
		return c.checkVectors()
	case CloudForm:
		return c.Cloud.Check()
	case FusionForm:
		return require(len(c.IDs()) > 0, "it names no document")
	case MeasureForm:
		return c.checkEvaluation()
	default:
		return c.checkText()
	}
}

func (c Case) checkText() error {
	between := Case{Docs: c.Docs, Deleted: c.Deleted}.Fresh().Docs
	return errors.Join(
		require(strings.TrimSpace(c.Query) != "", "the query is empty"),
		require(len(between)+len(c.Deleted) == len(c.Docs), "it deletes a document that is not indexed"),
		require(c.Offset >= 0, "the offset is negative"),
		require(indexable(c.Docs) && indexable(between) && indexable(slices.Concat(between, c.Added)) && indexable(c.Fresh().Docs) &&
			(len(c.Earlier) == 0 || indexable(c.Earlier)),
			"an index needs distinct ids and at least one word"))
}

func indexable(docs []rank.Document) bool {
	return len(Case{Docs: docs}.IDs()) == len(docs) &&
		slices.ContainsFunc(docs, func(d rank.Document) bool { return strings.TrimSpace(d.Title) != "" || strings.TrimSpace(d.Text) != "" })
}

func (c Case) checkVectors() error {
	distinct := func(vectors []protocol.Vector) bool {
		return len(vectors) > 0 && len(Case{Vectors: vectors}.IDs()) == len(vectors)
	}
	between := Case{Vectors: c.Vectors, Deleted: c.Deleted}.Fresh().Vectors
	err := errors.Join(
		require(len(between)+len(c.Deleted) == len(c.Vectors), "it deletes a vector that is not indexed"),
		require(distinct(c.Vectors) && distinct(between) && distinct(c.Fresh().Vectors), "an index needs vectors with distinct ids"))
	for _, v := range slices.Concat(c.Vectors, c.AddedVectors) {
		err = errors.Join(err, dense.Check(v.Values, len(c.Vector)))
	}
	return err
}

func (c Case) checkEvaluation() error {
	ok := len(c.Run) > 0
	for query, list := range c.Run {
		ok = ok && len(list) > 0 && c.Qrels[query] != nil
	}
	for _, judgments := range c.Qrels {
		ok = ok && len(judgments) > 0
	}
	return require(ok, "it needs a run, and judgments for each of its queries")
}

func require(ok bool, otherwise string) error {
	if ok {
		return nil
	}
	return errors.New(otherwise)
}
