package locate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// fuser holds a fusion against reciprocal rank fusion. Lists that are all alike show the vote, since
// no document is absent. Lists that share nothing show what absence earns.
type fuser struct {
	prober
	subject  protocol.Fuser
	declared agree.Fusion
	lists    int
	// length keeps a list within every declared depth.
	length int
}

// Fusion returns the parts of a fusion that differ from the declared one.
func Fusion(ctx context.Context, subject protocol.Fuser, declared agree.Fusion, options Options) ([]Difference, error) {
	f := &fuser{prober: prober{Options: options, ctx: ctx}, subject: subject, declared: declared, length: 30}
	f.lists = max(len(declared.Weights), len(declared.Depths), 1)
	if options.AnyLists {
		f.lists = 3
		f.declared.Weights = slices.Repeat(declared.Weights[:min(1, len(declared.Weights))], f.lists)
		f.declared.Depths = slices.Repeat(declared.Depths[:min(1, len(declared.Depths))], f.lists)
	}
	for _, depth := range declared.Depths {
		if depth > 0 {
			f.length = min(f.length, depth)
		}
	}
	alike, apart := f.fuse(f.alike(f.length)), f.fuse(f.apart(f.length, f.length))
	if alike == nil || apart == nil || f.lists > 1 && apart.onlyPlaces() {
		return f.result()
	}
	if f.lists > 1 && !f.dropsAbsent(alike, apart) {
		if tops, scaled := f.varyOthers(apart); !scaled {
			f.locateCombine(alike, apart)
			f.locateAbsent(tops, alike, apart)
		}
	}
	f.locateVote(apart)
	if top := (series{alike.at(0, 1)}); len(f.found) == 0 && !top.agreesAt(1) && (f.SameScores || top.factor() <= 0) {
		f.report(Factor, says("every score is %s times the expected one", number(top.factor())), top.absolute("rank in every list", "score"))
	}
	return f.result()
}

// fused is the measured and the declared score of each document.
type fused map[string]point

// member is the id of the document at a rank of a list.
func member(list, rank int) string { return fmt.Sprintf("%c%d", 'a'+list%26, rank+list/26*10_000) }

func (f fused) at(list, rank int) point { return f[member(list, rank)].labelled("%d", rank) }

// drop is how much less the document at a rank scores than the first.
func (f fused) drop(list, rank int) point { return f.at(list, 1).plus(-1, f.at(list, rank)) }

func (f fused) byRank(ranks ...int) (s series) {
	for _, rank := range ranks {
		s = append(s, f.at(0, rank))
	}
	return s
}

// onlyPlaces reports scores that count down in even steps, as an adapter makes up for a fusion that gives none.
func (f fused) onlyPlaces() bool {
	var scores []float64
	for _, p := range f {
		scores = append(scores, p.got)
	}
	slices.Sort(scores)
	for i := 1; i < len(scores); i++ {
		if step := scores[i] - scores[i-1]; step == 0 || !near(step, scores[1]-scores[0], 1e-9) {
			return false
		}
	}
	return true
}

func upTo(n int) (ranks []int) {
	for rank := range n {
		ranks = append(ranks, rank+1)
	}
	return ranks
}

func members(list, length int) []string {
	ids := make([]string, length)
	for i := range ids {
		ids[i] = member(list, i+1)
	}
	return ids
}

func (f *fuser) alike(length int) [][]string {
	return slices.Repeat([][]string{members(0, length)}, f.lists)
}

func (f *fuser) apart(first, others int) [][]string {
	lists := [][]string{members(0, first)}
	for list := 1; list < f.lists; list++ {
		lists = append(lists, members(list, others))
	}
	return lists
}

// fuse returns nil if the lists are refused. A document that is not listed scores 0.
func (f *fuser) fuse(lists [][]string) fused {
	var hits []rank.Hit
	if !f.served(func() (err error) { hits, err = f.subject.Fuse(f.ctx, lists); return err }) {
		return nil
	}
	got, all := scoresOf(hits), fused{}
	for list, ids := range lists {
		voted := map[string]bool{}
		for i, id := range ids {
			if !voted[id] {
				voted[id], all[id] = true, f.point(id, got[id], all[id].want+f.declared.Vote(list, i+1))
			}
		}
	}
	return all
}

func (f *fuser) dropsAbsent(alike, apart fused) bool {
	rows := series{alike.at(0, 1).labelled("every list"), apart.at(0, 1).labelled("one list")}
	for _, p := range apart {
		if p.got != 0 || rows.blank() {
			return false
		}
	}
	f.report(Absent, says("a document that some list lacks scores nothing"), rows.absolute("first in", "score"))
	return true
}

// locateCombine moves a document down one list at a time. In a sum, it loses what a document of that list alone does.
func (f *fuser) locateCombine(alike, apart fused) {
	var rows series
	var total point
	for list := range f.lists {
		lists := f.alike(f.length)
		lists[list] = slices.Clone(lists[list])
		slices.Reverse(lists[list])
		moved := f.fuse(lists)
		if moved == nil {
			return
		}
		loss := alike.at(0, 1).plus(-1, moved.at(0, 1))
		rows, total = append(rows, loss.beside(apart.drop(list, f.length)).labelled("list %d", list+1)), total.plus(1, loss)
	}
	rows = append(rows, alike.drop(0, f.length).beside(total).labelled("every list"))
	if !rows.exact() {
		quantity := fmt.Sprintf("what a document that is first everywhere loses at rank %d, and what it would in a sum", f.length)
		f.report(Combine, f.explainCombine(alike, apart), rows.absolute("moved down in", quantity))
		return
	}
	if !f.AnyLists {
		return
	}
	var counts series
	for n := 1; n <= f.lists; n++ {
		if all := f.fuse(f.alike(f.length)[:n]); all != nil {
			counts = append(counts, all.at(0, 1).labelled("%d", n))
		}
	}
	if !counts.agrees() {
		e := says("the votes do not add up as more lists are fused")
		if counts.flat() {
			e = says("the sum is divided by the number of lists, which changes no order")
		}
		f.report(Combine, e, counts.relative("lists", "score of a document that is first in each"))
	}
}

func (f *fuser) explainCombine(alike, apart fused) explanation {
	const remedy = "Add up the lists' votes."
	lists := f.alike(f.length)
	lists[0] = slices.Clone(lists[0])
	slices.Reverse(lists[0])
	crossed := f.fuse(lists)
	if crossed == nil || f.length < 3 {
		return says("is not the sum of the lists' votes")
	}
	// The votes are the subject's own, for documents of one list alone.
	for _, model := range []struct {
		explanation
		of func(votes []float64) float64
	}{
		{says("takes the best vote, not the sum").named("best-vote-only", remedy), slices.Max[[]float64]},
		{says("takes the worst vote, not the sum"), slices.Min[[]float64]},
		{says("keeps only the last list's vote").named("vote-overwritten", remedy), func(v []float64) float64 { return v[len(v)-1] }},
		{says("keeps only the first list's vote").named("vote-overwritten", remedy), func(v []float64) float64 { return v[0] }},
		{says("takes the mean over the lists that hold the document"), func(v []float64) float64 { return floats.Sum(v) / float64(len(v)) }},
		{says("multiplies the sum by the number of lists that hold the document"), func(v []float64) float64 { return floats.Sum(v) * float64(len(v)) }},
	} {
		if !slices.ContainsFunc(upTo(f.length), func(rank int) bool {
			votes := []float64{apart.at(0, f.length+1-rank).got}
			for list := 1; list < f.lists; list++ {
				votes = append(votes, apart.at(list, rank).got)
			}
			p := crossed.at(0, rank)
			return math.Abs(p.got-model.of(votes)) > p.radius*float64(1+f.lists*f.lists)
		}) {
			return model.explanation
		}
	}
	if f.same(best(alike), best(apart)) && f.same(best(alike), best(crossed)) {
		return says("rescales the scores so that the best is %s", number(best(alike)))
	}
	return says("is not the sum of the lists' votes")
}

func best(all fused) (score float64) {
	for _, p := range all {
		score = max(score, p.got)
	}
	return score
}

// varyOthers returns the score of the first list's best document as the other lists shorten. Credit for
// absence would move no gap within the first list, so if that moves, the scores are scaled.
func (f *fuser) varyOthers(apart fused) (tops series, scaled bool) {
	tops, drops := series{apart.at(0, 1).labelled("%d", f.length)}, series{apart.drop(0, f.length)}
	for _, length := range []int{min(3, f.length), 0} {
		if other := f.fuse(f.apart(f.length, length)); other != nil {
			tops, drops = append(tops, other.at(0, 1).labelled("%d", length)), append(drops, other.drop(0, f.length))
		}
	}
	if !drops.flat() {
		f.report(Combine, says("scales the scores by an amount that depends on the lists' lengths"), topsTable(tops))
	}
	return tops, !drops.flat()
}

func topsTable(tops series) Table {
	return tops.absolute("length of the other lists", "score of a document that is first in one list")
}

func (f *fuser) locateAbsent(tops series, alike, apart fused) {
	const remedy = "Give an absent document nothing, not the rank after the last."
	if !tops.flat() {
		e := says("a list votes for a document that it lacks, by an amount that depends on the list's length")
		f.report(Absent, e.named("credit-for-absence", remedy), topsTable(tops))
		return
	}
	var total point
	for list := range f.lists {
		total = total.plus(1, apart.at(list, 1))
	}
	if p := total.beside(alike.at(0, 1)); !f.differs(Combine) && !p.exact() {
		e := says("a list gives %s to a document that it lacks", number((p.got-p.want)/float64(f.lists*(f.lists-1))))
		f.report(Absent, e.named("credit-for-absence", remedy), series{apart.at(0, 1)}.absolute("rank in one list alone", "score"))
	}
}
