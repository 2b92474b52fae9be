package cases

import (
	"maps"
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/rank"
)

// Rankings draws so many lists to fuse, or from 1 to 4 when that is 0. Only the first is never empty.
func Rankings(lists int) Generator {
	return func(t *rapid.T, size int) Case {
		n := lists
		if n == 0 {
			n = pick(t, 2, 3, 1, 4)
		}
		c, ids := Case{Rankings: make([][]string, n)}, docIDs(size-between(t, 0, size-1))
		for i := range c.Rankings {
			c.Rankings[i] = shuffled(t, ids)[:len(ids)-between(t, 0, len(ids)-1+min(i, 1))]
		}
		return c
	}
}

// WithRepeat draws lists to fuse, one of which has a document twice.
func WithRepeat(lists int) Generator {
	return func(t *rapid.T, size int) Case {
		c := Rankings(lists)(t, size)
		c.Rankings[0] = repeatOne(t, c.Rankings[0])
		return c
	}
}

func repeatOne(t *rapid.T, list []string) []string {
	at := between(t, 0, len(list)-1)
	return slices.Insert(slices.Clone(list), between(t, at+1, len(list)), list[at])
}

// Rotations makes so many lists of the same n documents, each starting one document further on.
func Rotations(lists, n int) Case {
	c, ids := Case{}, docIDs(n)
	for i := range lists {
		c.Rankings = append(c.Rankings, slices.Concat(ids[i%n:], ids[:i%n]))
	}
	return c
}

// Evaluation draws a run that retrieves every judged document of every query, and a cutoff within it.
// Grades are whole numbers, and some documents are unjudged.
func Evaluation(t *rapid.T, size int) Case {
	ids := docIDs(size - between(t, 0, size-2))
	c := Case{Run: map[string][]string{}, Qrels: rank.Qrels{}, K: len(ids) - between(t, 0, len(ids)-1)}
	for i := range between(t, 1, 3) {
		query := queryID(i)
		c.Run[query] = shuffled(t, ids)
		for _, id := range ids[between(t, 0, len(ids)-1):] {
			c.Qrels.Set(query, id, pick(t, 1.0, 2, 0, 3))
		}
	}
	return c
}

func queryID(i int) string { return "q" + strconv.Itoa(i+1) }

// ShortRun draws a run that stops before the cutoff and misses judged documents.
func ShortRun(t *rapid.T, size int) Case {
	c := Evaluation(t, size)
	first := c.Run[queryID(0)]
	c.Run[queryID(0)], c.K = first[:between(t, 1, len(first)-1)], len(first)+between(t, 0, 2)
	return c
}

// RepeatedHit draws a run with a document twice in one query.
func RepeatedHit(t *rapid.T, size int) Case {
	c := Evaluation(t, size)
	c.K = len(c.Run[queryID(0)])
	c.Run[queryID(0)] = repeatOne(t, c.Run[queryID(0)])
	return c
}

// MissingQuery draws a run that lacks a judged query.
func MissingQuery(t *rapid.T, size int) Case {
	c := Evaluation(t, size)
	c.Qrels.Set(queryID(len(c.Qrels)), docID(0), 1)
	return c
}

// FractionalGrades draws judgments with grades between whole numbers.
func FractionalGrades(t *rapid.T, size int) Case {
	c := Evaluation(t, size)
	for _, id := range c.Run[queryID(0)] {
		c.Qrels.Set(queryID(0), id, float64(between(t, 1, 12))/4)
	}
	return c
}

// Graded makes a case of one query whose documents d1, d2, … have the grades, and whose run lists
// the documents with the given numbers.
func Graded(k int, grades []float64, retrieved ...int) Case {
	c := Case{Run: map[string][]string{}, Qrels: rank.Qrels{}, K: k}
	for i, grade := range grades {
		c.Qrels.Set(queryID(0), docID(i), grade)
	}
	for _, number := range retrieved {
		c.Run[queryID(0)] = append(c.Run[queryID(0)], docID(number-1))
	}
	return c
}

// LateHit has one relevant document, at rank 150, past the 10 or 100 at which a measure may stop looking.
func LateHit() Case {
	const hits = 150
	c := Case{Run: map[string][]string{queryID(0): docIDs(hits)}, Qrels: rank.Qrels{}, K: hits}
	c.Qrels.Set(queryID(0), docID(hits-1), 3)
	return c
}

// WithQueries returns the evaluation of some of its queries, which are sorted.
func (c Case) WithQueries(queries []string) Case {
	c.Run, c.Qrels = maps.Clone(c.Run), maps.Clone(c.Qrels)
	maps.DeleteFunc(c.Run, func(query string, _ []string) bool { return !among(queries, query) })
	maps.DeleteFunc(c.Qrels, func(query string, _ rank.Judgments) bool { return !among(queries, query) })
	return c
}

// WithoutRepeats returns the case with each document at only its first place in each list.
func (c Case) WithoutRepeats() Case {
	distinct := func(ids []string) (kept []string) {
		for _, id := range ids {
			if !slices.Contains(kept, id) {
				kept = append(kept, id)
			}
		}
		return kept
	}
	c.Rankings, c.Run = slices.Clone(c.Rankings), maps.Clone(c.Run)
	for i, ids := range c.Rankings {
		c.Rankings[i] = distinct(ids)
	}
	for query, ids := range c.Run {
		c.Run[query] = distinct(ids)
	}
	return c
}

// HasRepeats reports whether a list has a document twice.
func (c Case) HasRepeats() bool {
	plain := c.WithoutRepeats()
	return !slices.EqualFunc(c.Rankings, plain.Rankings, slices.Equal) || !maps.EqualFunc(c.Run, plain.Run, slices.Equal)
}
