package dialect

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
)

// scorer is a dialect bound to a corpus and a query.
type scorer struct {
	Dialect
	corpus  *Corpus
	n       int
	mean    float64
	lengths []float64
	// k is the numerator, and absent the tf part of a term that a document lacks.
	k, absent float64
	// rounding is the most that TermDecimals moves one term.
	rounding float64

	// norms, under [Cosine], is the length of each document's vector.
	norms []float64

	terms []queryTerm
	// times is the sum of the weights' times.
	times float64
}

// weight is the part of a term's score that is the same in every document.
type weight struct {
	idf, times float64
	// query is the term's weight under the query norm.
	query float64
	// value is the product of those three, and size its magnitude as float32 errors see it.
	value, size float64
}

func (d Dialect) bind(c *Corpus, terms []queryTerm) scorer {
	s := scorer{Dialect: d, corpus: c, n: len(c.lengths), lengths: c.lengths, k: d.K(), absent: d.absentPart(), terms: terms}
	total := c.total
	if d.Length == DistinctTokens {
		s.lengths, total = c.vocabulary().distinct, c.vocabulary().total
	}
	switch d.EmptyDocs {
	case SkipEmpty:
		s.n -= c.empty
	case OneTokenEmpty:
		total += float64(c.empty)
	case CountEmpty:
	}
	switch size := float64(max(s.n, 1)); {
	case c.forcedMean != 0:
		s.mean = c.forcedMean
	case d.MeanLength == VocabularyMean:
		s.mean = math.Ceil(float64(c.vocabulary().size) / size)
	default:
		s.mean = total / size
	}
	if d.Norm == Cosine {
		s.norms = s.vectorLengths()
	}
	if d.TermDecimals > 0 {
		s.rounding = math.Pow10(-d.TermDecimals) / 2
	}
	return s
}

// logSlack is added to an IDF's size: a logarithm near 0 keeps the absolute error of its argument.
const logSlack = 0.25

// weigh appends the weight of each query term to buf.
func (s *scorer) weigh(buf []weight) []weight {
	squares := 0.0
	for _, t := range s.terms {
		w := weight{times: s.QueryTerms.times(t.repeats), query: 1}
		idf, floored := s.idf(len(t.docs))
		if s.Norm == Cosine && len(t.docs) > 0 {
			squares += w.times * w.times * idf * idf
		} else if s.Norm != Cosine && !math.IsInf(idf, 0) {
			squares += w.times * idf * idf
		}
		if len(t.docs) > 0 {
			w.idf, w.size = idf, math.Abs(idf)
		}
		if len(t.docs) > 0 && !floored {
			w.size += logSlack
		}
		s.times += w.times
		buf = append(buf, w)
	}
	for i := range buf {
		w := &buf[i]
		if (s.QueryNorm == UnitIDF || s.Norm == Cosine) && squares > 0 {
			w.query = w.idf / math.Sqrt(squares)
		}
		w.value, w.size = w.idf*w.times*w.query, w.size*w.times*math.Abs(w.query)
	}
	return buf
}

// HasNegativeIDF reports whether the dialect weighs some term of the query below 0.
func (d Dialect) HasNegativeIDF(c *Corpus, query string) bool {
	s := d.bind(c, c.parse(query))
	return slices.ContainsFunc(s.weigh(nil), func(w weight) bool { return w.idf < 0 })
}

// outcome is one document's score before the dialect's factor.
type outcome struct {
	sum, reward, slack float64
	matched            int
}

func (o outcome) value() float64 { return o.sum * o.reward }

// score is the formula, for a document with the given frequency of each query term.
func (s *scorer) score(weights []weight, doc int, tf []float64) outcome {
	var o outcome
	var size, timesMatched float64
	norm := s.norm(doc)
	for j := range weights {
		if tf[j] == 0 && s.absent == 0 {
			continue
		}
		w, part := &weights[j], s.tfPart(tf[j], norm)
		o.sum += w.value * part
		if tf[j] > 0 {
			o.matched++
			timesMatched += w.times
			// Lucene takes K·T as K − K·(1 − T), so a small part has the error of a large one.
			part = max(part, s.k)
		}
		size += w.size * part
	}
	o.reward = s.Coordination.reward(o.matched, timesMatched/max(s.times, 1))
	if s.Norm == Cosine && s.norms[doc] > 0 {
		o.reward /= s.norms[doc]
	}
	o.slack = o.reward * agree.Float32Slack(size, int(s.times))
	o.slack += o.reward * timesMatched * s.rounding / math.Abs(s.Factor)
	return o
}

// returns reports whether the dialect must return a document.
func (s *scorer) returns(o outcome) bool {
	return o.matched > 0 && (s.Match == AnyTerm || o.matched == len(s.terms))
}

func (s *scorer) expect(id string, o outcome) agree.Score {
	return agree.Within(id, s.Factor*o.value(), math.Abs(s.Factor)*o.slack)
}

// AppendScores appends the expected score of each counted document to buf. A document without a
// query term has one too, usually 0, since some engines return such documents.
func (d Dialect) AppendScores(buf []agree.Score, counts *Counts) []agree.Score {
	var room [12]weight
	s := d.bind(counts.corpus, counts.terms)
	weights := s.weigh(room[:0])
	for i, doc := range counts.docs {
		if doc < 0 {
			buf = append(buf, agree.Score{ID: counts.ids[i], Stray: true})
			continue
		}
		o := s.score(weights, doc, counts.row(i))
		score := s.expect(counts.ids[i], o)
		score.Stray = o.matched > 0 && !s.returns(o)
		buf = append(buf, score)
	}
	return buf
}

// vectorLengths returns the length of each document's TF-IDF vector, which takes a walk over every term.
func (s *scorer) vectorLengths() []float64 {
	if known, ok := s.corpus.norms.Load(s.Dialect); ok {
		return known.([]float64)
	}
	lengths := make([]float64, len(s.lengths))
	for _, text := range s.corpus.index.Terms() {
		docs, tf := s.corpus.index.Frequencies(text)
		idf, _ := s.idf(len(docs))
		for at, doc := range docs {
			lengths[doc] = math.Hypot(lengths[doc], idf*s.tfPart(tf[at], 1))
		}
	}
	s.corpus.norms.Store(s.Dialect, lengths)
	return lengths
}
