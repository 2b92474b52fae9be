package identify

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
)

// uniformAnswers has each query of two terms answered with every one of some documents.
func uniformAnswers(t *testing.T, queries, documents int) (*dialect.Corpus, []counted) {
	t.Helper()
	docs := make([]rank.Document, documents)
	for i := range docs {
		docs[i] = rank.Document{ID: fmt.Sprint("d", i), Text: strings.Repeat("a ", 1+i%7) + strings.Repeat("b ", 1+i%5)}
	}
	corpus, err := dialect.NewCorpus(docs, bm25.Defaults())
	if err != nil {
		t.Fatal(err)
	}
	index, err := bm25.New(docs, bm25.Defaults())
	if err != nil {
		t.Fatal(err)
	}
	answer := Answer{Query: rank.Query{Text: "a b"}, Hits: index.Search("a b", 0)}
	return corpus, count(corpus, slices.Repeat([]Answer{answer}, queries), mostHits)
}

func TestASampleLosesHitsBeforeItLosesAnswers(t *testing.T) {
	// Hits fall from 100 by quarters: 75, 56, 42, 31, 23, 17, 12, 9, 6. Then answers do.
	for _, c := range []struct{ queries, answers, hits int }{{8, 8, 100}, {9, 9, 56}, {50, 50, 12}, {100, 100, 6}, {120, 90, 6}} {
		sample := sampleOf(uniformAnswers(t, c.queries, 100))
		expectNear(t, []int{len(sample), len(sample[0].Hits)}, []int{c.answers, c.hits})
	}
}

func TestNextPassesOverShapesThatCostWhatAnExpandedOneDoes(t *testing.T) {
	s := search{nodes: []*node{{cost: 100, expanded: true}, {cost: 100.5}, {cost: 101}, {cost: 101.5}}}
	expectNear(t, s.next().cost, 101.5)
}

func TestNearestTakesThePlainestOfThoseAboutAsClose(t *testing.T) {
	_, answers := uniformAnswers(t, 1, 20)
	with := func(change func(*dialect.Dialect)) dialect.Dialect {
		d := dialect.Reference()
		change(&d)
		return d
	}
	s := newSearch(answers, agree.Precision{})
	s.nodes = []*node{
		{cost: 100, rough: with(func(d *dialect.Dialect) { d.Length, d.QueryTerms = dialect.OneByte, dialect.DistinctTerms })},
		{cost: 105, rough: with(func(d *dialect.Dialect) { d.Length = dialect.OneByte })},
		{cost: 105, rough: with(func(d *dialect.Dialect) { d.QueryTerms = dialect.DistinctTerms })},
		{cost: 106, rough: dialect.Reference()},
	}
	expectNear(t, oddities(s.nearest()), dialect.Params{"length=one-byte"})
}

func TestBestDepthIsTheFirstThatExplainsTheScores(t *testing.T) {
	// Ranks 1 and 5 give 1/61 alone, so the lists count to a depth of 1 to 4.
	f := fusionFit{evidence: newEvidence([]float64{1.0 / 61}, agree.Precision{}), places: [][]agree.Place{{{Rank: 1, First: 1, Last: 1}, {Rank: 5, First: 5, Last: 5}}}, lists: 2}
	rrf, _ := f.atDepth(2)
	expectNear(t, f.bestDepth(rrf, []int{6, 3, 4}), 3)
}

func TestScoresThatAreAllZeroAreInconclusive(t *testing.T) {
	corpus, answers := uniformAnswers(t, 1, 20)
	for i := range answers[0].Hits {
		answers[0].Hits[i].Score = 0
	}
	expectNear(t, Lexical(corpus, []Answer{answers[0].Answer}, agree.Precision{}).Outcome, Inconclusive)
}

func TestARefutingScoreComesBackWithItsOwnQuery(t *testing.T) {
	corpus, examined := uniformAnswers(t, 2, 20)
	examined[0].Query.ID, examined[1].Query.ID = "right", "wrong"
	examined[1].Hits[3].Score *= 2
	survivors, refuting := confirm(corpus, []dialect.Dialect{dialect.Reference()}, examined, agree.Precision{})
	expectNear(t, len(survivors), 0)
	expectNear(t, refuting[0].Answer, Answer{examined[1].Query, examined[1].Hits[3:4]})
}

func TestADepthBetweenTheLaddersRungsIsFound(t *testing.T) {
	// One list has the documents in order, and the other, reversed, stops counting after rank 25.
	const documents, depth = 40, 25
	f := fusionFit{lists: 2}
	var printed []float64
	for first := 1; first <= 20; first++ {
		second, score := documents+1-first, 1/float64(60+first)
		if second <= depth {
			score += 1 / float64(60+second)
		}
		printed = append(printed, score)
		f.places = append(f.places, []agree.Place{{Rank: first, First: first, Last: first}, {Rank: second, First: second, Last: second}})
	}
	f.evidence = newEvidence(printed, agree.Precision{})
	if rrf, fits := f.closest(); !fits || rrf.Depths[0] != depth {
		t.Errorf("got %+v", rrf)
	}
}

func TestAListThatLacksAHitSetsNoDepth(t *testing.T) {
	f := fusionFit{places: [][]agree.Place{{{}, {Rank: 6}}, {{Rank: 3}, {Rank: 8}}}}
	expectNear(t, f.depths(), []int{7})
}
