package audit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
)

// query is what the test knows of one query. Copies share its slices, so none is changed in place.
type query struct {
	id     string
	share  float64
	random rand.PCG
	state  envelope.Query
	// open is parallel to the state's documents.
	open    []openDocument
	askable int
	seen    []observation
}

type openDocument struct {
	features
	worthA, worthB float64
	// askable is false after "cannot tell", and once the grade can no longer change Δ.
	askable bool
}

func newQuery(pair *envelope.Pair, state envelope.Query, g *guesser) query {
	q := query{id: pair.Query, state: state, open: make([]openDocument, state.Unjudged), seen: g.observations(pair)}
	for i := range q.open {
		d := state.Document(i)
		q.open[i] = openDocument{features: g.features(pair.Query, d.ID, d.RankA, d.RankB), worthA: d.WorthA, worthB: d.WorthB, askable: true}
	}
	q.countAskable()
	return q
}

func (q *query) countAskable() {
	q.askable = 0
	for i := range q.open {
		if q.open[i].askable = q.open[i].askable && q.state.Document(i).Matters; q.open[i].askable {
			q.askable++
		}
	}
}

func (q *query) answer(doc int, grade *float64, g *guesser) {
	q.open = slices.Clone(q.open)
	if grade == nil {
		q.open[doc].askable = false
	} else {
		q.seen = append(slices.Clip(q.seen), observation{q.open[doc].features, g.gain(*grade)})
		g.learn(q.seen, len(q.seen)-1)
		q.open, q.state = slices.Delete(q.open, doc, doc+1), q.state.Judge(doc, *grade)
	}
	q.countAskable()
}

// mostTelling returns the document whose grade is likely to take away the most exposure.
func (q *query) mostTelling(interest [2]float64, g *guesser) int {
	lean := (interest[pass] - interest[fail]) / (interest[pass] + interest[fail])
	best, highest := -1, 0.0
	for i, gain := range g.expectedGains(q) {
		d := &q.open[i]
		if !d.askable {
			continue
		}
		// The first term allows for the grade that the exposed end supposes; the last is for the ideal.
		swing, worth := d.worthA-d.worthB, (d.worthA+d.worthB)*(1+0.01*d.features[meanDiscount])
		priority := swing*lean*(gain-0.5) + 0.8*math.Abs(swing) + 0.02*worth
		switch {
		case best < 0 || priority > highest*(1+tolerance):
			best, highest = i, priority
		case priority >= highest*(1-tolerance) && q.state.Document(i).ID < q.state.Document(best).ID:
			best = i
		}
	}
	return best
}
