package envelope

import (
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// indexedRankings is one query's rankings with the documents numbered, so that pairing them needs no strings.
type indexedRankings struct {
	// docs[i] and levels[i] describe ranking i, rank by rank.
	docs   [][]int32
	levels [][]level
	// atLeast[l] counts the judged documents of level l or more.
	atLeast  []int
	distinct int
}

func (m *model) indexRankings(query string, rankings [][]rank.Hit, judgments rank.Judgments, s *scratch) (indexedRankings, error) {
	l := indexedRankings{atLeast: make([]int, len(m.gains))}
	for _, grade := range judgments {
		i, ok := slices.BinarySearch(m.Scale, grade)
		if !ok {
			return l, m.Scale.CheckQuery(query, judgments)
		}
		l.atLeast[m.levels[i]]++
	}
	for i := len(l.atLeast) - 1; i > 0; i-- {
		l.atLeast[i-1] += l.atLeast[i]
	}

	// Clearing a map costs as much as its largest use, which one long query must not charge to all.
	if s.numbers == nil || len(s.numbers) > 1<<14 {
		s.numbers = map[string]int32{}
	}
	clear(s.numbers)
	s.seen = s.seen[:0]
	for i, hits := range rankings {
		docs, levels := make([]int32, len(hits)), make([]level, len(hits))
		for r, hit := range hits {
			doc, known := s.numbers[hit.ID]
			if !known {
				doc = int32(len(s.seen))
				s.numbers[hit.ID] = doc
				s.seen = append(s.seen, docState{level: m.levelOf(hit.ID, judgments)})
			} else if s.seen[doc].ranking == i {
				return l, fmt.Errorf("query %q: document %q is in one ranking twice", query, hit.ID)
			}
			s.seen[doc].ranking = i
			docs[r], levels[r] = doc, s.seen[doc].level
		}
		l.docs, l.levels = append(l.docs, docs), append(l.levels, levels)
	}
	l.distinct = len(s.seen)
	return l, nil
}

// docState is a document's level and the last ranking that held it.
type docState struct {
	level   level
	ranking int
}

func (m *model) levelOf(doc string, judgments rank.Judgments) level {
	grade, judged := judgments[doc]
	if !judged {
		return unjudged
	}
	i, _ := slices.BinarySearch(m.Scale, grade)
	return m.levels[i]
}

// size bounds both the length of a ranking and the number of relevant documents.
func (l *indexedRankings) size() int { return l.distinct + l.atLeast[1] }
