package conformance

import (
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/mutants"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// signature returns the experiment that shows a fault whose scores no mutant can predict, because they
// depend on how a ranker hashes or rounds. It is nil for a fault that shows by imitating its mutant.
func signature(fault string) func(*diagnosis) (bool, error) {
	return map[string]func(*diagnosis) (bool, error){
		"deleted-documents-counted": (*diagnosis).deletionChangesNothing,
		"idf-per-shard":             (*diagnosis).scoresLikeSmallerCorpora,
		"nan-for-empty-field":       (*diagnosis).curedByFillingFields,
		"nan-for-zero-vector":       (*diagnosis).curedByDroppingZeros,
		"keyed-by-text":             (*diagnosis).curedByDistinctTexts,
		"unstable-ties":             (*diagnosis).onlyTiesMove,
		"credit-for-absence":        (*diagnosis).onlyAbsenteesGain,
		"ranks-per-shard":           (*diagnosis).ranksRestart,
		"cosine-above-one":          (*diagnosis).nearlyCosines,
		"half-precision-ties":       (*diagnosis).tiesInHalfPrecision,
		"size-limit":                (*diagnosis).needsALargeCase,
		"dot-product":               (*diagnosis).growsWithLength,
	}[fault]
}

func (d *diagnosis) deletionChangesNothing() (bool, error) {
	c := d.finding.Counterexample.Whole()
	c.Added = nil
	after, slack, err := d.playWithSlack(c)
	if err != nil {
		return false, err
	}
	if err := checkFresh(d.session, c); err == nil || fatal(err) != nil {
		return false, err
	}
	before, err := d.play(cases.Case{Docs: c.Docs, Query: c.Query, K: c.K})
	before = slices.DeleteFunc(before, func(hit rank.Hit) bool { return slices.Contains(c.Deleted, hit.ID) })
	return err == nil && len(after) > 0 && sameScores(before, after, slack, "") == nil, err
}

// scoresLikeSmallerCorpora indexes copies of one document. In a shard of n copies each must score as
// it would in a corpus of n. Their number is a prime, so the shards cannot all be of one size.
func (d *diagnosis) scoresLikeSmallerCorpora() (bool, error) {
	const copies = 23
	corpusOf := func(n int) cases.Case { return cases.Texts("a", slices.Repeat([]string{"a"}, n)...) }
	alone, err := d.play(corpusOf(1))
	if err != nil || len(alone) == 0 {
		return false, err
	}
	hits, err := d.play(corpusOf(copies))
	if err != nil {
		return false, err
	}
	var factor float64
	explained := 0
	for n := 1; n < copies; n++ {
		expected, err := corpusOf(n).Play(d.ctx, mutants.Correct(d.claim))
		if err != nil || len(expected) == 0 {
			return false, err
		}
		if n == 1 {
			factor = alone[0].Score / expected[0].Score
		}
		if alike := count(hits, func(hit rank.Hit) bool { return d.near(hit.Score, factor*expected[0].Score) }); alike%n == 0 {
			explained += alike
		}
	}
	return explained == copies && slices.ContainsFunc(hits, func(hit rank.Hit) bool { return hit.Score != hits[0].Score }), nil
}

func (d *diagnosis) near(score, want float64) bool {
	return math.Abs(score-want) <= 10*drift*math.Abs(want)+2*d.printed.Radius(score)
}

func count[T any](items []T, is func(T) bool) (n int) {
	for _, item := range items {
		if is(item) {
			n++
		}
	}
	return n
}

// changedDocs returns the counterexample as a fresh index of changed documents.
func (d *diagnosis) changedDocs(change func(i int, doc *rank.Document)) cases.Case {
	c := d.finding.Counterexample.Fresh()
	for i := range c.Docs {
		change(i, &c.Docs[i])
	}
	return c
}

// curedBy reports whether a check fails on the counterexample, indexed afresh, and holds on a changed one.
func (d *diagnosis) curedBy(check func(*session, cases.Case) error, changed cases.Case) (bool, error) {
	if err := check(d.session, d.finding.Counterexample.Fresh()); err == nil || fatal(err) != nil {
		return false, err
	}
	err := check(d.session, changed)
	return err == nil, err
}

func (d *diagnosis) curedByFillingFields() (bool, error) {
	docs := d.finding.Counterexample.Fresh().Docs
	noTitles := count(docs, func(doc rank.Document) bool { return doc.Title != "" }) == 0
	noTexts := count(docs, func(doc rank.Document) bool { return doc.Text != "" }) == 0
	if !d.claim.Lexical() || !noTitles && !noTexts || count(docs, isEmpty) > 0 {
		return false, nil
	}
	return d.curedBy(checkReply, d.changedDocs(func(_ int, doc *rank.Document) {
		doc.Title += doc.Text
		doc.Text = doc.Title
	}))
}

func isEmpty(doc rank.Document) bool { return len(cases.Words(doc)) == 0 }

func (d *diagnosis) curedByDroppingZeros() (bool, error) {
	if !d.claim.Is(contract.Dense) {
		return false, nil
	}
	c := d.changedDocs(func(_ int, doc *rank.Document) {
		if isEmpty(*doc) {
			doc.Text = d.finding.Counterexample.Query
		}
	})
	filled := func(vector []float64) []float64 {
		if vector != nil && cases.IsZero(vector) {
			return slices.Repeat([]float64{1}, len(vector))
		}
		return vector
	}
	c.Vector, c.Vectors = filled(c.Vector), nil
	for _, v := range d.finding.Counterexample.Vectors {
		c.Vectors = append(c.Vectors, protocol.Vector{ID: v.ID, Values: filled(v.Values)})
	}
	return d.curedBy(checkReply, c)
}

func (d *diagnosis) curedByDistinctTexts() (bool, error) {
	return d.curedBy(checkScores, d.changedDocs(func(i int, doc *rank.Document) { doc.Text += strings.Repeat(" ", i) }))
}

func (d *diagnosis) onlyTiesMove() (bool, error) {
	first, other, err := d.repeated(d.finding.Counterexample)
	return err == nil && !slices.Equal(first, other) &&
		slices.EqualFunc(first, other, func(a, b rank.Hit) bool { return a.Score == b.Score }), err
}

// onlyAbsenteesGain holds when the documents that are in every list score right, and some others too high.
func (d *diagnosis) onlyAbsenteesGain() (bool, error) {
	gained := false
	for _, o := range d.seen {
		list, err := d.expect(o.Case, o.hits, d.scale)
		if err != nil || o.Form() != cases.FusionForm {
			return false, err
		}
		for i, hit := range list.Hits {
			absent := slices.ContainsFunc(o.Rankings, func(ids []string) bool { return !slices.Contains(ids, hit.ID) })
			if right := d.near(hit.Score, list.Want[i].Value); !right && (!absent || hit.Score < list.Want[i].Value) {
				return false, nil
			} else if !right {
				gained = true
			}
		}
	}
	return gained, nil
}

// ranksRestart fuses one list: each document must have the score of the next rank in some shard.
func (d *diagnosis) ranksRestart() (bool, error) {
	const length = 23
	c := cases.Rotations(1, length)
	c.Rankings = append(c.Rankings, make([][]string, listsOf(d.claim)-1)...)
	hits, err := d.play(c)
	if err != nil {
		return false, err
	}
	var reached []int // by shard
	scores, fusion := scoresOf(hits), d.claim.FusionOf(len(c.Rankings))
	for _, id := range c.Rankings[0] {
		reached = append(slices.DeleteFunc(reached, func(rank int) bool { return rank == 0 }), 0)
		shard := slices.IndexFunc(reached, func(rank int) bool { return d.near(scores[id], d.scale.Best()*fusion.Vote(0, rank+1)) })
		if shard < 0 {
			return false, nil
		}
		reached[shard]++
	}
	return slices.Max(reached) < length && slices.Max(reached) > 1, nil
}

// growsWithLength holds when a document three times as long scores three times as much.
func (d *diagnosis) growsWithLength() (bool, error) {
	c := cases.Near([]float64{1, 1}, []float64{1, 2}, []float64{3, 6})
	if d.finding.Counterexample.Form() == cases.TextForm {
		c = cases.Texts("a", "a", "aaa")
	}
	hits, err := d.play(c)
	scores := scoresOf(hits)
	return scores["d1"] > 0 && d.near(scores["d2"], 3*scores["d1"]), err
}

// tiesInHalfPrecision needs a tie between near cosines or, from a ranker of text alone, scores of 11 bits.
func (d *diagnosis) tiesInHalfPrecision() (bool, error) {
	finer := func(o observation) bool {
		return slices.ContainsFunc(o.hits, func(hit rank.Hit) bool { return mutants.Half(hit.Score) != hit.Score })
	}
	if d.session.finding("dense/precision") == nil && slices.ContainsFunc(d.surveyed, finer) {
		return false, nil
	}
	return d.nearlyCosines()
}

// nearlyCosines holds when every score is right to the three digits of half precision, which makes
// rounding the reason why a law of range or precision is broken.
func (d *diagnosis) nearlyCosines() (bool, error) {
	const halfPrecision = 2e-3
	for _, o := range d.surveyed {
		list, err := d.claim.Expect(o.Case, o.hits)
		if err != nil {
			return false, err
		}
		if !slices.EqualFunc(list.Hits, list.Want, func(hit rank.Hit, want agree.Score) bool { return math.Abs(hit.Score-want.Value) < halfPrecision }) {
			return false, nil
		}
	}
	return slices.ContainsFunc(d.surveyed, func(o observation) bool { return len(o.hits) > 0 }), nil
}

// needsALargeCase holds when the counterexample stayed large, and everyday cases get the right answers.
func (d *diagnosis) needsALargeCase() (bool, error) {
	isWrong := func(o observation) bool { return d.compare(o.Case, o.hits) != nil }
	return d.finding.Counterexample.Sizeable() && !d.anyFactor && !slices.ContainsFunc(d.surveyed, isWrong), nil
}
