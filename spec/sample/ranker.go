package sample

import (
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
	"github.com/rankspec/rankspec/impl/tune"
	"github.com/rankspec/rankspec/spec/textbook"
)

// Config reads a ranker's name and its key=value settings.
func Config(name string, pairs ...string) (retrieve.Config, error) {
	given, err := settings.Parse(pairs)
	if err != nil {
		return retrieve.Config{}, err
	}
	return retrieve.Configure(name, given)
}

// Ranker builds a ranker as --ranker and --set do.
func Ranker(docs []rank.Document, name string, pairs ...string) *retrieve.Ranker {
	config, err := Config(name, pairs...)
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	ranker, err := retrieve.New(docs, config)
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return ranker
}

// Index builds a lexical index.
func Index(docs []rank.Document, params bm25.Params) *bm25.Index {
	index, err := bm25.New(docs, params)
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return index
}

// Tuner reads what verify tune takes: a ranker, its fixed settings and the axes of a grid.
func Tuner(ranker, fixed string, axes ...string) (*tune.Tuner, error) {
	s, err := settings.Parse(strings.Fields(fixed))
	Expect(err).NotTo(HaveOccurred())
	grid, err := tune.ParseGrid(axes)
	if err != nil {
		return nil, err
	}
	return tune.New(ranker, s, grid)
}

// DrawParams draws parameters for one of the formulas, with a weight for every field.
func DrawParams(t *rapid.T, formulas ...bm25.Formula) bm25.Params {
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

// DrawAnyParams is DrawParams over every formula.
func DrawAnyParams(t *rapid.T) bm25.Params {
	return DrawParams(t, bm25.BM25, bm25.BM25F, bm25.TFIDF)
}

// TextbookRanker tokenizes documents once, and ranks them under parameters that weigh every field.
func TextbookRanker(docs []rank.Document) func(bm25.Params, string) []rank.Hit {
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
