package workbench

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/retrieve"
)

const (
	mostWitnessRows = 200
	mostFlipRows    = 100
)

// scenario names a completion that the page can show.
type scenario string

const (
	lowEnd   scenario = "min"
	highEnd  scenario = "max"
	flipping scenario = "flip"
)

type envelopePage struct {
	Mean           report.NumberLine
	Queries        int
	ScoreA, ScoreB float64
	// Open is the mean's envelope on the open pool, if the selection's pool is the fixed one.
	Open *envelope.Envelope
	// Model is the mean's envelope if the model's labels are right, if there are any.
	Model   *envelope.Envelope
	Flip    flipCard
	Witness *witness
	Rows    []queryLine
	Pager   pager
}

type queryLine struct {
	Query rank.Query
	Line  report.NumberLine
}

type flipCard struct {
	envelope.Flip
	// Leader is "A" or "B", or empty when neither leads.
	Leader string
	Rows   []flipRow
	Hidden int
}

type flipRow struct {
	envelope.Label
	QueryTitle, DocTitle string
}

// witness is one query's lists under a completion that exists only on this page.
type witness struct {
	queryLine
	Scenario scenario
	Lists    [2]list
	// Unretrieved counts the relevant documents that the completion supposes outside both lists.
	Unretrieved int
	// FallsShort says that the completion only comes near its end.
	FallsShort     bool
	Previous, Next string
}

func (w *Workbench) envelope(r request) (p envelopePage, err error) {
	envelopes := r.paired.Envelope.Queries()
	p = envelopePage{Queries: len(envelopes), ScoreA: r.paired.A.Mean, ScoreB: r.paired.B.Mean, Model: r.model, Flip: w.flipCard(r.comparison)}
	if r.Pool != envelope.OpenPool {
		open, err := r.openPool()
		if err != nil {
			return p, err
		}
		p.Open = &open
	}
	order := widestFirst(envelopes)
	focus := slices.IndexFunc(order, func(i int) bool { return r.paired.Queries[i].ID == r.FormValue("query") })
	witnessLink := func(end scenario) string {
		return r.Link("envelope", "query", r.paired.Queries[order[max(focus, 0)]].ID, "end", string(end)) + "#witness"
	}
	p.Mean = report.NumberLine{Envelope: r.paired.Envelope.Mean(), MinLink: witnessLink(lowEnd), MaxLink: witnessLink(highEnd)}
	if end := scenario(r.FormValue("end")); end != "" {
		if r.FormValue("query") != "" && focus < 0 {
			return p, badRequestf("there is no query %q among those that count", r.FormValue("query"))
		}
		if p.Witness, err = w.witness(r, order, max(focus, 0), end); err != nil {
			return p, err
		}
	}
	reach := 0.0
	for _, e := range envelopes {
		reach = max(reach, e.Max, -e.Min)
	}
	p.Pager = r.pager("page", "list", len(order))
	for _, i := range onPage(p.Pager, order) {
		p.Rows = append(p.Rows, queryLine{r.paired.Queries[i], report.NumberLine{Envelope: envelopes[i], Reach: reach, Compact: true}})
	}
	return p, nil
}

func widestFirst(envelopes []envelope.Envelope) []int {
	order := make([]int, len(envelopes))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(envelopes[j].Width(), envelopes[i].Width()), i-j) })
	return order
}

func (w *Workbench) flipCard(c *comparison) flipCard {
	card := flipCard{Flip: c.flip()}
	if lead := c.paired.Envelope.Mean().Provisional; envelope.Exceeds(lead, 0) {
		card.Leader = "A"
	} else if envelope.Exceeds(0, lead) {
		card.Leader = "B"
	}
	for _, label := range card.Docs[:min(mostFlipRows, len(card.Docs))] {
		query := c.paired.Queries[placeOf(c.paired.Queries, label.Query)]
		card.Rows = append(card.Rows, flipRow{label, queryTitle(query), w.catalog.caption(label.Doc)})
	}
	card.Hidden = len(card.Docs) - len(card.Rows)
	return card
}

func (w *Workbench) witness(r request, order []int, at int, end scenario) (*witness, error) {
	i := order[at]
	supposed, err := r.completion(i, end)
	if err != nil {
		return nil, err
	}
	pair, e := r.paired.Pairs[i], r.paired.Envelope.Queries()[i]
	view := &witness{queryLine: queryLine{r.paired.Queries[i], report.NumberLine{Envelope: e}}, Scenario: end}
	view.Lists = w.sideBySide(r, view.Query, [2][]retrieve.Hit{unexplained(pair.A), unexplained(pair.B)}, mostWitnessRows)
	completed := maps.Clone(supposed)
	maps.Copy(completed, pair.Judgments)
	r.score(&view.Lists, i, completed)
	if target, isEnd := map[scenario]float64{lowEnd: e.Min, highEnd: e.Max}[end]; isEnd {
		view.FallsShort = envelope.Exceeds(math.Abs(*view.Lists[0].Score-*view.Lists[1].Score-target), 0)
	}
	retrieved := r.paired.Envelope.Unjudged(i)
	for doc, grade := range supposed {
		if _, ok := slices.BinarySearch(retrieved, doc); !ok && grade > 0 {
			view.Unretrieved++
		}
	}
	if at > 0 {
		view.Previous = r.paired.Queries[order[at-1]].ID
	}
	if at+1 < len(order) {
		view.Next = r.paired.Queries[order[at+1]].ID
	}
	return view, w.markJudgments(&view.Lists, pair.Query, pair.Judgments, supposed)
}

// completion returns a scenario's grades for the unjudged documents of query i.
func (c *comparison) completion(i int, end scenario) (rank.Judgments, error) {
	lowest, highest := c.paired.Envelope.Witnesses(i)
	switch end {
	case lowEnd:
		return lowest, nil
	case highEnd:
		return highest, nil
	case flipping:
		grades := rank.Judgments{}
		for _, doc := range c.paired.Envelope.Unjudged(i) {
			grades[doc] = 0
		}
		for _, label := range c.flip().Docs {
			if label.Query == c.paired.Queries[i].ID {
				grades[label.Doc] = label.Grade
			}
		}
		return grades, nil
	}
	return nil, badRequestf("unknown end %q: use min, max or flip", end)
}
