package workbench

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// shades is the number of steps from no difference to the largest on the map.
const shades = 4

type regressionsPage struct {
	// Columns has a heading for each cell of a row.
	Columns []string
	Chart   report.QueryChart
	Panels  []panel
	// Largest is the difference that has the deepest shade.
	Largest float64
	Pager   pager
}

// panel is one split.
type panel struct {
	Title            string
	Total            heatRow
	Queries, Intents []heatRow
}

type heatRow struct {
	Title string
	Cells []heatCell
}

type heatCell struct {
	envelope.Envelope
	// Shade runs from −shades, where A loses most, to +shades.
	Shade int
	// Link is the duel of a single query.
	Link string
}

// column is one comparison of the map. All have the same queries.
type column struct {
	Selection
	title     string
	envelopes []envelope.Envelope
}

// heatMap makes rows from places among the queries.
type heatMap struct {
	queries []rank.Query
	columns []column
	largest float64
}

func (w *Workbench) regressions(r request) (p regressionsPage, err error) {
	m := heatMap{queries: r.paired.Queries, columns: w.columns(r.Selection)}
	for i, column := range m.columns {
		c, err := w.comparison(column.Selection)
		if err != nil {
			return p, err
		}
		if !slices.Equal(rank.QueryIDs(c.paired.Queries), rank.QueryIDs(m.queries)) {
			return p, badRequestf("the queries changed while this page was made: reload it")
		}
		m.columns[i].envelopes, p.Columns = c.paired.Envelope.Queries(), append(p.Columns, column.title)
		for _, e := range c.paired.Envelope.Queries() {
			m.largest = max(m.largest, math.Abs(e.Provisional))
		}
	}
	asSet, worstFirst := m.columns[0].envelopes, make([]int, len(m.queries))
	for i, query := range m.queries {
		worstFirst[i], p.Chart = i, append(p.Chart, report.QueryChange{Query: excerpt(queryTitle(query)), Difference: asSet[i].Provisional})
	}
	slices.SortStableFunc(worstFirst, func(i, j int) int { return cmp.Compare(asSet[i].Provisional, asSet[j].Provisional) })
	splits, longest := m.group(worstFirst, func(q rank.Query) []string { return q.Splits }), 0
	for _, members := range splits {
		longest = max(longest, len(members))
	}
	p.Largest, p.Pager = m.largest, r.pager("page", "list", longest)
	for _, split := range slices.Sorted(maps.Keys(splits)) {
		if split == r.Split || r.Split == "" {
			p.Panels = append(p.Panels, m.panel(split, splits[split], p.Pager))
		}
	}
	return p, nil
}

// columns returns the rankers as set and, if there are duplicate families, both without and with suppression.
func (w *Workbench) columns(s Selection) []column {
	if !w.catalog.hasFamilies {
		return []column{{Selection: s, title: "A − B"}}
	}
	columns, raw, suppressed := []column{{Selection: s, title: "As set"}}, s, s
	raw.A, _ = s.A.cut(suppressKey)
	raw.B, _ = s.B.cut(suppressKey)
	suppressed.A, suppressed.B = s.A.set(suppressKey, "true"), s.B.set(suppressKey, "true")
	if s.A.suppresses() || s.B.suppresses() {
		columns = append(columns, column{Selection: raw, title: "Raw"})
	}
	if !s.A.suppresses() || !s.B.suppresses() {
		columns = append(columns, column{Selection: suppressed, title: "Suppressed"})
	}
	return columns
}

// group keeps the members' order. A query with no name goes under "".
func (m heatMap) group(members []int, namesOf func(rank.Query) []string) map[string][]int {
	groups := map[string][]int{}
	for _, i := range members {
		names := namesOf(m.queries[i])
		if len(names) == 0 {
			names = []string{""}
		}
		for _, name := range names {
			groups[name] = append(groups[name], i)
		}
	}
	return groups
}

func (m heatMap) panel(split string, members []int, page pager) panel {
	p := panel{Title: splitTitle(cmp.Or(split, "Queries")), Total: m.row("Mean", members)}
	for _, i := range onPage(page, members) {
		row := m.row(queryTitle(m.queries[i]), []int{i})
		for at, column := range m.columns {
			row.Cells[at].Link = column.link("duel", "query", m.queries[i].ID)
		}
		p.Queries = append(p.Queries, row)
	}
	for intent, of := range m.group(members, func(q rank.Query) []string { return []string{q.Intent} }) {
		if intent != "" {
			p.Intents = append(p.Intents, m.row(intent, of))
		}
	}
	slices.SortFunc(p.Intents, func(a, b heatRow) int {
		return cmp.Or(cmp.Compare(a.Cells[0].Provisional, b.Cells[0].Provisional), strings.Compare(a.Title, b.Title))
	})
	p.Intents = onPage(page, p.Intents)
	return p
}

func (m heatMap) row(title string, members []int) heatRow {
	row := heatRow{Title: title}
	for _, column := range m.columns {
		envelopes := make([]envelope.Envelope, len(members))
		for at, i := range members {
			envelopes[at] = column.envelopes[i]
		}
		cell := heatCell{Envelope: envelope.Mean(envelopes)}
		if size := math.Abs(cell.Provisional); envelope.Exceeds(size, 0) {
			cell.Shade = int(math.Copysign(min(shades, math.Ceil(shades*size/m.largest)), cell.Provisional))
		}
		row.Cells = append(row.Cells, cell)
	}
	return row
}
