package workbench

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
)

// shades is the number of steps from no difference to the largest on the map.
const shades = 4

const noIntent = "No intent family"

type regressionsPage struct {
	// Columns has a heading for each cell of a row.
	Columns []string
	Panels  []panel
	// Largest is the difference that has the deepest shade.
	Largest float64
	Pager   pager
}

// panel is one split.
type panel struct {
	Title string
	Total heatRow
	Rows  []heatRow
}

// heatRow is a query, or an intent family followed by its queries.
type heatRow struct {
	Title string
	// Query is empty for a family.
	Query string
	Cells []heatCell
}

type heatCell struct {
	envelope.Envelope
	// Shade runs from −shades, where A loses most, to +shades.
	Shade int
}

func (w *Workbench) regressions(r request) (p regressionsPage, err error) {
	var studies []*study
	for _, selection := range w.columns(r.Selection) {
		s, err := w.study(selection)
		if err != nil {
			return p, err
		}
		studies, p.Columns = append(studies, s), append(p.Columns, selection.families.title())
	}
	p.Panels = panels(studies)
	longest := 0
	for _, panel := range p.Panels {
		longest = max(longest, len(panel.Rows))
		for _, row := range panel.Rows {
			for _, cell := range row.Cells {
				p.Largest = max(p.Largest, math.Abs(cell.Provisional))
			}
		}
	}
	p.Pager = newPager(r, longest)
	for i := range p.Panels {
		panel := &p.Panels[i]
		from, to := p.Pager.bounds(len(panel.Rows))
		panel.Rows = panel.Rows[from:to]
		for _, row := range append([]heatRow{panel.Total}, panel.Rows...) {
			row.shade(p.Largest)
		}
	}
	return p, nil
}

// columns returns the selection behind each column of the map.
func (w *Workbench) columns(s Selection) []Selection {
	if !w.catalog.hasFamilies {
		return []Selection{s}
	}
	columns := []Selection{s, s}
	columns[0].families, columns[1].families = raw, suppressed
	return columns
}

func (p policy) title() string {
	return map[policy]string{asSet: "A − B", raw: "Raw", suppressed: "Suppressed"}[p]
}

func (r heatRow) shade(largest float64) {
	for i, cell := range r.Cells {
		if envelope.Exceeds(math.Abs(cell.Provisional), 0) {
			r.Cells[i].Shade = int(math.Copysign(min(shades, math.Ceil(shades*math.Abs(cell.Provisional)/largest)), cell.Provisional))
		}
	}
}

// panels groups the queries by split. The studies have the same queries, and each fills one column.
func panels(studies []*study) []panel {
	splitOf := func(q rank.Query) string { return splitTitle(cmp.Or(strings.Join(q.Splits, " and "), "Queries")) }
	var panels []panel
	for _, split := range groupRows(studies, splitOf) {
		p := panel{Title: split.Title, Total: split.heatRow}
		families := groupRows(studies, func(q rank.Query) string {
			if splitOf(q) != split.Title {
				return ""
			}
			return cmp.Or(q.Intent, noIntent)
		})
		slices.SortStableFunc(families, func(a, b group) int { return worstFirst(a.heatRow, b.heatRow) })
		for _, family := range families {
			if len(families) > 1 || family.Title != noIntent {
				p.Rows = append(p.Rows, family.heatRow)
			}
			p.Rows = append(p.Rows, queryRows(studies, family.members)...)
		}
		panels = append(panels, p)
	}
	slices.SortFunc(panels, func(a, b panel) int { return cmp.Compare(a.Title, b.Title) })
	return panels
}

type group struct {
	heatRow
	members []int
}

func groupRows(studies []*study, nameOf func(rank.Query) string) []group {
	var groups []group
	for _, s := range studies {
		for i, g := range s.GroupBy(nameOf) {
			if i == len(groups) {
				groups = append(groups, group{heatRow{Title: g.Name}, g.Members})
			}
			groups[i].Cells = append(groups[i].Cells, heatCell{Envelope: g.Envelope})
		}
	}
	return groups
}

func queryRows(studies []*study, members []int) []heatRow {
	rows := make([]heatRow, len(members))
	for at, i := range members {
		query := studies[0].Queries[i]
		rows[at] = heatRow{Title: queryTitle(query), Query: query.ID}
		for _, s := range studies {
			rows[at].Cells = append(rows[at].Cells, heatCell{Envelope: s.Envelope.Queries()[i]})
		}
	}
	slices.SortFunc(rows, worstFirst)
	return rows
}

// worstFirst orders rows by the cell in which A does worst.
func worstFirst(a, b heatRow) int {
	worst := func(r heatRow) float64 { return min(r.Cells[0].Provisional, r.Cells[len(r.Cells)-1].Provisional) }
	return cmp.Or(cmp.Compare(worst(a), worst(b)), strings.Compare(a.Query, b.Query))
}
