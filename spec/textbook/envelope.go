package textbook

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// Duel is one query with two rankings, and the means to try every completion of its judgments.
type Duel struct {
	Measure   measure.Measure
	Scale     []float64
	A, B      []string
	Judgments rank.Judgments
	// Outside names further unjudged documents of the pool, which neither ranker retrieved.
	Outside []string
	// Weight is how often the query counts in a mean; 0 is once.
	Weight float64
}

// Share is duel i's part in the mean: its weight over the sum of all weights.
func Share(duels []Duel, i int) float64 {
	sum := 0.0
	for _, d := range duels {
		sum += cmp.Or(d.Weight, 1)
	}
	return cmp.Or(duels[i].Weight, 1) / sum
}

// Unjudged returns the pool's unjudged documents, sorted.
func (d Duel) Unjudged() []string {
	ids := slices.Clone(d.Outside)
	for _, ranking := range [][]string{d.A, d.B} {
		for i, id := range ranking {
			if d.Measure.Cutoff == 0 || i < d.Measure.Cutoff {
				ids = append(ids, id)
			}
		}
	}
	ids = slices.DeleteFunc(ids, func(id string) bool {
		_, judged := d.Judgments[id]
		return judged
	})
	slices.Sort(ids)
	return slices.Compact(ids)
}

// With returns the duel after some more judgments.
func (d Duel) With(more rank.Judgments) Duel {
	judgments := rank.Judgments{}
	maps.Copy(judgments, d.Judgments)
	maps.Copy(judgments, more)
	d.Judgments = judgments
	return d
}

// Delta is A's score minus B's, with whatever is unjudged counted as irrelevant.
func (d Duel) Delta() float64 {
	return Score(d.Measure, d.A, d.Judgments) - Score(d.Measure, d.B, d.Judgments)
}

// eachCompletion visits all (grades)^(unjudged) completions with their Δ and their number of grades above 0.
func (d Duel) eachCompletion(visit func(delta float64, raised int)) {
	unjudged, completed := d.Unjudged(), d.With(nil)
	var grade func(i, raised int)
	grade = func(i, raised int) {
		if i == len(unjudged) {
			visit(completed.Delta(), raised)
			return
		}
		for _, g := range d.Scale {
			completed.Judgments[unjudged[i]] = g
			if g > 0 {
				grade(i+1, raised+1)
			} else {
				grade(i+1, raised)
			}
		}
	}
	grade(0, 0)
}

// Envelope returns the least and the greatest Δ of any completion.
func (d Duel) Envelope() (least, greatest float64) {
	least, greatest = math.Inf(1), math.Inf(-1)
	d.eachCompletion(func(delta float64, _ int) {
		least, greatest = min(least, delta), max(greatest, delta)
	})
	return least, greatest
}

// Sways reports whether two completions that differ only in one document's grade differ in a score.
func (d Duel) Sways(doc string, score func(Duel) float64) bool {
	for _, other := range d.Unjudged() {
		if other != doc {
			return slices.ContainsFunc(d.Scale, func(grade float64) bool { return d.With(rank.Judgments{other: grade}).Sways(doc, score) })
		}
	}
	return slices.ContainsFunc(d.Scale, func(grade float64) bool {
		return math.Abs(score(d.With(rank.Judgments{doc: grade}))-score(d)) > 1e-12
	})
}

// MeanWidth is the width of the envelope of the mean over the duels.
func MeanWidth(duels []Duel) float64 {
	sum := 0.0
	for i, d := range duels {
		least, greatest := d.Envelope()
		sum += Share(duels, i) * (greatest - least)
	}
	return sum
}

// WidthsAfter returns the mean's width after one document of duel i gets each grade in turn.
func WidthsAfter(duels []Duel, i int, doc string) []float64 {
	var widths []float64
	for _, grade := range duels[i].Scale {
		after := slices.Clone(duels)
		after[i] = duels[i].With(rank.Judgments{doc: grade})
		widths = append(widths, MeanWidth(after))
	}
	return widths
}

// Flip returns the fewest grades above 0 in any joint completion of the duels whose mean Δ is
// erased, or false when there is no such completion.
func Flip(duels []Duel, erased func(mean float64) bool) (fewest int, possible bool) {
	var complete func(i int, sum float64, raised int)
	complete = func(i int, sum float64, raised int) {
		switch {
		case possible && raised >= fewest:
		case i < len(duels):
			duels[i].eachCompletion(func(delta float64, more int) { complete(i+1, sum+Share(duels, i)*delta, raised+more) })
		case erased(sum):
			fewest, possible = raised, true
		}
	}
	complete(0, 0, 0)
	return fewest, possible
}

// Reversal returns the fewest of a model's labels, one set for each duel, that must have other grades
// for some completion's mean Δ to be undone, or false when no number will do. Judgments override labels.
func Reversal(duels []Duel, labels []rank.Judgments, undone func(mean float64) bool) (fewest int, possible bool) {
	var regrade func(i int, least, greatest float64, wrong int)
	regrade = func(i int, least, greatest float64, wrong int) {
		switch {
		case possible && wrong >= fewest:
		case i < len(duels):
			duels[i].eachRelabelling(labels[i], func(d Duel, more int) {
				low, high := d.Envelope()
				regrade(i+1, least+Share(duels, i)*low, greatest+Share(duels, i)*high, wrong+more)
			})
		case undone(least) || undone(greatest):
			fewest, possible = wrong, true
		}
	}
	regrade(0, 0, 0, 0)
	return fewest, possible
}

// eachRelabelling visits every way to grade the labelled documents, with how many labels it makes wrong.
func (d Duel) eachRelabelling(labels rank.Judgments, visit func(d Duel, wrong int)) {
	for doc, label := range labels {
		if _, judged := d.Judgments[doc]; judged {
			continue
		}
		for _, grade := range d.Scale {
			d.With(rank.Judgments{doc: grade}).eachRelabelling(labels, func(d Duel, wrong int) {
				if grade != label {
					wrong++
				}
				visit(d, wrong)
			})
		}
		return
	}
	visit(d, 0)
}
