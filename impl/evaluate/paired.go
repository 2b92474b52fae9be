package evaluate

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// Paired is a comparison of run A with run B, query by query. Differences are A − B.
type Paired struct {
	Options envelope.Options
	Queries []rank.Query
	// Pairs is parallel to Queries.
	Pairs []envelope.Pair
	// A and B are each run's own provisional scores.
	A, B Scores
	// Envelope holds what the judgments prove of the difference.
	Envelope *envelope.Comparison
}

// Compare compares two runs on the queries. Every one counts: a query with no judgments is wholly
// unjudged, and a query that a run lacks is an empty ranking.
func Compare(o envelope.Options, a, b *rank.Run, qrels rank.Qrels, queries []rank.Query) (*Paired, error) {
	p := &Paired{Options: o, Queries: queries}
	scores, err := scoreOne(o, []*rank.Run{a, b}, qrels, queries)
	if err != nil {
		return nil, err
	}
	p.A, p.B = scores[0], scores[1]
	p.Pairs = envelope.NewPairs(a, b, qrels, queries, o.Measure.Cutoff)
	if p.Envelope, err = envelope.Compare(o, p.Pairs); err != nil {
		return nil, err
	}
	return p, nil
}

// scoreOne is [Score] for the one measure of a comparison.
func scoreOne(o envelope.Options, runs []*rank.Run, qrels rank.Qrels, queries []rank.Query) ([]Scores, error) {
	if !slices.ContainsFunc(o.Scale, func(grade float64) bool { return o.Measure.Gain(grade) > 0 }) {
		return nil, fmt.Errorf("%s counts no grade of the scale %s as relevant, so all runs would tie", o.Measure, o.Scale)
	}
	table, err := Score(Options{Measures: []measure.Measure{o.Measure}}, runs, qrels, queries)
	return slices.Concat(table...), err
}

// Differences returns each query's provisional difference.
func (p *Paired) Differences() []float64 { return Differences(p.A, p.B) }

// Differences returns a − b for each query.
func Differences(a, b Scores) []float64 {
	return floats.SubTo(make([]float64, len(a.PerQuery)), a.PerQuery, b.PerQuery)
}

// OpenPool returns the envelope of the mean that holds under any later judgment, in the pool or not.
func (p *Paired) OpenPool() (envelope.Envelope, error) {
	open, err := p.Envelope.WithPool(envelope.OpenPool)
	if err != nil {
		return envelope.Envelope{}, err
	}
	return open.Mean(), nil
}

// Group is the comparison on some of the queries: a split, an intent family or a single query.
type Group struct {
	Name string
	// Members are places in [Paired.Queries].
	Members []int
	// A and B are the runs' provisional means.
	A, B     float64
	Envelope envelope.Envelope
}

// Splits returns a group for each split that the queries name.
func (p *Paired) Splits() []Group { return p.groupBy(func(q rank.Query) []string { return q.Splits }) }

// Intents returns a group for each intent family that the queries name.
func (p *Paired) Intents() []Group { return p.GroupBy(func(q rank.Query) string { return q.Intent }) }

// GroupBy groups the queries by a name, in order of first appearance. It leaves out those named "".
func (p *Paired) GroupBy(nameOf func(rank.Query) string) []Group {
	return p.groupBy(func(q rank.Query) []string { return []string{nameOf(q)} })
}

func (p *Paired) groupBy(namesOf func(rank.Query) []string) []Group {
	var names []string
	members := map[string][]int{}
	for i, query := range p.Queries {
		for _, name := range namesOf(query) {
			if members[name] == nil && name != "" {
				names = append(names, name)
			}
			members[name] = append(members[name], i)
		}
	}
	groups := make([]Group, len(names))
	for i, name := range names {
		groups[i] = p.Group(name, members[name])
	}
	return groups
}

// Group returns the comparison on the queries at the given places, of which there is at least one.
func (p *Paired) Group(name string, members []int) Group {
	weights := rank.Weights(pick(p.Queries, members))
	return Group{
		Name: name, Members: members,
		A: weightedMean(pick(p.A.PerQuery, members), weights), B: weightedMean(pick(p.B.PerQuery, members), weights),
		Envelope: envelope.Mean(pick(p.Envelope.Queries(), members)),
	}
}

// Record counts the queries on which A provisionally wins, ties and loses.
type Record struct {
	Won  int `json:"won"`
	Tied int `json:"tied"`
	Lost int `json:"lost"`
}

// Record counts each query once, whatever its weight.
func (p *Paired) Record() Record {
	var r Record
	for _, e := range p.Envelope.Queries() {
		switch {
		case envelope.Exceeds(e.Provisional, 0):
			r.Won++
		case envelope.Exceeds(0, e.Provisional):
			r.Lost++
		default:
			r.Tied++
		}
	}
	return r
}

// Regressions returns at most n queries on which A provisionally loses, the largest loss first.
func (p *Paired) Regressions(n int) []Group {
	var losses []Group
	for i, e := range p.Envelope.Queries() {
		if envelope.Exceeds(0, e.Provisional) {
			losses = append(losses, Group{Name: p.Queries[i].ID, Members: []int{i}, A: p.A.PerQuery[i], B: p.B.PerQuery[i], Envelope: e})
		}
	}
	slices.SortFunc(losses, func(a, b Group) int {
		return cmp.Or(cmp.Compare(a.Envelope.Provisional, b.Envelope.Provisional), cmp.Compare(a.Members[0], b.Members[0]))
	})
	return losses[:min(n, len(losses))]
}

func pick[T any](values []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = values[place]
	}
	return picked
}

// Bounds returns the lowest and highest score that a run's unjudged hits allow it: its comparison
// with an empty run.
func Bounds(o envelope.Options, run *rank.Run, qrels rank.Qrels, queries []rank.Query) (*envelope.Comparison, error) {
	return envelope.Compare(o, envelope.NewPairs(run, nil, qrels, queries, o.Measure.Cutoff))
}
