package spec_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// documentsOf numbers texts from d1. A text may have a title, as "title | text".
func documentsOf(texts ...string) []rank.Document {
	docs := make([]rank.Document, len(texts))
	for i, text := range texts {
		docs[i] = rank.Document{ID: fmt.Sprint("d", i+1), Text: text}
		if title, rest, ok := strings.Cut(text, "|"); ok {
			docs[i].Title, docs[i].Text = title, rest
		}
	}
	return docs
}

// pets is the worked example: lengths 5, 2, 6 and 4, whose mean is 4.25.
func pets() []rank.Document {
	return documentsOf("cat cat cat cat dog", "cat fish", "dog dog bird bird bird bird", "fish fish fish dog")
}

func rankerConfig(name string, pairs ...string) (retrieve.Config, error) {
	given, err := settings.Parse(pairs)
	if err != nil {
		return retrieve.Config{}, err
	}
	return retrieve.Configure(name, given)
}

// rankerOf builds a ranker as --ranker and --set do.
func rankerOf(docs []rank.Document, name string, pairs ...string) *retrieve.Ranker {
	config, err := rankerConfig(name, pairs...)
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	ranker, err := retrieve.New(docs, config)
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return ranker
}

func indexOf(docs []rank.Document, params bm25.Params) *bm25.Index {
	index, err := bm25.New(docs, params)
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return index
}

// scoring matches a hit whose score was worked out by hand.
func scoring(id string, score float64) OmegaMatcher {
	return And(HaveField("ID", id), HaveField("Score", About(score)))
}

// drawWords draws from so few words that terms repeat and documents tie.
func drawWords(t *rapid.T, label string, most int) string {
	word := rapid.SampledFrom([]string{"cat", "dog", "fish", "bird", "newt", "Ёж"})
	return strings.Join(rapid.SliceOfN(word, 0, most).Draw(t, label), " ")
}

func drawDocuments(t *rapid.T) []rank.Document {
	docs := make([]rank.Document, rapid.IntRange(1, 14).Draw(t, "documents"))
	for i := range docs {
		docs[i] = rank.Document{
			ID: fmt.Sprint("d", i+1), Title: drawWords(t, "title", 2), Text: drawWords(t, "text", 8),
			Fields: map[string]string{"summary": drawWords(t, "summary", 3)},
		}
	}
	return docs
}

func drawLexicalParams(t *rapid.T, formulas ...bm25.Formula) bm25.Params {
	weight, b := rapid.SampledFrom([]float64{1, 0, 0.5, 2, 3.25}), rapid.SampledFrom([]float64{0.75, 0, 0.4, 1})
	params := bm25.Params{
		Formula: rapid.SampledFrom(formulas).Draw(t, "formula"),
		K1:      rapid.SampledFrom([]float64{1.5, 0, 0.9, 1.2, 100}).Draw(t, "k1"),
		B:       b.Draw(t, "b"),
		Weights: map[string]float64{
			"title": weight.Draw(t, "weight.title"), "summary": weight.Draw(t, "weight.summary"),
			"text": rapid.SampledFrom([]float64{1, 0.5}).Draw(t, "weight.text"),
		},
		Distinct: rapid.Bool().Draw(t, "distinct"),
	}
	if params.Formula == bm25.BM25F {
		params.FieldB = map[string]float64{"title": b.Draw(t, "b.title")}
	}
	return params
}

func drawAnyLexicalParams(t *rapid.T) bm25.Params {
	return drawLexicalParams(t, bm25.BM25, bm25.BM25F, bm25.TFIDF)
}

// textbookRanker tokenizes documents once, and ranks them under parameters that weigh every field.
func textbookRanker(docs []rank.Document) func(bm25.Params, string) []rank.Hit {
	names := []string{"title", "text", "summary"}
	ids, tokens := []string{}, map[string][][]string{}
	for _, doc := range docs {
		ids = append(ids, doc.ID)
		for _, name := range names {
			tokens[name] = append(tokens[name], textbook.Tokens(doc.Field(name)))
		}
	}
	return func(params bm25.Params, text string) []rank.Hit {
		corpus, query := textbook.Corpus{IDs: ids}, textbook.Tokens(text)
		for _, name := range names {
			b, own := params.FieldB[name]
			if !own {
				b = params.B
			}
			corpus.Fields = append(corpus.Fields, textbook.Field{Weight: params.Weights[name], B: b, Tokens: tokens[name]})
		}
		if params.Distinct {
			query = slices.Compact(slices.Sorted(slices.Values(query)))
		}
		switch params.Formula {
		case bm25.BM25F:
			return corpus.BM25F(query, params.K1)
		case bm25.TFIDF:
			return corpus.TFIDF(query)
		}
		return corpus.BM25(query, params.K1, params.B)
	}
}

// expectTextbookScores demands the same documents with the same scores, in the one order.
func expectTextbookScores(t *rapid.T, g Gomega, formula bm25.Formula) {
	docs, params, query := drawDocuments(t), drawLexicalParams(t, formula), drawWords(t, "query", 5)
	byID := func(hits []rank.Hit) map[string]float64 {
		scores := map[string]float64{}
		for _, hit := range hits {
			scores[hit.ID] = hit.Score
		}
		return scores
	}
	got, want := indexOf(docs, params).Search(query, 0), textbookRanker(docs)(params, query)
	g.Expect(got).To(HaveLen(len(want)))
	g.Expect(byID(got)).To(CloseTo(byID(want)))
	g.Expect(slices.IsSortedFunc(got, rank.Compare)).To(BeTrue())
}
