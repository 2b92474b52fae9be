package locate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/rank"
)

// source is a value that a statistic may have after an update.
type source[T comparable] struct {
	value T
	// name is empty for the right value.
	name string
}

// sources drops a value that an earlier source has.
func sources[T comparable](all ...source[T]) (distinct []source[T]) {
	for _, s := range all {
		if !slices.ContainsFunc(distinct, func(other source[T]) bool { return other.value == s.value }) {
			distinct = append(distinct, s)
		}
	}
	return distinct
}

// staleness is a guess at the statistics after an update, with the names of those that are wrong.
type staleness struct {
	statistics
	names []string
}

// guesses puts the fewest wrong statistics first.
func (u update) guesses() (all []staleness) {
	fresh, old, ever := statisticsOf(u.after()), statisticsOf(u.before), statisticsOf(u.before, u.added)
	means := []source[float64]{{fresh.mean, ""}}
	for _, other := range []statistics{old, ever} {
		means = append(means,
			source[float64]{other.mean, "the mean length"},
			source[float64]{other.mean * float64(other.n) / float64(fresh.n), "the total length"},
			source[float64]{fresh.mean * float64(fresh.n) / float64(other.n), "the count that the total length is divided by"})
	}
	for _, n := range sources(source[int]{fresh.n, ""}, source[int]{old.n, "N"}, source[int]{ever.n, "N"}) {
		for _, df := range sources(source[int]{fresh.df, ""}, source[int]{old.df, "df"}, source[int]{ever.df, "df"}) {
			for _, mean := range sources(means...) {
				names := slices.DeleteFunc([]string{n.name, df.name, mean.name}, func(name string) bool { return name == "" })
				if guess := (statistics{n.value, df.value, mean.value}); len(names) > 0 && guess == statisticsOf(guess.corpus().documents()) {
					all = append(all, staleness{guess, names})
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b staleness) int { return len(a.names) - len(b.names) })
	return all
}

// watchedIn returns the scores in a fresh index.
func (s *searcher) watchedIn(docs []rank.Document) map[string]float64 {
	s.index(docs)
	return s.scores(word(0))
}

func (s *searcher) explainStale(u update, got map[string]float64) explanation {
	unexplained := says("after %s, documents that it did not touch score otherwise than in a fresh index", u.operation)
	// A guess proves nothing of a ranker whose scores depend on more than the three statistics.
	for _, docs := range [][]rank.Document{u.before, u.after()} {
		if !s.watchedAlike(s.watchedIn(docs), s.watchedIn(statisticsOf(docs).corpus().documents())) {
			return unexplained
		}
	}
	for _, guess := range u.guesses() {
		if !s.watchedAlike(got, s.watchedIn(guess.corpus().documents())) {
			continue
		}
		last := len(guess.names) - 1
		stale := strings.TrimPrefix(strings.Join(guess.names[:last], ", ")+" and "+guess.names[last], " and ")
		e := says("%s leaves %s stale", u.operation, stale)
		switch {
		case s.apply(u, false) && s.watchedAlike(s.scores(word(0)), s.watchedIn(u.after())):
			e.summary += ", but only after an earlier search, so a cache is not cleared"
			return e.named("statistics-cached", "Clear the cache at every update.")
		case u.operation == "delete" && len(guess.names) == 3:
			return e.named("deleted-documents-counted", "Take them out of N, df and the mean length, or merge them away before searching.")
		}
		return e.named("stale-statistics", fmt.Sprintf("Keep %s current through %s.", stale, u.operation))
	}
	return unexplained
}
