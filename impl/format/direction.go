package format

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// sampledBins bounds the work of telling ranks from scores.
const sampledBins = 200

// numberShape says what one query's numbers, in file order, look like.
type numberShape struct {
	rises, falls bool
	// startsLow is set when the least is 0 or 1, and consecutive when they are whole and skip none.
	startsLow, consecutive, distinct bool
}

func shapeOf(numbers []float64) numberShape {
	shape := numberShape{rises: slices.IsSorted(numbers), falls: slices.IsSortedFunc(numbers, func(a, b float64) int { return cmp.Compare(b, a) })}
	slices.Sort(numbers)
	values := slices.Compact(numbers)
	shape.startsLow, shape.distinct = values[0] == 0 || values[0] == 1, len(values) == len(numbers)
	shape.consecutive = shape.distinct && values[len(values)-1]-values[0] == float64(len(values)-1) && !slices.ContainsFunc(values, func(x float64) bool { return !isWhole(x) })
	return shape
}

func (s numberShape) couldBeRanks() bool {
	return s.rises && (s.startsLow || s.consecutive) || !s.falls && s.startsLow && s.distinct
}

func (s numberShape) looksLikeRanks() bool { return !s.falls && s.startsLow && s.consecutive }

// settleNumbers checks numbers whose role was only assumed, and reports whether they have the other
// one: scores for ranks, or ranks for scores. Where they could be either, the order option decides.
func (r *runReader) settleNumbers(order rank.Order) (swap bool, err error) {
	if r.columns.assumed != RankColumn && (r.columns.assumed != ScoreColumn || r.columns.ranked > 0) {
		return false, nil
	}
	shapes := r.sampleShapes()
	most := func(test func(numberShape) bool) bool {
		return len(shapes) > 0 && 3*len(slices.DeleteFunc(slices.Clone(shapes), test)) <= len(shapes)
	}
	isRank := r.columns.assumed == RankColumn
	switch {
	case isRank && !most(func(s numberShape) bool { return !s.couldBeRanks() }), !isRank && !most(numberShape.looksLikeRanks):
		return false, nil
	case isRank && (order == "" || order == rank.ByRank && !most(func(s numberShape) bool { return s.startsLow })):
		return false, refuse("If they are scores, give --order score. A header row settles it too: query_id doc_id score, or query_id doc_id rank.",
			"column 3 should hold ranks, but its numbers fall down the file or do not start at 1, as scores do")
	case order == "":
		return false, refuse("If they are ranks, give --order rank. If they are scores, give --order score.",
			"each query's scores are 1, 2, 3 and so on, and do not fall down the file, so they may be ranks")
	}
	r.warnings.add(fmt.Sprintf("its numbers could be ranks or scores, and were read as --order %s says", order))
	return isRank != (order == rank.ByRank), nil
}

// sampleShapes leaves out the queries whose numbers are all equal, which say nothing.
func (r *runReader) sampleShapes() (shapes []numberShape) {
	var members [binQueries]queryHits
	for _, b := range r.bins[:min(len(r.bins), sampledBins)] {
		b.unpack(&members)
		for _, q := range members[:len(b.queries)] {
			numbers := make([]float64, len(q.hits))
			for i, at := range q.inLineOrder() {
				if numbers[i] = q.hits[at].Score; r.columns.assumed == RankColumn {
					numbers[i] = float64(q.ranks[at])
				}
			}
			if shape := shapeOf(numbers); !shape.rises || !shape.falls {
				shapes = append(shapes, shape)
			}
		}
	}
	return shapes
}

func (q queryHits) inLineOrder() []int {
	order := make([]int, len(q.lines))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(q.lines[a], q.lines[b]), a-b) })
	return order
}

// swapNumbers reads ranks as scores, or scores as ranks. A hit with a rank alone has minus that as its score.
func (q queryHits) swapNumbers(toRanks bool) {
	for i := range q.hits {
		if q.ranks[i] = 0; toRanks {
			q.ranks[i] = int32(max(min(q.hits[i].Score, math.MaxInt32), math.MinInt32))
		}
		q.hits[i].Score = 0 - q.hits[i].Score
	}
}

// checkDistances refuses a column that is only named like a distance, where the file's order says
// otherwise. An inner-product index in faiss returns similarities under that name.
func checkDistances(run *rank.Run) error {
	for _, query := range run.Queries() {
		if run.Source.Stated[query].Contradicts {
			return refuse("If lower is better, say so with --column distance=NAME. If higher is, give --column score=NAME --order score.",
				"the distances of query %s do not rise down its list", quote(query))
		}
	}
	return nil
}
