package store

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/rank"
)

// Header says what a store's judgments are about. It is fixed when the store is made.
type Header struct {
	// Collection is a name for people to read; it takes no part in telling collections apart.
	Collection string
	// Corpus is a digest of the documents, or empty when the store was made without them.
	Corpus string
	// Scale lists the grades, ascending from 0. It is stated, never inferred from the judgments.
	Scale []float64
	// Queries is the query set. Each query counts, also one that has no judgments.
	Queries []rank.Query
}

func (h Header) validate() error {
	if len(h.Queries) == 0 {
		return errors.New("a store needs at least one query")
	}
	isScale := len(h.Scale) >= 2 && h.Scale[0] == 0
	for i := 1; isScale && i < len(h.Scale); i++ {
		isScale = h.Scale[i] > h.Scale[i-1] && !math.IsInf(h.Scale[i], 0)
	}
	if !isScale {
		return fmt.Errorf("a store needs a scale of two or more grades that rise from 0, not %v", h.Scale)
	}
	return nil
}

// ErrMismatch marks a store whose judgments are about something else than the caller's.
var ErrMismatch = errors.New("made for another collection")

// admit reports why a store with this header cannot take judgments about the wanted one.
func (h Header) admit(want Header) error {
	var fault string
	switch {
	case h.Corpus != want.Corpus:
		fault = "its documents differ"
	case !slices.Equal(h.Scale, want.Scale):
		fault = fmt.Sprintf("its grades are %v, not %v", h.Scale, want.Scale)
	default:
		if fault = queryDifference(h.Queries, want.Queries); fault == "" {
			return nil
		}
	}
	return fmt.Errorf("%w (%s): %s", ErrMismatch, h.Collection, fault)
}

func queryDifference(stored, wanted []rank.Query) string {
	byID := make(map[string]rank.Query, len(stored))
	for _, query := range stored {
		byID[query.ID] = query
	}
	for _, query := range wanted {
		switch have, ok := byID[query.ID]; {
		case !ok:
			return fmt.Sprintf("it lacks query %q", query.ID)
		case have.Text != query.Text:
			return fmt.Sprintf("its query %q reads %q, not %q", query.ID, have.Text, query.Text)
		case firstSplit(have) != firstSplit(query) || have.Intent != query.Intent:
			return fmt.Sprintf("its query %q has another split or intent", query.ID)
		}
	}
	if len(stored) != len(wanted) {
		return fmt.Sprintf("it has %d queries, not %d", len(stored), len(wanted))
	}
	return ""
}

// firstSplit is the one split that format 1 keeps.
func firstSplit(query rank.Query) string {
	return strings.Join(query.Splits[:min(1, len(query.Splits))], "")
}
