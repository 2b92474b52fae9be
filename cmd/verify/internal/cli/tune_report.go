package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/tune"
)

// shownPoints is the most points of the grid that a table lists.
const shownPoints = 10

func tuneReport(r *tuneResult) *report.Report {
	doc := &report.Report{Title: fmt.Sprintf("Tuning %s on %s by %s", r.Ranker, r.Fixture, r.Measure)}
	doc.Add(report.Heading("Choosing on "+r.choosers()), pointsTable(r))
	if len(r.Choice.Settings) == 0 {
		doc.Addf("Frozen choice: the default. No point of the grid beats it.")
	} else {
		doc.Addf("Frozen choice: %s", setFlags(r.Choice.Settings))
	}
	if r.Folds == 0 {
		doc.Add(report.Heading(fmt.Sprintf("Held out: the %d queries of the %s split", r.HeldOut.Queries, r.HeldOutSplit)))
	} else {
		doc.Add(report.Heading(fmt.Sprintf("Held out: each of %d folds, under the choice of the other %d", r.Folds, r.Folds-1)), foldsTable(r))
	}
	addHeldOut(doc, r)
	return doc
}

func (r *tuneResult) choosers() string {
	if r.Folds > 0 {
		return fmt.Sprintf("all %d queries", r.Queries)
	}
	return fmt.Sprintf("the %d queries of the %s split", r.Queries, r.DevSplit)
}

func setFlags(pairs []string) string {
	var words []string
	for _, pair := range pairs {
		words = append(words, "--set", pair)
	}
	return shellescape.QuoteCommand(words)
}

func pointName(settings []string) string { return cmp.Or(strings.Join(settings, " "), "default") }

func pointsTable(r *tuneResult) report.Table {
	points, header := slices.Clone(r.Points), "Settings"
	if len(points) > shownPoints {
		slices.SortStableFunc(points, func(a, b tune.Point) int { return cmp.Compare(b.Score, a.Score) })
		points, header = points[:shownPoints], fmt.Sprintf("Best %d of %d settings", shownPoints, len(points))
	}
	table := report.Table{Header: []string{header, r.Measure}}
	for _, point := range append(points, r.Default) {
		table.Rows = append(table.Rows, []string{pointName(point.Settings), report.Score(point.Score)})
	}
	return table
}

func foldsTable(r *tuneResult) report.Table {
	table := report.Table{Header: []string{"Fold", "Queries", "Choice"}}
	for i, round := range r.Rounds {
		table.Rows = append(table.Rows, []string{strconv.Itoa(i + 1), strconv.Itoa(len(round.HeldOut)), pointName(round.Settings)})
	}
	return table
}

func addHeldOut(doc *report.Report, r *tuneResult) {
	h := r.HeldOut
	doc.Add(report.Table{
		Header: []string{"A: choice", "B: default", "Provisional difference", "Min", "Max", "Unjudged"},
		Rows:   [][]string{{report.Score(h.Choice), report.Score(h.Default), report.Difference(h.Provisional), report.Difference(h.Min), report.Difference(h.Max), strconv.Itoa(h.Unjudged)}},
	}, report.NumberLine{Envelope: h.Envelope})
	verdict := tuneVerdict(h.Verdict)
	doc.Addf("Verdict: %s", verdict.Summary)
	doc.Cases = []report.Case{verdict}
	facts := report.List{fmt.Sprintf("Min and Max bound the difference over the fixed pool, on grades %s.", r.Grades)}
	if r.GradesInferred {
		facts = append(facts, "The grades are inferred from the judgments; --grades states them.")
	}
	if !h.Exact {
		facts = append(facts, "Min and Max contain the envelope, and may be wider than it.")
	}
	if h.Verdict != envelope.Unresolved {
		facts = append(facts, fmt.Sprintf("On the open pool, which allows for documents that neither retrieved, the verdict is %s.", h.OpenVerdict))
	}
	if h.Interval != nil {
		facts = append(facts, fmt.Sprintf("For other queries like these, the 95%% confidence interval of the provisional difference is %s to %s.",
			report.Difference(h.Interval.Low), report.Difference(h.Interval.High)))
	}
	doc.Add(facts)
}

func tuneVerdict(verdict envelope.Verdict) report.Case {
	c := report.Case{Name: "the choice is no worse than the default on the held-out queries", Status: report.Pass}
	switch verdict {
	case envelope.AWins:
		c.Summary = "the choice beats the default, whatever the unjudged documents turn out to be."
	case envelope.Tied:
		c.Summary = "the choice ties with the default, whatever the unjudged documents turn out to be."
	case envelope.BWins:
		c.Status, c.Summary = report.Fail, "the default beats the choice, whatever the unjudged documents turn out to be."
	default:
		c.Status, c.Summary = report.Undecided, "it depends on the unjudged documents."
	}
	c.Summary = string(verdict) + ": " + c.Summary
	return c
}
