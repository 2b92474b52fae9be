package cases

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/rankspec/rankspec/impl/rank"
)

// Each size lies just past the round numbers at which rankers cut off, overflow or start to prune.
const (
	// manyDocs fills many blocks of postings, and goes on past the 1,000 matches after which Lucene skips some.
	manyDocs  = 2100
	manyHits  = 1100
	manyWords = 10_500
	// manyDimensions is within Lucene's 1,024, and a prime, so that lanes of any width leave a remainder.
	manyDimensions = 1021
	manyQueries    = 300
)

// Sizeable reports whether the case is larger in some way than everyday ones are once they are shrunk.
func (c Case) Sizeable() bool {
	isLong := func(d rank.Document) bool { return len(Words(d)) > longest }
	return max(len(c.IDs()), len(strings.Fields(c.Query)), len(c.Vector), len(c.Qrels)) > large || slices.ContainsFunc(c.Fresh().Docs, isLong)
}

func fixedRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 0)) } //nolint:gosec // Cases must be repeatable.

// LargeTexts has a long query, a long document, and many documents.
func LargeTexts() []Case { return slices.Clone(largeTexts()) }

var largeTexts = sync.OnceValue(func() []Case {
	return slices.Concat([]Case{longQuery()}, longDocument(), manyDocuments(fixedRandom()))
})

// LargeVectors has many dimensions, and many vectors.
func LargeVectors() []Case {
	return []Case{scattered(fixedRandom(), Small, manyDimensions), scattered(fixedRandom(), manyHits, 8)}
}

// LargeFusions has so many long lists.
func LargeFusions(lists int) []Case { return []Case{Rotations(lists, manyHits)} }

// LargeEvaluations has many queries, and many judged hits.
func LargeEvaluations() []Case {
	return []Case{judgedRun(fixedRandom(), manyQueries, Small), judgedRun(fixedRandom(), 1, manyHits)}
}

// CloseRace asks one index for each of its words. The documents are too long for one-byte lengths,
// and hold each word about in proportion to their length. The best scores therefore lie within a
// percent or two, where a pruning bound that is slightly too low loses one of them.
func CloseRace() []Case { return slices.Clone(closeRace()) }

var closeRace = sync.OnceValue(func() (list []Case) {
	const docs, racers = 400, 4
	random, texts := fixedRandom(), make([]string, docs)
	for i := range texts {
		length := 60 + random.IntN(140)
		for word := range racers {
			texts[i] += strings.Repeat(string(rune('a'+word)), 1+(length-random.IntN(20))/(24+4*word))
		}
		texts[i] += strings.Repeat("h", length-len(texts[i]))
	}
	c := Texts("a", texts...)
	for _, c.Query = range append(slices.Clone(vocabulary[:racers]), strings.Join(vocabulary[:3], " ")) {
		list = append(list, c)
	}
	return list
})

// longQuery has 72 distinct words, each of which is in some of the documents.
func longQuery() Case {
	query := slices.Clone(vocabulary)
	for _, front := range vocabulary {
		for _, back := range vocabulary {
			query = append(query, front+back)
		}
	}
	c := Case{Query: strings.Join(query, " ")}
	for i, words := range [][]string{query, query[:20], query[10:60], query[len(query)-1:]} {
		c.Docs = append(c.Docs, rank.Document{ID: docID(i), Text: strings.Join(words, " ")})
	}
	return c.Whole()
}

// longDocument has the word of one query thousands of times, and that of another only at its very end.
func longDocument() []Case {
	texts := []string{strings.Repeat("ac", manyWords/2) + "b", "abd", "cd", "de", "ef"}
	return []Case{Texts("a", texts...), Texts("b", texts...)}
}

// manyDocuments asks a large index for its few best, which pruning must find, and for every match.
func manyDocuments(random *rand.Rand) []Case {
	texts := make([]string, manyDocs)
	for i := range texts {
		letters := make([]byte, 2+random.IntN(20))
		for j := range letters {
			// Each word is about a third as frequent as the one before.
			letters[j] = 'a' + byte(min(int(random.ExpFloat64()), len(vocabulary)-1))
		}
		texts[i] = string(letters)
	}
	common, mixed := Texts("ab", texts...), Texts("acfg", texts...)
	whole := mixed
	common.K, mixed.K = 10, 100
	return []Case{common, mixed, whole}
}

// scattered has no zero among its numbers, so that every dimension counts.
func scattered(random *rand.Rand, count, dimensions int) Case {
	vectors := make([][]float64, 1+count)
	for i := range vectors {
		for range dimensions {
			vectors[i] = append(vectors[i], float64((10+random.IntN(10))*(1-2*random.IntN(2))))
		}
	}
	return Near(vectors[0], vectors[1:]...)
}

// judgedRun grades every hit, and is cut at its last.
func judgedRun(random *rand.Rand, queries, hits int) Case {
	c := Case{Run: map[string][]string{}, Qrels: rank.Qrels{}, K: hits}
	for i := range queries {
		c.Run[queryID(i)] = docIDs(hits)
		for _, id := range c.Run[queryID(i)] {
			c.Qrels.Set(queryID(i), id, float64(random.IntN(4)))
		}
	}
	return c
}
