package format

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// ReadQueries reads queries in any form. In a log, which has no ids, a query's text is its id and its
// rows are merged. The column that Options.Columns names as [WeightColumn] gives the weights.
func ReadQueries(path string, o Options) ([]rank.Query, error) {
	queries, err := readQueries(Open, path, o)
	if err == nil && len(o.Columns[WeightColumn]) > 0 && queries[0].Weight == 0 {
		return nil, inFile(displayName(path), refuse("Check the name after --column weight=.", "no weight column named %s", sample(o.Columns[WeightColumn], 3)))
	}
	return queries, err
}

// readQueries goes row by row, so that a long log takes only the memory of its distinct queries.
func readQueries(open opener, name string, o Options) ([]rank.Query, error) {
	list := queryList{places: map[string]int{}}
	err := readTable(open, name, newSchema(queriesKind, o), func(rows table) error {
		if err := rows.inOrder(list.add); err != nil || len(list.queries) > 0 {
			return err
		}
		return errNoItems("query")
	})
	if err != nil {
		return nil, err
	}
	if list.empty > 0 {
		o.notef("%s: rows with an empty query are left out: %d", displayName(name), list.empty)
	}
	if i := slices.IndexFunc(list.first.keys, countNames); i >= 0 && !list.first.has(WeightColumn) {
		o.notef("%s: each query counts once; --column weight=%s would weigh them", displayName(name), list.first.names[i])
	}
	return list.queries, nil
}

type queryList struct {
	queries []rank.Query
	lines   []int
	places  map[string]int
	// first is the layout of the first query's row.
	first *layout
	empty int
}

func (l *queryList) add(r *row) error {
	query, err := readQuery(r)
	if err != nil {
		return err
	}
	if query.ID == "" {
		l.empty++
		return nil
	}
	l.first = cmp.Or(l.first, r.layout)
	for _, role := range []Role{IDColumn, WeightColumn} {
		if r.has(role) != l.first.has(role) {
			return refuse("Give every query one, or none.", "only one of this line and line %d has the %s column", l.lines[0], role)
		}
	}
	place, seen := l.places[query.ID]
	switch {
	case !seen:
		l.places[query.ID], l.queries, l.lines = len(l.queries), append(l.queries, query), append(l.lines, r.line)
		return nil
	case r.has(IDColumn):
		return errRepeatedID("query", query.ID, l.lines[place], r.line)
	}
	merged := &l.queries[place]
	for _, split := range query.Splits {
		if !slices.Contains(merged.Splits, split) {
			merged.Splits = append(merged.Splits, split)
		}
	}
	if merged.Weight += query.Weight; math.IsInf(merged.Weight, 0) {
		return refuse("Scale the weights down.", "the weights of %s overflow", quote(query.ID))
	}
	return nil
}

func readQuery(r *row) (rank.Query, error) {
	query := rank.Query{ID: string(r.cell(IDColumn)), Text: string(r.cell(TextColumn))}
	for column, key := range r.keys {
		switch key {
		case "intent":
			query.Intent = string(r.cells[column])
		case "split":
			if len(r.cells[column]) > 0 {
				query.Splits = []string{string(r.cells[column])}
			}
		case "exposes":
			query.Exposes = string(r.cells[column])
		}
	}
	var err error
	if r.has(IDColumn) {
		err = r.checkIDs(IDColumn)
	} else if query.ID = textKey(query.Text); len(query.ID) > maxID {
		err = refuse("Give the queries ids, or remove the line.", "a query of %d bytes is too long to be its own id", len(query.ID))
	}
	if err == nil && r.has(WeightColumn) {
		query.Weight, err = readWeight(r)
	}
	return query, err
}

var groupedThousands = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)

func readWeight(r *row) (float64, error) {
	if cell := r.cell(WeightColumn); r.commaDecimals != nil && groupedThousands.Match(cell) {
		return 0, refuse("Save the counts with no thousands separators, or the weights with other than three decimals.", "the weight %s could be a count in thousands", quote(cell))
	}
	weight, err := r.number(WeightColumn)
	if err == nil && weight <= 0 {
		return 0, refuse("Remove the line of a query that does not count.", "the weight %v is not above 0", weight)
	}
	return weight, err
}
