package identify

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/leastsquares"
	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
)

// Fused is a fused answer, with where its hits stood in the lists that went into it.
type Fused struct {
	Query string
	Hits  []rank.Hit
	// Places is parallel to Hits: see [agree.Ballots]. It is nil for a hit that no list holds.
	Places [][]agree.Place
}

// fusionFit holds the scores of documents that tie in no list, whose ranks are therefore known.
type fusionFit struct {
	*evidence
	places [][]agree.Place
	lists  int
}

const (
	fusionSample = 1000
	maxK         = 1e6
)

// Fusion fits reciprocal rank fusion to fused answers: k, each list's weight, and how deep the lists count.
// A factor on the scores is a factor on every weight, and ranks from 0 are a k that is lower by 1.
func Fusion(answers []Fused, precision agree.Precision) Result {
	answers = evenly(answers, mostQueries)
	fit := newFusionFit(answers, precision)
	if !fit.suffices() {
		return Result{Outcome: Inconclusive, Examined: len(fit.printed)}
	}
	rrf, fits := fit.closest()
	m := fit.model(&rrf)
	if !fits {
		m.approach()
	}
	lists := make([]agree.List, len(answers))
	for i, a := range answers {
		lists[i] = agree.List{Query: a.Query, Hits: evenly(a.Hits, mostHits)}
		for j, places := range evenly(a.Places, mostHits) {
			lists[i].Want = append(lists[i].Want, rrf.Score(lists[i].Hits[j].ID, places))
		}
	}
	result := noFit(describeFusion(rrf), lists, precision)
	// Ranks from 0 must be told from ranks from 1, and that needs k to within a half.
	if result.Outcome != NoFit && m.spread()[0] < 0.5 {
		formula := describeFusion(rrf)
		result.Outcome, result.Identified = Found, &formula
	}
	return result
}

func newFusionFit(answers []Fused, precision agree.Precision) *fusionFit {
	fit := &fusionFit{}
	var printed []float64
	tied := func(p agree.Place) bool { return p.First != p.Last }
	for _, a := range answers {
		hits := evenly(a.Hits, mostHits)
		for i, places := range evenly(a.Places, mostHits) {
			if places != nil && finite(hits[i].Score) && !slices.ContainsFunc(places, tied) {
				printed, fit.places, fit.lists = append(printed, hits[i].Score), append(fit.places, places), len(places)
			}
		}
	}
	fit.evidence, fit.places = newEvidence(evenly(printed, fusionSample), precision), evenly(fit.places, fusionSample)
	return fit
}

func (f *fusionFit) model(rrf *agree.Fusion) *model {
	m := &model{evidence: f.evidence, knobs: leastsquares.Knobs{{Name: "k", Value: &rrf.K, High: maxK}}}
	for i := range rrf.Weights {
		m.knobs = append(m.knobs, leastsquares.Knob{Name: "weights", Value: &rrf.Weights[i], High: math.Inf(1), Scales: true})
	}
	m.expect = func(buf []agree.Score) []agree.Score {
		for _, places := range f.places {
			buf = append(buf, rrf.Score("", places))
		}
		return buf
	}
	return m
}

// closest fits whole lists and, unless that explains the scores, lists that are cut. It tries depths
// on a widening ladder, and then moves the best one to wherever its k and weights fit best.
func (f *fusionFit) closest() (best agree.Fusion, fits bool) {
	best, lowest := f.atDepth(0)
	if f.model(&best).settle() {
		return best, true
	}
	depths := f.depths()
	try := func(depth int) {
		if rrf, cost := f.atDepth(depth); cost < lowest {
			best, lowest = rrf, cost
		}
	}
	for i := 0; i < len(depths); i += 1 + i {
		try(depths[i])
	}
	for tried := -1; tried != best.Depths[0]; {
		tried = best.Depths[0]
		try(f.bestDepth(best, depths))
	}
	return best, f.model(&best).settle()
}

// depths returns the ranks after which a cut would change a score, yet leave every hit a vote.
func (f *fusionFit) depths() []int {
	var cuts []int
	least := 0
	for _, places := range f.places {
		highest := math.MaxInt
		for _, place := range places {
			if place.Rank > 0 {
				cuts, highest = append(cuts, place.Rank-1), min(highest, place.Rank)
			}
		}
		least = max(least, highest)
	}
	slices.Sort(cuts)
	return slices.DeleteFunc(slices.Compact(cuts), func(cut int) bool { return cut < least })
}

func (f *fusionFit) atDepth(depth int) (agree.Fusion, float64) {
	rrf := agree.Fusion{
		RRF:    fusion.RRF{K: fusion.DefaultK, Weights: slices.Repeat([]float64{1}, f.lists)},
		Depths: slices.Repeat([]int{depth}, f.lists),
	}
	m := f.model(&rrf)
	scale := math.Abs(m.scale())
	for i := range rrf.Weights {
		rrf.Weights[i] = scale
	}
	cost := m.descend(m.relative)
	return rrf, cost
}

func (f *fusionFit) bestDepth(rrf agree.Fusion, depths []int) int {
	m := f.model(&rrf)
	best, lowest := 0, math.Inf(1)
	for _, depth := range depths {
		rrf.Depths = slices.Repeat([]int{depth}, f.lists)
		if cost := m.cost(m.relative); cost < lowest {
			best, lowest = depth, cost
		}
	}
	return best
}

func describeFusion(rrf agree.Fusion) Formula {
	params := dialect.Params{dialect.Param("k", rrf.K), dialect.Param("weights", rrf.Weights...)}
	if depth := rrf.Depths[0]; depth > 0 {
		params = append(params, dialect.Param("depth", float64(depth)))
	}
	return Formula{Contract: "rrf", Params: params, Factor: 1, Declaration: declaration("rrf", params), Fusion: &rrf, brief: params}
}
