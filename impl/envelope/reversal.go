package envelope

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Reversal returns the fewest model labels that, by being wrong, would let some completion undo the
// pass or the failure which the labels give. The pairs hold people's judgments, which override labels
// and are never wrong. The result is often a proven range; it is 0 when the labels decide nothing.
// Its Docs have the grades that would undo the outcome.
func Reversal(options Options, pairs []Pair, labels rank.Qrels, goal Goal) (Flip, error) {
	merged := slices.Clone(pairs)
	for i, pair := range pairs {
		merged[i].Judgments = rank.Judgments{}
		maps.Copy(merged[i].Judgments, labels[pair.Query])
		maps.Copy(merged[i].Judgments, pair.Judgments)
	}
	c, err := Compare(options, merged)
	if err != nil {
		return Flip{}, err
	}
	of, need := c.toUndo(goal)
	if need <= 0 {
		return Flip{Possible: true}, nil
	}
	queries, err := c.newRelabellings(pairs, of)
	if err != nil {
		return Flip{}, err
	}
	curves := c.newCurves()
	flip, shares := meetNeed(curves, need, false, func(i, reach int, s *scratch) { queries[i].extend(&curves[i], reach, s) })
	for i := range curves {
		need -= curves[i].last.bound
	}
	if need > 0 && shares == nil {
		return Flip{}, nil
	}
	for i, share := range shares {
		flip.Docs = append(flip.Docs, queries[i].changes[:share]...)
	}
	slices.SortFunc(flip.Docs, Label.compare)
	return flip, nil
}

// toUndo returns the side that an outcome goes against, and how much its leads must gain in all.
func (c *Comparison) toUndo(goal Goal) (of side, need float64) {
	mean, n := c.Mean(), float64(len(c.pools))
	if goal.Meets(mean.Min) {
		return sideB, (leastLead(-goal.Threshold, !goal.Strict) + mean.Min) * n
	}
	return sideA, (leastLead(goal.Threshold, goal.Strict) - mean.Max) * n
}

// relabelling is the search for the wrong labels that would raise one side's lead most in one query.
type relabelling struct {
	m     *model
	query string
	of    side
	// start has every label as it is given, and now has the changes.
	start, now *pool
	// labels starts with the one whose change promises most. rest are those not changed yet.
	labels, rest []labelledDoc
	changes      []Label
	// lead is the greatest with no label wrong, and limit is not beaten however many are.
	lead, limit float64
}

// labelledDoc is a document whose grade is a model's. An unretrieved one has no ranks.
type labelledDoc struct {
	id    string
	ranks [2]int32
	level level
	// effect is the most that another grade adds to the side's lead in gain times worth.
	effect float64
}

func (c *Comparison) newRelabellings(people []Pair, of side) ([]relabelling, error) {
	fixed, err := Compare(c.model.Options, people)
	if err != nil {
		return nil, err
	}
	open, err := fixed.WithPool(OpenPool)
	if err != nil {
		return nil, err
	}
	lead := func(e Envelope) float64 { return max(of.signed(e.Min), of.signed(e.Max)) }
	queries := make([]relabelling, len(people))
	for i, pair := range c.pairs {
		r := &queries[i]
		*r = relabelling{m: c.model, query: pair.Query, of: of, start: &c.pools[i], now: &c.pools[i], lead: lead(c.envelopes[i]), limit: lead(fixed.envelopes[i])}
		labels := maps.Clone(pair.Judgments)
		maps.DeleteFunc(labels, func(doc string, _ float64) bool { _, judged := people[i].Judgments[doc]; return judged })
		for _, u := range fixed.pools[i].open {
			r.add(pair.id(u), u.ranks, labels)
		}
		if len(labels) > 0 && HasIdeal(c.model.Measure) {
			r.limit = lead(open.envelopes[i])
			for doc := range labels {
				r.add(doc, [2]int32{}, labels)
			}
		}
		slices.SortFunc(r.labels, func(x, y labelledDoc) int { return cmp.Or(cmp.Compare(y.effect, x.effect), cmp.Compare(x.id, y.id)) })
		r.rest = slices.Clone(r.labels)
	}
	return queries, nil
}

// add moves a document from labels to r.labels, if it is there.
func (r *relabelling) add(doc string, ranks [2]int32, labels rank.Judgments) {
	m, lv := r.m, r.m.levelOf(doc, labels)
	if lv == unjudged {
		return
	}
	delete(labels, doc)
	swing := m.worth(ranks[r.of]) - m.worth(ranks[r.of.other()])
	r.labels = append(r.labels, labelledDoc{id: doc, ranks: ranks, level: lv, effect: max(swing*(m.gains[m.top()]-m.gains[lv]), -swing*m.gains[lv])})
}

// extend gives a curve its steps up to reach wrong labels.
func (r *relabelling) extend(c *curve, reach int, s *scratch) {
	if c.steps == nil {
		c.size, c.last.bound, c.steps = len(r.labels)+1, c.weight*max(0, r.limit-r.lead), []step{}
	}
	if !c.unfinished() {
		return
	}
	bounds := r.m.solver.relabelled(r, min(reach, len(r.labels)))
	s.work += len(bounds) * (len(r.labels) + len(r.m.gains))
	for _, bound := range bounds[len(c.steps):] {
		gain := c.weight * (r.changeOne(s) - r.lead)
		c.steps = append(c.steps, step{point{cost: len(r.changes), gain: gain}, max(gain, c.weight*(r.m.outer(extreme{bound: bound})-r.lead))})
	}
	if len(r.rest) == 0 {
		c.last.bound = min(c.last.bound, c.steps[len(c.steps)-1].bound)
	}
}

// labelsTried is how many of the most promising labels each step of the greedy search tries.
const labelsTried = 8

// changeOne changes the label that raises the lead most, and returns the lead.
func (r *relabelling) changeOne(s *scratch) float64 {
	best, bestLevel, lead := -1, level(0), 0.0
	s.whatIf.open = append(s.whatIf.open[:0], r.now.open...)
	for i, d := range r.rest[:min(labelsTried, len(r.rest))] {
		for _, lv := range [...]level{0, r.m.top()} {
			if lv == d.level {
				continue
			}
			s.work += 32 + len(r.now.levels[sideA]) + len(r.now.levels[sideB]) + len(r.m.gains)
			trial := r.m.end(r.m.regraded(r.now, d.ranks, d.level, lv, &s.whatIf), r.of, noLimit, s).attained
			if best < 0 || Exceeds(trial, lead) {
				best, bestLevel, lead = i, lv, trial
			}
		}
	}
	d := r.rest[best]
	r.now = r.m.regraded(r.now, d.ranks, d.level, bestLevel, &pool{open: r.now.open})
	r.changes = append(r.changes, Label{Query: r.query, Doc: d.id, Grade: r.m.grades[bestLevel]})
	r.rest = slices.Delete(r.rest, best, best+1)
	return lead
}
