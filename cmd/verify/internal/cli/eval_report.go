package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// nothingRequired stands in JUnit for a command that checks nothing.
var nothingRequired = report.Case{Status: report.Skip, Name: "gate", Summary: "nothing was required"}

type evalResult struct {
	Queries    int           `json:"queries"`
	Depth      int           `json:"depth,omitzero"`
	JudgedOnly bool          `json:"judged_only,omitzero"`
	Grades     rank.Scale    `json:"grades,omitzero"`
	Pool       envelope.Pool `json:"pool,omitzero"`
	Runs       []evalRun     `json:"runs"`
}

// evalRun's maps are keyed by measure, or by query and then measure.
type evalRun struct {
	Run            string                                  `json:"run"`
	Mean           map[string]float64                      `json:"mean"`
	Judged         map[string]float64                      `json:"judged"`
	Bounds         map[string]envelope.Envelope            `json:"bounds,omitempty"`
	PerQuery       map[string]map[string]float64           `json:"per_query,omitempty"`
	PerQueryBounds map[string]map[string]envelope.Envelope `json:"per_query_bounds,omitempty"`
}

func (e *evaluation) result() evalResult {
	result := evalResult{Queries: len(e.queries), Depth: e.depth, JudgedOnly: e.judgedOnly, Grades: e.scale}
	if e.bounds {
		result.Pool = e.pool
	}
	for r, run := range e.runs {
		out := evalRun{
			Run: run.Name, Mean: map[string]float64{}, Judged: map[string]float64{}, Bounds: map[string]envelope.Envelope{},
			PerQuery: map[string]map[string]float64{}, PerQueryBounds: map[string]map[string]envelope.Envelope{},
		}
		for m, scores := range run.scores {
			name, ranges := e.measures[m].String(), e.ranges[r][m]
			out.Mean[name], out.Judged[name] = scores.Mean, scores.Judged
			if ranges != nil {
				out.Bounds[name] = envelope.Mean(ranges)
			}
			if e.perQuery {
				fileByQuery(out.PerQuery, e.queries, name, scores.PerQuery)
				fileByQuery(out.PerQueryBounds, e.queries, name, ranges)
			}
		}
		result.Runs = append(result.Runs, out)
	}
	return result
}

func fileByQuery[T any](into map[string]map[string]T, queries []string, name string, values []T) {
	for q, value := range values {
		if into[queries[q]] == nil {
			into[queries[q]] = map[string]T{}
		}
		into[queries[q]][name] = value
	}
}

func (e *evaluation) report() *report.Report {
	out := &report.Report{Title: "Mean scores over " + report.Quantity(len(e.queries), "query"), Cases: []report.Case{nothingRequired}}
	means := report.Table{Header: e.header("run")}
	for r, run := range e.runs {
		row := []string{run.Name}
		for m, scores := range run.scores {
			row = appendScore(row, scores.Mean, scores.Judged, e.ranges[r][m])
		}
		means.Rows = append(means.Rows, row)
	}
	out.Add(means)
	e.explain(out)
	if e.perQuery {
		out.Add(report.Heading("Per query"), e.queryTable())
	}
	return out
}

func (e *evaluation) header(labels ...string) []string {
	for m, named := range e.measures {
		if labels = append(labels, named.String(), "judged"); e.ranges[0][m] != nil {
			labels = append(labels, "min", "max")
		}
	}
	return labels
}

func appendScore(row []string, score, judged float64, ranges []envelope.Envelope) []string {
	row = append(row, report.Score(score), report.Share(judged))
	if ranges == nil {
		return row
	}
	bounds := envelope.Mean(ranges)
	return append(row, report.Score(bounds.Min), report.Score(bounds.Max))
}

func (e *evaluation) explain(out *report.Report) {
	if e.depth > 0 {
		out.Addf("Hits after rank %d were discarded (-M).", e.depth)
	}
	if e.judgedOnly {
		out.Addf("Unjudged hits were removed before scoring (-J); the share judged is from before that.")
	} else if e.someUnjudged() {
		out.Addf("Where less than 100%% is judged, a score is provisional: unjudged documents count as not relevant.")
	}
	if !e.bounds {
		return
	}
	out.Addf("min and max hold whatever their grades: %s.", poolAndScale(e.pool, e.scale, e.set.stated != nil))
	for m, named := range e.measures {
		if err := envelope.Supports(named); err != nil {
			out.Addf("%s has no bounds.", named)
		} else if slices.ContainsFunc(e.ranges, func(run [][]envelope.Envelope) bool { return !envelope.Mean(run[m]).Exact }) {
			out.Addf("The bounds of %s are not exact: they contain the true ones.", named)
		}
	}
}

func (e *evaluation) someUnjudged() bool {
	for _, run := range e.runs {
		for _, scores := range run.scores {
			if scores.Judged < 1 {
				return true
			}
		}
	}
	return false
}

func (e *evaluation) queryTable() report.Table {
	table := report.Table{Header: e.header("run", "query")}
	for r, run := range e.runs {
		for q, query := range e.queries {
			row := []string{run.Name, query}
			for m, scores := range run.scores {
				ranges := e.ranges[r][m]
				if ranges != nil {
					ranges = ranges[q : q+1]
				}
				row = appendScore(row, scores.PerQuery[q], scores.JudgedPerQuery[q], ranges)
			}
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

// writeTREC writes trec_eval's layout. Several runs follow each other, each under a runid line.
func (e *evaluation) writeTREC(w io.Writer) error {
	var names []string
	for _, m := range e.measures {
		names = append(names, fmt.Sprintf("%-22s", m.TRECName(e.names.level)))
	}
	var order []int
	for q := 0; e.perQuery && q < len(e.queries); q++ {
		order = append(order, q)
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(e.queries[a], e.queries[b]) })
	var out strings.Builder
	writeLine := func(name, query, value string) {
		out.WriteString(name + "\t" + report.Printable(query) + "\t" + value + "\n")
	}
	for _, run := range e.runs {
		if len(e.runs) > 1 {
			writeLine(fmt.Sprintf("%-22s", "runid"), "all", report.Printable(run.Name))
		}
		for _, q := range order {
			for m, name := range names {
				writeLine(name, e.queries[q], report.Score(run.scores[m].PerQuery[q]))
			}
		}
		for m, name := range names {
			writeLine(name, "all", report.Score(run.scores[m].Mean))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
