package identify

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/leastsquares"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// Answer is a ranker's hits for one query.
type Answer struct {
	Query rank.Query
	Hits  []rank.Hit
}

// counted is an answer with the counts behind its scores.
type counted struct {
	Answer
	counts *dialect.Counts
}

const (
	// mostQueries and mostHits spread the examined scores over a large run.
	mostQueries = 500
	mostHits    = mostExamined / mostQueries
	// sampleCells bounds the query terms times hits that each step of a fit works through.
	sampleCells = 1200
	// rounds is how often a fit to the sample may be tried again with scores that refuted it.
	rounds = 4
)

// Lexical fits the BM25 dialects and TF-IDF to a ranker's answers on a corpus. It assumes that the
// ranker has the corpus's tokens and its true mean length. Unknown documents and scores that are not
// finite are passed over.
func Lexical(corpus *dialect.Corpus, answers []Answer, precision agree.Precision) Result {
	examined := count(corpus, evenly(answers, mostQueries), mostHits)
	sample := sampleOf(corpus, examined)
	for round := 1; ; round++ {
		s := newSearch(sample, precision)
		if !s.suffices() {
			return Result{Outcome: Inconclusive, Examined: len(printedScores(examined))}
		}
		fits := s.run()
		if len(fits) == 0 {
			return s.miss(corpus, examined)
		}
		survivors, refuting := confirm(corpus, fits, examined, precision)
		switch {
		case len(refuting) > 0 && round < rounds:
			sample = append(sample, refuting...)
		case len(survivors) == 0:
			return noFit(describe(fits[0]), listsOf(fits[0], examined), precision)
		default:
			return s.conclude(survivors, len(printedScores(examined)))
		}
	}
}

// miss gives the nearest formula. A wrong IDF bends its k1 and b, so those of a free fit take their place.
func (s *search) miss(corpus *dialect.Corpus, examined []counted) Result {
	nearest := s.nearest()
	free := fitFreely(corpus, examined, nearest, s.precision)
	if free != nil {
		nearest = s.nearestIDF(free.dialect)
	}
	result := noFit(describe(nearest), listsOf(nearest, examined), s.precision)
	if result.Outcome == NoFit {
		result.Free = free
	}
	return result
}

// nearestIDF keeps a dialect's k1 and b, and gives it the IDF and the factor that come closest.
func (s *search) nearestIDF(d dialect.Dialect) dialect.Dialect {
	nearest, closest := d, math.Inf(1)
	for _, form := range idfForms(d) {
		m := s.model(&form, true)
		m.knobs = slices.DeleteFunc(m.knobs, func(k leastsquares.Knob) bool { return k.Name != "factor" && k.Name != "epsilon" })
		form.Factor = 1
		form.Factor = m.scale()
		m.approach()
		for _, form.Factor = range []float64{1, form.Factor} {
			if cost := m.cost(m.robust); cost < closest {
				nearest, closest = form, cost
			}
		}
	}
	return nearest
}

// count takes up to n usable hits of each answer.
func count(corpus *dialect.Corpus, answers []Answer, n int) []counted {
	all := make([]counted, len(answers))
	parallel.For(len(answers), func(i int) {
		a := answers[i]
		a.Hits = slices.DeleteFunc(slices.Clone(evenly(a.Hits, n)), func(hit rank.Hit) bool {
			return !finite(hit.Score) || !corpus.Has(hit.ID)
		})
		all[i] = counted{a, corpus.Count(a.Query.Text, rank.IDs(a.Hits))}
	})
	return slices.DeleteFunc(all, func(c counted) bool { return len(c.Hits) == 0 })
}

// sampleOf thins the hits of each answer, and then the answers, until a fit is quick.
func sampleOf(corpus *dialect.Corpus, examined []counted) []counted {
	const fewestHits, fewestAnswers = 8, 8
	hits, answers := mostHits, len(examined)
	for cells(evenly(examined, answers), hits) > sampleCells && answers > fewestAnswers {
		if hits > fewestHits {
			hits = hits * 3 / 4
		} else {
			answers = answers * 3 / 4
		}
	}
	var chosen []Answer
	for _, c := range evenly(examined, answers) {
		chosen = append(chosen, c.Answer)
	}
	return count(corpus, chosen, hits)
}

func cells(answers []counted, hits int) int {
	total := 0
	for _, c := range answers {
		total += min(len(c.Hits), hits) * c.counts.Terms()
	}
	return total
}

func printedScores(answers []counted) []float64 {
	var scores []float64
	for _, c := range answers {
		for _, hit := range c.Hits {
			scores = append(scores, hit.Score)
		}
	}
	return scores
}

func listsOf(d dialect.Dialect, answers []counted) []agree.List {
	lists := make([]agree.List, len(answers))
	for i, c := range answers {
		lists[i] = agree.List{Query: c.Query.ID, Hits: c.Hits, Want: d.AppendScores(nil, c.counts)}
	}
	return lists
}

// confirm holds dialects that fit the sample to all examined scores. For each that fails, it returns
// the scores that refute it most.
func confirm(corpus *dialect.Corpus, fits []dialect.Dialect, examined []counted, precision agree.Precision) (survivors []dialect.Dialect, refuting []counted) {
	faults := make([][]agree.Fault, len(fits))
	parallel.For(len(fits), func(i int) {
		faults[i] = agree.Compare(listsOf(fits[i], examined), 0, precision).Unequal.Worst
	})
	var answers []Answer
	for i, d := range fits {
		if len(faults[i]) == 0 {
			survivors = append(survivors, d)
		}
		for _, fault := range faults[i] {
			at := slices.IndexFunc(examined, func(c counted) bool { return c.Query.ID == fault.Query })
			answers = append(answers, Answer{examined[at].Query, []rank.Hit{{ID: fault.Doc, Score: *fault.Actual}}})
		}
	}
	return survivors, count(corpus, answers, 1)
}
