package postings

import (
	"math"

	"github.com/rankspec/rankspec/impl/analysis"
)

// segment indexes a stretch of consecutive documents, so that cores need not share a dictionary.
type segment struct {
	analyzer analysis.Analyzer
	lists    []list
	block    []byte
	// terms and tokens both give numbers of lists, so a token is stemmed only once. They are one
	// dictionary when the analyzer changes nothing.
	terms, tokens *dictionary

	scanner analysis.Scanner
	// pending holds the tokens that await a flush, and text their bytes.
	pending []token
	text    []byte
	noise   byte
}

type token struct {
	hash       uint64
	end        int
	slot, list uint32
}

const (
	stopWord  = math.MaxUint32
	batchSize = 256
)

func newSegment(analyzer analysis.Analyzer) *segment {
	s := &segment{analyzer: analyzer, terms: newDictionary(), tokens: newDictionary()}
	if analyzer.Equal(analysis.Analyzer{}) {
		s.tokens = s.terms
	}
	return s
}

// prefetchTexts reads the first cache lines of each text. The processor follows longer ones by itself.
func (s *segment) prefetchTexts(texts []string) {
	const line, lines = 64, 8
	for _, text := range texts {
		for at := 0; at < min(len(text), line*lines); at += line {
			s.noise += text[at]
		}
	}
}

// add counts the terms of one slot's text, and its length, by the time of the next flush.
func (s *segment) add(text string, slot uint32, lengths []uint32) {
	s.scanner.Scan(text, func(word []byte) {
		s.text = append(s.text, word...)
		if s.pending = append(s.pending, token{hash: hashOf(word), end: len(s.text), slot: slot}); len(s.pending) == batchSize {
			s.flush(lengths)
		}
	})
}

// flush takes the pending tokens through each step together, so that their cache misses overlap.
func (s *segment) flush(lengths []uint32) {
	noise := s.tokens.prefetch(s.pending)
	terms, start := s.pending[:0], 0
	for _, t := range s.pending {
		var known bool
		if t.list, known = s.tokens.findHashed(s.text[start:t.end], t.hash); !known {
			t.list = s.learn(s.text[start:t.end])
		}
		if start = t.end; t.list != stopWord {
			terms = append(terms, t)
		}
	}
	for _, t := range terms {
		noise += byte(s.lists[t.list].last)
	}
	for _, t := range terms {
		s.lists[t.list].add(t.slot)
		lengths[t.slot]++
	}
	s.pending, s.text, s.noise = s.pending[:0], s.text[:0], noise
}

// learn returns the number of a new token's list.
func (s *segment) learn(word []byte) uint32 {
	if s.tokens == s.terms {
		return s.listOf(word)
	}
	number := uint32(stopWord)
	if term, ok := s.analyzer.Term(string(word)); ok {
		number = s.listOf([]byte(term))
	}
	s.tokens.add(word, number)
	return number
}

// startList cuts a list's first bytes from a shared block. Most terms are rare and never need more.
func (s *segment) startList() []byte {
	const firstBytes = 32
	if len(s.block) < firstBytes {
		s.block = make([]byte, firstBytes*min(len(s.lists)+1, 4096))
	}
	packed := s.block[:0:firstBytes]
	s.block = s.block[firstBytes:]
	return packed
}

func (s *segment) listOf(term []byte) uint32 {
	number, known := s.terms.find(term)
	if !known {
		number, s.lists = uint32(len(s.lists)), append(s.lists, list{packed: s.startList()})
		s.terms.add(term, number)
	}
	return number
}
