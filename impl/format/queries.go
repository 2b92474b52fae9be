package format

import (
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

// queryRow is a query and the table that it came from.
type queryRow struct {
	rank.Query
	layout *layout
}

func readQueries(open opener, name string, o Options) (queries []rank.Query, err error) {
	err = readTable(open, name, newSchema(queriesKind, o), func(source table) error {
		rows, err := collect(source, readQuery)
		if err != nil {
			return err
		}
		read := len(rows)
		if rows = slices.DeleteFunc(rows, func(r lined[queryRow]) bool { return r.item.ID == "" }); len(rows) == 0 {
			return errNoItems("query")
		} else if len(rows) < read {
			o.notef("%s: rows with an empty query are left out: %d", displayName(name), read-len(rows))
		}
		if l := rows[0].item.layout; !l.has(WeightColumn) {
			if i := slices.IndexFunc(l.keys, countNames); i >= 0 {
				o.notef("%s: each query counts once; --column weight=%s would weigh them", displayName(name), l.names[i])
			}
		}
		queries, err = mergeQueries(rows)
		return err
	})
	return queries, err
}

func mergeQueries(rows []lined[queryRow]) ([]rank.Query, error) {
	var queries []rank.Query
	var lines []int
	places, first := map[string]int{}, rows[0]
	for _, r := range rows {
		for _, role := range []Role{IDColumn, WeightColumn} {
			if r.item.layout.has(role) != first.item.layout.has(role) {
				return nil, atLine(r.line, refuse("Give every query one, or none.", "only one of this line and line %d has the %s column", first.line, role))
			}
		}
		place, seen := places[r.item.ID]
		if !seen {
			places[r.item.ID], queries, lines = len(queries), append(queries, r.item.Query), append(lines, r.line)
			continue
		}
		if r.item.layout.has(IDColumn) {
			return nil, errRepeatedID("query", r.item.ID, lines[place], r.line)
		}
		query := &queries[place]
		if query.Weight += r.item.Weight; math.IsInf(query.Weight, 0) {
			return nil, atLine(r.line, refuse("Scale the weights down.", "the weights of %s overflow", quote(query.ID)))
		}
		for _, split := range r.item.Splits {
			if !slices.Contains(query.Splits, split) {
				query.Splits = append(query.Splits, split)
			}
		}
	}
	return queries, nil
}

func readQuery(r *row) (queryRow, error) {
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
	} else if query.ID = textKey(query.Text); len(query.ID) > MaxID {
		err = refuse("Give the queries ids, or remove the line.", "a query of %d bytes is too long to be its own id", len(query.ID))
	}
	if err == nil && r.has(WeightColumn) {
		query.Weight, err = readWeight(r)
	}
	return queryRow{query, r.layout}, err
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
