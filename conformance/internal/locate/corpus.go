package locate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// word is the nth of 16,000 words of six letters that no stop list or stemmer touches.
func word(n int) string {
	letters := make([]byte, 6)
	for i, choice := range []string{"bdgkmnptvz", "aiou", "mnrl", "bdgkp", "aiou", "bkpzv"} {
		letters[i], n = choice[n%len(choice)], n/len(choice)
	}
	return string(letters)
}

// firstFiller is the number of the first word that no query has.
const firstFiller = 200

// padded returns the words, and after them distinct others up to a length.
func padded(length int, words ...string) []string {
	words = slices.Clone(words)
	for i := firstFiller; len(words) < length; i++ {
		words = append(words, word(i))
	}
	return words
}

// unique returns n words that padding never reaches, after passing over the first few.
func unique(first, n int) []string {
	words := make([]string, n)
	for i := range words {
		words[i] = word(8000 + first + i)
	}
	return words
}

func times(n int, word string) []string { return slices.Repeat([]string{word}, n) }

// texts is a corpus: the words of each document.
type texts [][]string

// with returns the corpus and n more documents of that length, which match no query.
func (t texts) with(n, length int) texts {
	return slices.Concat(t, slices.Repeat(texts{padded(length)}, n))
}

func (t texts) tokens() (total int) {
	for _, words := range t {
		total += len(words)
	}
	return total
}

func distinct(words []string) int { return len(slices.Compact(slices.Sorted(slices.Values(words)))) }

func id(doc int) string { return fmt.Sprint("d", doc+1) }

func (t texts) documents() []rank.Document {
	docs := make([]rank.Document, len(t))
	for i, words := range t {
		docs[i] = rank.Document{ID: id(i), Text: strings.Join(words, " ")}
	}
	return docs
}

// searcher asks a ranker for scores.
type searcher struct {
	prober
	ranker protocol.Searcher
	// mostHits and mostWords, unless 0, are how far the ranker is known to list, and to read a document.
	mostHits, mostWords int
	// depth reaches every indexed document. It is 0 after an index was refused.
	depth int
}

func (s *searcher) index(docs []rank.Document) {
	s.depth = 0
	if s.served(func() error { return s.ranker.Index(s.ctx, docs) }) {
		s.depth = len(docs)
	}
}

func (s *searcher) hits(query string, k int) (hits []rank.Hit, ok bool) {
	ok = s.depth > 0 && s.served(func() (err error) {
		hits, err = s.ranker.Search(s.ctx, query, k)
		return err
	})
	return hits, ok
}

// scores returns every listed document's score, or nil if the search was refused.
func (s *searcher) scores(query ...string) map[string]float64 {
	hits, ok := s.hits(strings.Join(query, " "), s.depth)
	if !ok {
		return nil
	}
	return scoresOf(hits)
}

func scoresOf(hits []rank.Hit) map[string]float64 {
	scores := map[string]float64{}
	for _, hit := range hits {
		scores[hit.ID] = hit.Score
	}
	return scores
}
