package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/significance"
)

// shownPairs is the most pairs that a report lists unasked. Past it, only neighbours are.
const shownPairs = 28

type leaderboardResult struct {
	contestTerms
	significance.Randomisation
	LeftOut []string         `json:"unjudged_queries,omitempty"`
	Runs    []standingResult `json:"runs"`
	Pairs   []matchResult    `json:"pairs"`

	board *evaluate.Leaderboard
}

type standingResult struct {
	Place int `json:"place"`
	contestant
}

type matchResult struct {
	A string `json:"a"`
	B string `json:"b"`
	provenRange
	flipNumber
	OpenVerdict   envelope.Verdict `json:"open_pool_verdict,omitzero"`
	TTest         evaluate.PValue  `json:"t_test"`
	Randomisation evaluate.PValue  `json:"randomisation"`
}

func (f *compareFlags) rankAll(cmd *cobra.Command, c *contest) error {
	if len(c.set.queries) == 0 {
		return errNoJudgedQueries
	}
	pairs := len(c.runs) * (len(c.runs) - 1) / 2
	everyPair := f.perQuery || f.format == report.JSON || pairs <= shownPairs
	options := evaluate.LeaderboardOptions{
		Options: c.options, Test: f.gate.Test, NeighbourFlips: !everyPair, Advance: startProgress(cmd, "comparing", pairs),
	}
	board, err := evaluate.NewLeaderboard(options, c.runs, c.set.qrels, rank.QueryIDs(c.set.queries))
	if err != nil {
		return err
	}
	result := &leaderboardResult{contestTerms: c.terms(), Randomisation: f.gate.Test, LeftOut: c.strays, board: board}
	var scores []evaluate.Scores
	for i, standing := range board.Standings {
		result.Runs = append(result.Runs, standingResult{i + 1, c.contestant(standing.Run, standing.Scores)})
		scores = append(scores, standing.Scores)
	}
	for _, m := range board.Matches {
		if everyPair || m.Neighbours() {
			result.Pairs = append(result.Pairs, matchResult{
				result.Runs[m.A].Run, result.Runs[m.B].Run, newProvenRange(m.Envelope), newFlipNumber(*m.Flip), m.OpenVerdict, m.TTest, m.Randomisation,
			})
		}
	}
	c.note(cmd, board.Runs(), scores...)
	return printResult(cmd, f.format, result, result.report)
}

func (r *leaderboardResult) report() *report.Report {
	pairs := len(r.board.Matches)
	everyPair := len(r.Pairs) == pairs
	out := &report.Report{Title: "Leaderboard of " + report.Quantity(len(r.Runs), "run"), Cases: []report.Case{nothingRequired}}
	table := report.Table{Header: []string{"place", "run", r.Measure, "judged", "proven wins", "over places"}}
	for i, run := range r.Runs {
		beats := r.board.Standings[i].Beats
		table.Rows = append(table.Rows, []string{
			strconv.Itoa(run.Place), run.Run, report.Score(run.Mean), report.Share(run.Judged), strconv.Itoa(len(beats)), placesText(beats, everyPair),
		})
	}
	out.Add(r.paragraph(), table, r.tally())
	heading := "Pairs"
	if !everyPair {
		heading = "Neighbouring pairs (-q lists all)"
	}
	out.Add(report.Heading(heading), r.pairTable())
	out.Addf("Each pair has its own pool. The p-values have Holm's correction for %d pairs, and are about the sample of queries, not the missing judgments.", pairs)
	if r.Floor()*float64(pairs) > 0.05 {
		out.Addf("With %d trials, so many pairs keep every corrected randomisation p above 0.05: raise --trials.", r.Trials)
	}
	return out
}

func (r *leaderboardResult) tally() report.Paragraph {
	count, open := map[envelope.Verdict]int{}, 0
	for _, m := range r.board.Matches {
		if count[m.Envelope.Verdict()]++; m.OpenVerdict == envelope.AWins {
			open++
		}
	}
	text := fmt.Sprintf("Of %d orderings: %d proven, %d tied, %d unresolved.", len(r.board.Matches), count[envelope.AWins], count[envelope.Tied], count[envelope.Unresolved])
	if r.showsOpenPool() {
		text += fmt.Sprintf(" Proven on the open pool too: %d.", open)
	}
	return report.Paragraph(text)
}

func (r *leaderboardResult) showsOpenPool() bool {
	return r.Pool != envelope.OpenPool && r.Pairs[0].OpenVerdict != ""
}

func (r *leaderboardResult) pairTable() report.Table {
	table := report.Table{Header: slices.Concat([]string{"A", "B"}, rangeHeader, []string{"flip", "t-test", "randomisation"})}
	if r.showsOpenPool() {
		table.Header = append(table.Header, "open pool")
	}
	for _, pair := range r.Pairs {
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
