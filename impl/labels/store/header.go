package store

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Header says what a store's judgments are about.
type Header struct {
	// Collection is a name for people to read; it takes no part in telling collections apart.
	Collection string
	// Corpus is a digest of the documents, or empty while the store has been used without them.
	Corpus string
	// Scale is stated, never inferred from the judgments, and never changes. A history has none.
	Scale rank.Scale
	// Queries is the list of queries that count, judged or not. It is empty until someone states one.
	Queries []rank.Query
}

func (h Header) validate() error {
	isScale := len(h.Scale) >= 2 && h.Scale[0] == 0
	for i := 1; isScale && i < len(h.Scale); i++ {
		isScale = h.Scale[i] > h.Scale[i-1] && !math.IsInf(h.Scale[i], 0)
	}
	if !isScale {
		return fmt.Errorf("a store needs a scale of two or more grades that rise from 0, not [%v]", h.Scale)
	}
	return nil
}

// ErrMismatch marks a store whose judgments are about something else than the caller's.
var ErrMismatch = errors.New("made for another collection")

func (h Header) mismatch(format string, args ...any) error {
	return fmt.Errorf("%w (%s): %s", ErrMismatch, h.Collection, fmt.Sprintf(format, args...))
}

// Merge returns the header with what another says beyond it: a corpus, new queries, and the text,
// intent, splits and weight of known ones. Another corpus, scale or query text is an [ErrMismatch].
func (h Header) Merge(more Header) (Header, error) {
	if h.Corpus != "" && more.Corpus != "" && h.Corpus != more.Corpus {
		return h, h.mismatch("its documents differ")
	}
	if !slices.Equal(h.Scale, more.Scale) {
		return h, h.mismatch("its grades are %v, not %v", h.Scale, more.Scale)
	}
	h.Corpus, h.Queries = cmp.Or(h.Corpus, more.Corpus), slices.Clone(h.Queries)
	places := make(map[string]int, len(h.Queries))
	for i, query := range h.Queries {
		places[query.ID] = i
	}
	for _, given := range more.Queries {
		if _, known := places[given.ID]; !known {
			places[given.ID], h.Queries = len(h.Queries), append(h.Queries, rank.Query{ID: given.ID})
		}
		query := &h.Queries[places[given.ID]]
		if query.Text != "" && given.Text != "" && query.Text != given.Text {
			return h, h.mismatch("its query %q reads %q, not %q", query.ID, query.Text, given.Text)
		}
		query.Text, query.Intent = cmp.Or(given.Text, query.Text), cmp.Or(given.Intent, query.Intent)
		if len(given.Splits) > 0 {
			query.Splits = given.Splits
		}
		// A list without weights asks for none, but a bare id says nothing.
		if given.Text != "" || given.Weight != 0 {
			query.Weight = given.Weight
		}
	}
	return h, nil
}
