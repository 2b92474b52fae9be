package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/significance"
)

// shownPairs is the most pairs that a leaderboard lists unasked. Past it, only neighbours are.
const shownPairs = 28

// Leaderboard is many runs in order, and the public JSON of 'verify compare' with three or more.
type Leaderboard struct {
	Terms
	significance.Randomisation
	Runs     []Standing `json:"runs"`
	Pairs    []Match    `json:"pairs"`
	Warnings []string   `json:"warnings"`

	board *evaluate.Leaderboard
	// hasIdeal says that the open pool can differ from the fixed one.
	hasIdeal bool
}

// Standing is one run's row.
type Standing struct {
	Place int `json:"place"`
	RunSummary
}

// Match is the comparison of two runs, on their own pool.
type Match struct {
	A string `json:"a"`
	B string `json:"b"`
	Range
	FlipNumber
	OpenVerdict   envelope.Verdict `json:"open_pool_verdict"`
	TTest         evaluate.PValue  `json:"t_test"`
	Randomisation evaluate.PValue  `json:"randomisation"`
}

// Leaderboard compares every pair of two or more runs, on people's grades. Of many pairs it lists
// only neighbours, unless [Config.PerQuery] is set.
func (x *Experiment) Leaderboard() (*Leaderboard, error) {
	options, err := x.options(x.Measure())
	if err = cmp.Or(x.checkOneMeasure(), err); err != nil {
		return nil, err
	}
	if len(x.runs) < 2 || len(x.rules) > 0 {
		return nil, errors.New("a leaderboard takes two or more runs, and no requirement")
	}
	pairs := len(x.runs) * (len(x.runs) - 1) / 2
	everyPair := x.config.PerQuery || pairs <= shownPairs
	ranked := evaluate.LeaderboardOptions{Options: options, Test: x.config.Test, NeighbourFlips: !everyPair}
	if x.config.Progress != nil {
		ranked.Advance = x.config.Progress("comparing", pairs)
	}
	board, err := evaluate.NewLeaderboard(ranked, x.runs, x.labels.People, x.queries)
	if err != nil {
		return nil, err
	}
	l := &Leaderboard{Terms: x.terms(options), Randomisation: x.config.Test, board: board, hasIdeal: envelope.HasIdeal(options.Measure)}
	var scored []evaluate.Scored
	for i, standing := range board.Standings {
		l.Runs = append(l.Runs, Standing{i + 1, x.summary(standing.Run, standing.Scores)})
		scored = append(scored, evaluate.Scored{Run: standing.Run, Scores: []evaluate.Scores{standing.Scores}})
	}
	for _, m := range board.Matches {
		if everyPair || m.Neighbours() {
			l.Pairs = append(l.Pairs, Match{l.Runs[m.A].Run, l.Runs[m.B].Run, newRange(m.Envelope), newFlipNumber(*m.Flip), m.OpenVerdict, m.TTest, m.Randomisation})
		}
	}
	if l.Warnings = x.runWarnings([]measure.Measure{options.Measure}, x.queries, x.labels.People, scored); x.labels.Models != nil {
		l.Warnings = append(l.Warnings, "a leaderboard leaves the model labels out, since it shows what is proven\n'verify eval' scores the runs with them.")
	}
	return l, nil
}

// Report describes the leaderboard.
func (l *Leaderboard) Report() *report.Report {
	pairs := len(l.board.Matches)
	everyPair := len(l.Pairs) == pairs
	out := &report.Report{Title: "Leaderboard of " + report.Quantity(len(l.Runs), "run"), Cases: []report.Case{nothingRequired}, Warnings: l.Warnings}
	table := report.Table{Header: []string{"place", "run", l.Measure, "judged", "proven wins", "over places"}}
	for i, run := range l.Runs {
		beats := l.board.Standings[i].Beats
		table.Rows = append(table.Rows, []string{
			strconv.Itoa(run.Place), run.Run, report.Score(run.Mean), report.Share(run.Judged), strconv.Itoa(len(beats)), placesText(beats, everyPair),
		})
	}
	out.Add(l.paragraph(), table, l.tally())
	heading := "Pairs"
	if !everyPair {
		heading = "Neighbouring pairs (-q lists all)"
	}
	out.Add(report.Heading(heading), l.pairTable())
	out.Addf("Each pair has its own pool. The p-values have Holm's correction for %d pairs, and are about the sample of queries, not the missing judgments.", pairs)
	if l.Floor()*float64(pairs) > 0.05 {
		out.Addf("With %d trials, so many pairs keep every corrected randomisation p above 0.05: raise --trials.", l.Trials)
	}
	return out
}

func (l *Leaderboard) tally() report.Paragraph {
	count, open := map[envelope.Verdict]int{}, 0
	for _, m := range l.board.Matches {
		if count[m.Envelope.Verdict()]++; m.OpenVerdict == envelope.AWins {
			open++
		}
	}
	text := fmt.Sprintf("Of %d orderings: %d proven, %d tied, %d unresolved.", len(l.board.Matches), count[envelope.AWins], count[envelope.Tied], count[envelope.Unresolved])
	if l.showsOpenPool() {
		text += fmt.Sprintf(" Proven on the open pool too: %d.", open)
	}
	return report.Paragraph(text)
}

func (l *Leaderboard) showsOpenPool() bool {
	return l.Pool != envelope.OpenPool && l.hasIdeal
}

func (l *Leaderboard) pairTable() report.Table {
	table := report.Table{Header: slices.Concat([]string{"A", "B"}, rangeHeader, []string{"flip", "t-test", "randomisation"})}
	if l.showsOpenPool() {
		table.Header = append(table.Header, "open pool")
	}
	for _, pair := range l.Pairs {
		row := slices.Concat([]string{pair.A, pair.B}, pair.cells(),
			[]string{pair.flipText(), report.PValue(pair.TTest.Holm), report.PValue(pair.Randomisation.Holm), string(pair.OpenVerdict)})
		table.Rows = append(table.Rows, row[:len(table.Header)])
	}
	return table
}

// placesText writes rising places, counted from 0, as ranges counted from 1: "3, 5-9".
func placesText(places []int, whole bool) string {
	if len(places) == 0 {
		return "none"
	}
	const shownRanges = 6
	var ranges []string
	for len(places) > 0 {
		if !whole && len(ranges) == shownRanges {
			return fmt.Sprintf("%s and %d more", strings.Join(ranges, ", "), len(places))
		}
		last := 0
		for last+1 < len(places) && places[last+1] == places[last]+1 {
			last++
		}
		text := strconv.Itoa(places[0] + 1)
		if last > 0 {
			text += "-" + strconv.Itoa(places[last]+1)
		}
		ranges, places = append(ranges, text), places[last+1:]
	}
	return strings.Join(ranges, ", ")
}
