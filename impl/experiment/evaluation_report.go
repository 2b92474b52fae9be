package experiment

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/report"
)

// Report describes the scores.
func (e *Evaluation) Report() *report.Report {
	out := &report.Report{Title: "Mean scores over " + report.Quantity(e.Queries, "query"), Cases: []report.Case{nothingRequired}, Warnings: e.Warnings}
	if e.Weighted {
		out.Title += ", weighted"
	}
	out.Add(e.meanTable())
	e.explain(out)
	if e.x.config.PerQuery {
		out.Add(report.Heading("Per query"), e.QueryTable())
	}
	return out
}

func (e *Evaluation) meanTable() report.Table {
	table := report.Table{Header: e.header("run"), Keys: 1}
	base := slices.IndexFunc(e.Runs, func(run RunScores) bool { return run.Run == e.Baseline })
	if base >= 0 {
		table.Marks = map[report.Cell]report.Mark{}
		table.MarksMean = fmt.Sprintf("%s (paired t-test with Holm's correction, p ≤ %g)", e.Baseline, headlineAlpha)
	}
	for r, run := range e.Runs {
		row := []string{run.Run}
		for m, scores := range e.scores[r] {
			if p, tested := run.P[e.measures[m].String()]; tested && p.Holm <= headlineAlpha {
				mark := report.Worse
				if scores.Mean > e.scores[base][m].Mean {
					mark = report.Better
				}
				table.Marks[report.Cell{Row: r, Column: len(row)}] = mark
			}
			row = appendScore(row, scores.Mean, scores.Judged, e.ranges[r][m])
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (e *Evaluation) header(labels ...string) []string {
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

func (e *Evaluation) explain(out *report.Report) {
	if e.Depth > 0 {
		out.Addf("Hits after rank %d were discarded (-M).", e.Depth)
	}
	if e.JudgedOnly {
		out.Addf("Unjudged hits were removed before scoring (-J); the share judged is from before that.")
	} else if e.someUnjudged() && e.x.labels.Models == nil {
		out.Addf("Where less than 100%% is judged, a score is provisional: unjudged documents count as not relevant.")
	}
	if e.Grades == nil {
		return
	}
	out.Addf("min and max hold whatever their grades: %s.", PoolAndScale(e.Pool, e.Grades, e.x.labels.Stated != nil))
	for m, named := range e.measures {
		if err := envelope.Supports(named); err != nil {
			out.Addf("%s has no bounds.", named)
		} else if slices.ContainsFunc(e.ranges, func(run [][]envelope.Envelope) bool { return !envelope.Mean(run[m]).Exact }) {
			out.Addf("The bounds of %s are not exact: they contain the true ones.", named)
		}
	}
}

func (e *Evaluation) someUnjudged() bool {
	return slices.ContainsFunc(slices.Concat(e.scores...), func(scores evaluate.Scores) bool { return scores.Judged < 1 })
}

// QueryTable has a row for each run and query.
func (e *Evaluation) QueryTable() report.Table {
	table := report.Table{Header: e.header("run", "query"), Keys: 2}
	for r, run := range e.Runs {
		for q, query := range e.queries {
			row := []string{run.Run, query.ID}
			for m, scores := range e.scores[r] {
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

// WriteTREC writes trec_eval's layout. Several runs follow each other, each under a runid line.
func (e *Evaluation) WriteTREC(w io.Writer) error {
	level, measures := cmp.Or(e.x.config.Level, 1), slices.Clone(e.measures)
	measure.SortAsTREC(measures, level)
	var order []int
	for q := 0; e.x.config.PerQuery && q < len(e.queries); q++ {
		order = append(order, q)
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(e.queries[a].ID, e.queries[b].ID) })
	names, places := make([]string, len(measures)), make([]int, len(measures))
	for i, m := range measures {
		names[i], places[i] = fmt.Sprintf("%-22s", m.TRECName(level)), slices.Index(e.measures, m)
	}
	var out strings.Builder
	writeLine := func(name, query, value string) {
		out.WriteString(name + "\t" + report.Printable(query) + "\t" + value + "\n")
	}
	for r, run := range e.Runs {
		if len(e.Runs) > 1 {
			writeLine(fmt.Sprintf("%-22s", "runid"), "all", report.Printable(run.Run))
		}
		for _, q := range order {
			for i, m := range places {
				writeLine(names[i], e.queries[q].ID, report.Score(e.scores[r][m].PerQuery[q]))
			}
		}
		for i, m := range places {
			writeLine(names[i], "all", report.Score(e.scores[r][m].Mean))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
