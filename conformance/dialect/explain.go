package dialect

import (
	"fmt"

	"github.com/rankspec/rankspec/conformance/internal/agree"
)

// Explanation is the arithmetic behind one expected score: Reward · Factor · Σ of the terms' contributions.
type Explanation struct {
	Score float64
	// Documents is N.
	Documents                int
	Length, MeanLength, Norm float64
	// Terms are the query's distinct terms, in order.
	Terms          []Term
	Reward, Factor float64

	usesLength bool
	// reward names Reward.
	reward string
}

// Term is one query term's contribution: IDF · Part · Times · QueryWeight.
type Term struct {
	Text string
	TF   float64
	DF   int
	// Part is the dialect's weighing of TF.
	IDF, Part, Times, QueryWeight, Contribution float64
}

// Explain returns the arithmetic of a document's score, or false when the corpus lacks the document.
func (d Dialect) Explain(c *Corpus, query, id string) (Explanation, bool) {
	counts := c.Count(query, []string{id})
	doc := counts.docs[0]
	if doc < 0 {
		return Explanation{}, false
	}
	s := d.bind(c, counts.terms)
	weights := s.weigh(nil)
	o := s.score(weights, doc, counts.tf)
	e := Explanation{
		Score: s.expect(id, o).Value, Documents: s.n, Length: s.length(doc), MeanLength: s.mean, Norm: s.norm(doc),
		Reward: o.reward, Factor: d.Factor, usesLength: d.uses("length"), reward: "coordination",
	}
	if d.Norm == Cosine {
		e.reward = "document norm"
	}
	for j, w := range weights {
		part := s.tfPart(counts.tf[j], e.Norm)
		e.Terms = append(e.Terms, Term{
			Text: s.terms[j].text, TF: counts.tf[j], DF: len(s.terms[j].docs),
			IDF: w.idf, Part: part, Times: w.times, QueryWeight: w.query, Contribution: w.value * part,
		})
	}
	return e, true
}

// Lines writes the arithmetic out, a line for each term that takes part.
func (e Explanation) Lines() []string {
	number := agree.Number
	lines := []string{fmt.Sprintf("%d documents", e.Documents)}
	if e.Documents == 1 {
		lines[0] = "1 document"
	}
	if e.usesLength {
		lines[0] += fmt.Sprintf("; length %s, mean length %s, length norm %s", number(e.Length), number(e.MeanLength), number(e.Norm))
	}
	sum := 0.0
	for _, t := range e.Terms {
		if t.Part == 0 || t.DF == 0 {
			continue
		}
		sum += t.Contribution
		lines = append(lines, fmt.Sprintf("%s (tf %s, df %d): idf %s × tf part %s%s%s = %s",
			t.Text, number(t.TF), t.DF, number(t.IDF), number(t.Part),
			multiplied("repeats", t.Times), multiplied("query weight", t.QueryWeight), number(t.Contribution)))
	}
	if len(lines) == 1 {
		return []string{"the document holds no term of the query"}
	}
	if scaling := multiplied(e.reward, e.Reward) + multiplied("factor", e.Factor); scaling != "" {
		return append(lines, fmt.Sprintf("sum %s%s = %s", number(sum), scaling, number(e.Score)))
	}
	if len(lines) > 2 {
		return append(lines, "sum "+number(sum))
	}
	return lines
}

func multiplied(name string, factor float64) string {
	if factor == 1 {
		return ""
	}
	return " × " + name + " " + agree.Number(factor)
}
