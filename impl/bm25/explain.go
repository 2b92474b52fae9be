package bm25

import (
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/internal/maxscore"
	"github.com/rankspec/rankspec/impl/internal/postings"
)

// Explanation is the arithmetic behind one document's score.
type Explanation struct {
	// Score is the score that [Index.Search] gives, and the sum of the terms' contributions.
	Score   float64 `json:"score"`
	Formula Formula `json:"formula"`
	K1      float64 `json:"k1"`
	B       float64 `json:"b"`
	// Documents is the size of the corpus.
	Documents  int     `json:"documents"`
	Length     float64 `json:"length"`
	MeanLength float64 `json:"mean_length"`
	// Norm is the document's length norm in BM25, and 1 in the other formulas.
	Norm float64 `json:"norm"`
	// Terms are the distinct query terms that the document holds, in the query's order.
	Terms []Term `json:"terms"`
}

// Term is one query term's part in a score.
type Term struct {
	Term string `json:"term"`
	// Times is how often the term counts: how often the query has it.
	Times int     `json:"times"`
	DF    int     `json:"df"`
	IDF   float64 `json:"idf"`
	// TF is the sum over Fields of Weight · Count / Norm.
	TF           float64     `json:"tf"`
	Fields       []FieldPart `json:"fields"`
	Contribution float64     `json:"contribution"`
}

// FieldPart is one field's part in a term's frequency.
type FieldPart struct {
	Field  string  `json:"field"`
	Count  int     `json:"count"`
	Weight float64 `json:"weight"`
	// Norm is the field's length norm in BM25F, from the three numbers below, and 1 in the other formulas.
	Norm       float64 `json:"norm"`
	B          float64 `json:"b"`
	Length     int     `json:"length"`
	MeanLength float64 `json:"mean_length"`
}

// Explain returns the arithmetic of a document's score. A document with no query term scores 0.
func (x *Index) Explain(query, id string) (Explanation, error) {
	explanations, err := x.ExplainAll(query, []string{id})
	if err != nil {
		return Explanation{}, err
	}
	return explanations[0], nil
}

// ExplainAll is [Index.Explain] for many documents, at little more than the cost of one.
func (x *Index) ExplainAll(query string, ids []string) ([]Explanation, error) {
	s := x.current()
	terms := s.parse(query)
	lists, counts := s.lists(terms), make([][]postings.Posting, len(terms))
	for i, term := range terms {
		counts[i] = x.corpus.AppendPostings(nil, term.text)
	}
	explanations := make([]Explanation, len(ids))
	for i, id := range ids {
		doc, ok := x.corpus.Number(id)
		if !ok {
			return nil, fmt.Errorf("no document has the id %q", id)
		}
		e := Explanation{
			Score: maxscore.Score(lists, doc), Formula: s.Formula, K1: s.K1, B: s.B,
			Documents: x.Len(), Length: s.length(doc), MeanLength: s.meanLength, Norm: s.norms[doc],
		}
		for j, term := range terms {
			if part, held := s.explainTerm(term, counts[j], doc); held {
				e.Terms = append(e.Terms, part)
			}
		}
		explanations[i] = e
	}
	return explanations, nil
}

func (s *scorer) explainTerm(term queryTerm, all []postings.Posting, doc int) (Term, bool) {
	t := Term{Term: term.text, Times: term.times}
	at, _ := slices.BinarySearchFunc(all, doc, func(p postings.Posting, doc int) int { return int(p.Doc) - doc })
	for ; at < len(all) && int(all[at].Doc) == doc; at++ {
		p := all[at]
		if stats := s.fields[p.Field]; stats.weight > 0 {
			t.TF += stats.weight * float64(p.Count) / s.fieldNorm(p)
			t.Fields = append(t.Fields, FieldPart{
				Field: s.corpus.Fields()[p.Field], Count: int(p.Count), Weight: stats.weight, Norm: s.fieldNorm(p),
				B: stats.b, Length: s.corpus.Length(doc, int(p.Field)), MeanLength: stats.meanLength,
			})
		}
	}
	if len(t.Fields) == 0 {
		return t, false
	}
	list := s.list(term.text)
	t.DF, t.IDF = list.Len(), IDF(s.searcher.Len(), list.Len())
	t.Contribution = float64(term.times) * list.Impact(doc)
	return t, true
}
