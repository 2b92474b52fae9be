package rank

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Query is one information need.
type Query struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Intent names the family of queries that ask for the same thing.
	Intent string `json:"intent,omitempty"`
	// Splits names every split that the query is in, such as "dev" and "test".
	Splits []string `json:"splits,omitempty"`
	// Exposes says what the query exists to show.
	Exposes string `json:"exposes,omitempty"`
	// Weight is how often the query counts in a mean. Left at 0, it counts once.
	Weight float64 `json:"weight,omitzero"`
}

// QueryIDs returns the queries' ids in order.
func QueryIDs(queries []Query) []string {
	ids := make([]string, len(queries))
	for i, query := range queries {
		ids[i] = query.ID
	}
	return ids
}

// Weights returns the queries' weights in order, or nil when each counts once.
func Weights(queries []Query) []float64 {
	if !slices.ContainsFunc(queries, func(query Query) bool { return query.Weight != 0 }) {
		return nil
	}
	weights := make([]float64, len(queries))
	for i, query := range queries {
		weights[i] = cmp.Or(query.Weight, 1)
	}
	return weights
}

// Splits returns the splits that the queries name, in order of first appearance.
func Splits(queries []Query) []string {
	var names []string
	for _, query := range queries {
		for _, name := range query.Splits {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// InSplit returns the queries of a split, whichever others they are in too, or all of them for "".
func InSplit(queries []Query, split string) []Query {
	return slices.DeleteFunc(slices.Clone(queries), func(query Query) bool {
		return split != "" && !slices.Contains(query.Splits, split)
	})
}

// SelectSplit is [InSplit] for a name that a user gave: one that no query has is an error.
func SelectSplit(queries []Query, split string) ([]Query, error) {
	switch names := Splits(queries); {
	case split == "" || slices.Contains(names, split):
		return InSplit(queries, split), nil
	case names == nil:
		return nil, fmt.Errorf("no query is in the split %q: the queries have no splits\n"+
			`They come from a fixture, a store, or a "split" field in --queries`, split)
	default:
		return nil, fmt.Errorf("no query is in the split %q: use one of %s", split, strings.Join(names, ", "))
	}
}
