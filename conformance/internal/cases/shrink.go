package cases

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

const (
	// Attempts is the usual bound on the cases that one shrinking sends to a ranker that may be slow.
	Attempts = 600
	// A case with more documents, queries or text than this counts as several attempts.
	docsPerAttempt, queriesPerAttempt, bytesPerAttempt = 200, 20, 16 << 10
)

// Shrink returns the smallest part of a case that it finds to fail too. The last case for which
// fails returned true is the one returned, and fails sees only cases that pass [Case.Check].
func Shrink(c Case, attempts int, fails func(Case) bool) Case {
	s := shrinker{best: c, fails: fails, attempts: attempts}
	for s.improved = c.Form() != CloudForm; s.improved; {
		s.improved = false
		s.dropDocuments()
		s.dropFromAll()
		s.dropWords()
		s.simplifyVectors()
		s.shortenRankings()
		s.dropQueries()
	}
	return s.best
}

type shrinker struct {
	best  Case
	fails func(Case) bool
	// attempts counts down.
	attempts int
	improved bool
}

// try adopts a changed copy of the best case if that fails too. A change must not write to shared slices.
func (s *shrinker) try(change func(c *Case)) bool {
	if s.attempts <= 0 {
		return false
	}
	c := s.best
	if change(&c); c.Check() != nil {
		return false
	}
	text := 0
	for _, d := range slices.Concat(c.Docs, c.Added, c.Upserted) {
		text += len(d.Text)
	}
	s.attempts -= 1 + max(len(c.IDs())/docsPerAttempt, len(c.Qrels)/queriesPerAttempt, text/bytesPerAttempt)
	if !s.fails(c) {
		return false
	}
	s.best, s.improved = c, true
	return true
}

// thin removes runs of items, long runs first, for as long as keep accepts what is left.
func thin[T any](s *shrinker, items []T, keep func(rest []T) bool) {
	for run := len(items); run > 0; run = min(run/2+run%2, run-1) {
		for at := 0; at < len(items) && s.attempts > 0; {
			if rest := slices.Concat(items[:at], items[min(at+run, len(items)):]); keep(rest) {
				items = rest
			} else {
				at += run
			}
		}
	}
}

func (s *shrinker) dropDocuments() {
	keep := func(ids []string) bool { return s.try(func(c *Case) { c.keepOnly(ids) }) }
	thin(s, s.best.IDs(), keep)
	// Some faults need a balance, such as df = N/2, that only dropping two documents at once keeps.
	for ids, i := s.best.IDs(), 0; i < len(ids) && len(ids) > Small && len(ids) <= large; i++ {
		for j := range i {
			if keep(slices.Concat(ids[:j], ids[j+1:i], ids[i+1:])) {
				return
			}
		}
	}
}

func only[T any](items []T, ids []string, id func(T) string) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !among(ids, id(item)) })
}

func among(sorted []string, id string) bool {
	_, found := slices.BinarySearch(sorted, id)
	return found
}

// keepOnly takes sorted ids.
func (c *Case) keepOnly(ids []string) {
	itself := func(id string) string { return id }
	for _, docs := range c.documentLists() {
		*docs = only(*docs, ids, func(d rank.Document) string { return d.ID })
	}
	c.Deleted = only(c.Deleted, ids, itself)
	c.Filter = only(c.Filter, ids, itself)
	for _, vectors := range c.vectorLists() {
		*vectors = only(*vectors, ids, func(v protocol.Vector) string { return v.ID })
	}
	c.Rankings = slices.Clone(c.Rankings)
	for i, list := range c.Rankings {
		c.Rankings[i] = only(list, ids, itself)
	}
	c.Run, c.Qrels = maps.Clone(c.Run), maps.Clone(c.Qrels)
	for query, judgments := range c.Qrels {
		c.Qrels[query] = maps.Clone(judgments)
		maps.DeleteFunc(c.Qrels[query], func(id string, _ float64) bool { return !among(ids, id) })
		if list, retrieved := c.Run[query]; retrieved {
			c.Run[query] = only(list, ids, itself)
		}
	}
	c.K = min(c.K, len(ids)+1)
}

func (c *Case) documentLists() []*[]rank.Document {
	return []*[]rank.Document{&c.Earlier, &c.Docs, &c.Added, &c.Upserted}
}

func (c *Case) vectorLists() []*[]protocol.Vector {
	return []*[]protocol.Vector{&c.Vectors, &c.AddedVectors}
}

func (s *shrinker) dropWords() {
	s.thinText(func(c *Case) *string { return &c.Query })
	for list, docs := range s.best.documentLists() {
		for i := range *docs {
			own := func(c *Case) *rank.Document {
				docs := c.documentLists()[list]
				*docs = slices.Clone(*docs)
				return &(*docs)[i]
			}
			s.thinText(func(c *Case) *string { return &own(c).Title })
			s.thinText(func(c *Case) *string { return &own(c).Text })
		}
	}
}

func (s *shrinker) thinText(field func(*Case) *string) {
	thin(s, strings.Fields(*field(new(s.best))), func(rest []string) bool {
		return s.try(func(c *Case) { *field(c) = strings.Join(rest, " ") })
	})
}

// dropFromAll removes the words at the same places from every text, which keeps equal texts equal.
func (s *shrinker) dropFromAll() {
	docs, length := s.best.Docs, 0
	for _, d := range docs {
		length = max(length, len(strings.Fields(d.Text)))
	}
	thin(s, places(length), func(rest []int) bool {
		return s.try(func(c *Case) {
			c.Docs = slices.Clone(docs)
			for i, d := range docs {
				c.Docs[i].Text = strings.Join(at(strings.Fields(d.Text), rest), " ")
			}
		})
	})
}

func places(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// at returns the items at those of the places that exist.
func at[T any](items []T, places []int) []T {
	kept := []T{}
	for _, place := range places {
		if place < len(items) {
			kept = append(kept, items[place])
		}
	}
	return kept
}

func (s *shrinker) simplifyVectors() {
	whole := s.best
	thin(s, places(len(whole.Vector)), func(rest []int) bool {
		return len(rest) >= 2 && s.try(func(c *Case) {
			*c = whole
			c.mapVectors(func(v []float64) []float64 { return at(v, rest) })
		})
	})
	if plain := s.best; plain.mapVectors(signs) {
		s.try(func(c *Case) { *c = plain })
	}
}

func signs(vector []float64) []float64 {
	signs := make([]float64, len(vector))
	for i, x := range vector {
		if x != 0 {
			signs[i] = math.Copysign(1, x)
		}
	}
	return signs
}

// mapVectors replaces the query and every vector, and reports whether any has changed.
func (c *Case) mapVectors(change func([]float64) []float64) (changed bool) {
	replace := func(vector *[]float64) {
		next := change(*vector)
		*vector, changed = next, changed || !slices.Equal(next, *vector)
	}
	replace(&c.Vector)
	for _, vectors := range c.vectorLists() {
		*vectors = slices.Clone(*vectors)
		for i := range *vectors {
			replace(&(*vectors)[i].Values)
		}
	}
	return changed
}

func (s *shrinker) shortenRankings() {
	thin(s, s.best.Rankings, func(rest [][]string) bool { return s.try(func(c *Case) { c.Rankings = rest }) })
	for i, list := range s.best.Rankings {
		thin(s, list, func(rest []string) bool {
			return s.try(func(c *Case) { c.Rankings = slices.Replace(slices.Clone(c.Rankings), i, i+1, rest) })
		})
	}
}

func (s *shrinker) dropQueries() {
	thin(s, slices.Sorted(maps.Keys(s.best.Qrels)), func(rest []string) bool {
		return s.try(func(c *Case) { *c = c.WithQueries(rest) })
	})
}
