package locate

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/leastsquares"
)

func (f *fuser) locateVote(apart fused) {
	// Beyond a declared depth a document is absent, and what that earns is another part.
	length := 1100
	if slices.Max(append([]int{0}, f.declared.Depths...)) > 0 && len(f.found) > 0 {
		length = f.length
	}
	long := f.fuse(f.alike(length))
	if long == nil {
		return
	}
	if s := long.byRank(upTo(length)...); !s.agrees() && !f.onlyCombined(apart) {
		shown := slices.DeleteFunc([]int{1, 2, 3, 10, 100}, func(rank int) bool { return rank > length })
		if long.byRank(shown...).agrees() {
			shown = upTo(length)
		}
		f.report(Vote, f.explainVote(s), long.byRank(shown...).relative("rank in every list", "score"))
	}
	f.locateWeights(apart)
	plain, repeated := f.fuse(f.alike(4)), f.fuse(slices.Repeat([][]string{append(members(0, 3), member(0, 1))}, f.lists))
	// A vote may depend on the list's length, with the repeat or without it.
	shorter := f.fuse(f.alike(3))
	if p := repeated.at(0, 1).beside(plain.at(0, 1)); plain != nil && repeated != nil && !p.exact() && !p.beside(shorter.at(0, 1)).exact() {
		e := says("a document that is twice in a list does not get the vote of its first place")
		if p.got > p.want {
			e = says("a document that is twice in a list gets two votes from it").named("repeat-counted-twice", "Count only its first place.")
		}
		f.report(Vote, e, series{p.labelled("1 and 4")}.absolute("ranks", "score, and that of rank 1 alone"))
	}
}

// onlyCombined reports whether the votes of one list alone are right, but for a shift or a power that combining may add.
func (f *fuser) onlyCombined(apart fused) bool {
	var drops series
	for _, rank := range upTo(f.length) {
		drops = append(drops, apart.drop(0, rank))
	}
	s := apart.byRank(upTo(f.length)...)
	fall := ratio("", s[len(s)-1], s[0])
	power := math.Log(fall.got) / math.Log(fall.want)
	return f.differs(Combine) && (drops.agrees() || s.against(func(i int) float64 { return math.Pow(s[i].want, power) }).agreesWithin(1) && round(math.Round(power*1e5)/1e5))
}

func (f *fuser) explainVote(s series) explanation {
	k := f.declared.K
	fits := fit(leastsquares.Knobs{{Value: &k, Low: -0.999, High: 1e6}}, func() []series {
		return []series{s.against(func(i int) float64 { return s[i].want * (f.declared.K + float64(i+1)) / (k + float64(i+1)) })}
	})
	voting := slices.IndexFunc(s, func(p point) bool { return p.got == 0 && p.want != 0 })
	var e explanation
	switch {
	case fits && k == f.declared.K-1:
		e = says("counts ranks from 0, which is the same as k = %s", number(k)).named("ranks-from-zero", "Count from 1.")
		e.declare = []string{dialect.Param("k", k)}
	case fits && k == f.declared.K+1:
		e = says("counts ranks from 2, which is the same as k = %s", number(k)).named("ranks-from-two", "Give the first document rank 1.")
		e.declare = []string{dialect.Param("k", k)}
	case fits:
		e = otherNumber("k", k, f.declared.K)
	case voting > 0 && s[:voting].agrees():
		e = says("only the first %d of a list vote", voting)
	case s.flat():
		e = says("does not depend on the rank")
	case s[0].got < s[len(s)-1].got && !slices.ContainsFunc(s, func(p point) bool { return p.got < s[0].got }):
		e = says("rises down the list")
	case slices.ContainsFunc(s[1:], func(p point) bool { return p.got == s[0].got }) && s[len(s)-1].got < 0.9*s[0].got:
		e = says("is that of rank 1 for several documents of one list").named("ranks-per-shard", "Merge each list across the shards before fusing.")
	default:
		e = says("falls with the rank, but not as 1/(k + rank) for any k")
	}
	return e
}

// locateWeights compares the lists by how far their votes fall, which cancels any credit for absence.
func (f *fuser) locateWeights(apart fused) {
	var rows series
	for list := range f.lists {
		rows = append(rows, apart.drop(list, f.length).labelled("%d", list+1))
	}
	if f.differs(Combine) || rows.agrees() {
		return
	}
	e := says("weighs the lists otherwise than declared")
	if rows.flat() {
		e = says("every list counts the same, whatever its declared weight").named("weights-ignored", "Multiply each list's votes by its weight.")
	}
	f.report(Vote, e, rows.relative("list", "weight"))
}
