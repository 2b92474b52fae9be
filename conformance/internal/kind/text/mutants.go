package text

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

type mutation = func(*reference.Ranker)

// with computes a changed dialect.
func (f formula) with(change func(*dialect.Dialect)) mutation {
	return func(r *reference.Ranker) {
		changed := f
		change(&changed.dialect)
		r.Text = changed.search
	}
}

func (f formula) withIDF(idf dialect.IDF) mutation {
	return f.with(func(d *dialect.Dialect) {
		d.IDF = idf
		*d = d.WithUsualNumbers(f.dialect)
	})
}

func (f formula) withMeanLength(mean func(total float64, docs int) float64) mutation {
	return func(r *reference.Ranker) {
		r.Text = func(docs []rank.Document, query string) ([]rank.Hit, error) {
			corpus, err := f.count(docs)
			if err != nil {
				return nil, err
			}
			return f.dialect.Search(corpus.WithMeanLength(mean(corpus.TotalLength(), len(docs))), query), nil
		}
	}
}

func (f formula) withWeights(title, text float64) mutation {
	params := f.params
	params.Weights = map[string]float64{"title": title, "text": text}
	return func(r *reference.Ranker) { r.Text = formula{f.dialect, &counter{params: params}}.search }
}

func (f formula) bm25Mutants() []law.Mutant {
	scores, negative := []string{bm25Scores}, []string{bm25Scores, "bm25/idf-non-negative"}
	return append([]law.Mutant{{
		Name: "negative-idf", Laws: negative, Mutate: f.withIDF(dialect.RSJ), Declare: []string{"idf=rsj"},
		Cause:  "The IDF is ln(x), which turns negative for terms in over half of the documents.",
		Remedy: "Use ln(1 + x).",
	}, {
		Name: "zero-idf", Laws: scores, Mutate: f.withIDF(dialect.FloorZero),
		Cause:  "The IDF is ln(x) floored at zero, so a term in half of the documents or more counts for nothing.",
		Remedy: "Use ln(1 + x).",
	}, {
		Name: "negative-idf-floor", Laws: negative, Mutate: f.withIDF(dialect.FloorEpsilon),
		Cause:  "A negative IDF is replaced by a share of the mean IDF, and that floor can itself be negative.",
		Remedy: "Use ln(1 + x), which needs no floor.",
	}, {
		Name: "stray-tf", Laws: []string{bm25Scores, "bm25/saturation"},
		Cause:  "Each term's score is multiplied by its frequency a second time, so repeating a word never stops paying.",
		Remedy: "Add a term's score once per document, not once per occurrence.",
		Mutate: f.with(func(d *dialect.Dialect) { d.TF, d.Delta = dialect.BM25LTimesTF, 0 }),
	}, {
		Name: "mean-length-off-by-one", Laws: scores,
		Cause:  "The mean length is the total length divided by N + 1.",
		Remedy: "Divide by N, the number of documents.",
		Mutate: f.withMeanLength(func(total float64, docs int) float64 { return total / float64(docs+1) }),
	}, {
		Name: "k1-ignored", Laws: scores, Under: []string{"k1=2"}, Mutate: f.with(func(d *dialect.Dialect) { d.K1 = 1.2 }),
		Cause: "The scores are those of the usual k1 = 1.2, and not of the declared one.", Remedy: "Pass k1 through to the scorer.",
	}, {
		Name: "b-ignored", Laws: scores, Under: []string{"b=0.4"}, Mutate: f.with(func(d *dialect.Dialect) { d.B = 0.75 }),
		Cause: "The scores are those of the usual b = 0.75, and not of the declared one.", Remedy: "Pass b through to the scorer.",
	}, {
		Name: "constant-mean-length", Laws: scores, Mutate: f.withMeanLength(func(float64, int) float64 { return 256 }),
		Cause: "The mean length is a constant, whatever is indexed.", Remedy: "Compute it from the indexed documents.",
	}, {
		Name: "sign-reversed", Laws: append(slices.Clone(negative), "bm25/term-frequency", "bm25/length", "bm25/rarity"),
		Cause:  "The scores have the opposite sign, so sorting by score puts the worst match first.",
		Remedy: "Negate them.",
		Mutate: f.with(func(d *dialect.Dialect) { d.Factor *= -1 }),
	}, {
		Name: "idf-per-shard", Laws: []string{bm25Scores, "bm25/equal-documents"}, Mutate: f.scoreByShard,
		Cause:  "Each shard scores with its own N and df, so a score depends on where its document is stored.",
		Remedy: "Use one shard, or gather the statistics of all shards before scoring.",
	}, {
		Name: "fractional-weight-truncated", Laws: []string{"bm25/fields"}, Under: []string{"weight.title=0.5"},
		Cause:  "A field's weight is cut to a whole number, so one below 1 is read as 0.",
		Remedy: "Multiply the field's term counts by the weight; do not repeat its text.",
		Mutate: f.withWeights(math.Trunc(f.params.Weight("title")), math.Trunc(f.params.Weight("text"))),
	}, {
		Name: "title-ignored", Laws: []string{"bm25/fields"}, Mutate: f.withWeights(0, 1), Declare: []string{"weight.title=0"},
		Cause: "Titles are not searched.", Remedy: "Index the title with the text.",
	}, {
		Name: "all-terms-required", Laws: []string{bm25Scores, "bm25/matches"}, Declare: []string{"match=all"},
		Cause: "Only documents with every term of the query are returned.", Remedy: "Join the terms with OR.",
		Mutate: f.with(func(d *dialect.Dialect) { d.Match = dialect.AllTerms }),
	}}, f.sharedMutants(bm25Scores)...)
}

func (f formula) tfidfMutants() []law.Mutant {
	return append([]law.Mutant{{
		Name: "raw-frequency", Laws: []string{"tfidf/scores"},
		Cause:  "A term counts with its frequency, not with 1 + ln of it.",
		Mutate: f.with(func(d *dialect.Dialect) { d.TF = dialect.Raw }),
	}}, f.sharedMutants("tfidf/scores")...)
}

func (f formula) sharedMutants(scores string) []law.Mutant {
	return []law.Mutant{{
		Name: "deleted-documents-counted", Laws: []string{"ranker/delete", "ranker/edit"}, Mutate: f.countDeleted,
		Cause:  "Deleted documents stay in the statistics: the others score as they did before.",
		Remedy: "Take them out of N, df and the mean length, or merge them away before searching.",
	}, {
		Name: "nan-for-empty-field", Laws: []string{law.Finite}, Mutate: divideByMeanTitle, Shows: curedByFillingFields,
		Cause:  "Scores are NaN when a field is empty in every document: its mean length is 0, and is divided by.",
		Remedy: "Give a field whose mean length is 0 a length norm of 1.",
	}, law.SizeLimitIn(scores, ranker.KeepFirstWords)}
}

func (f formula) countDeleted(r *reference.Ranker) {
	var deleted []rank.Document
	r.Before = func(q *protocol.Request) error {
		if q.Op == protocol.OpIndex {
			deleted = nil
		}
		for _, d := range r.Docs {
			if q.Op == protocol.OpDelete && slices.Contains(q.IDs, d.ID) {
				d.ID = fmt.Sprint("deleted ", len(deleted))
				deleted = append(deleted, d)
			}
		}
		return nil
	}
	r.Text = func(docs []rank.Document, query string) ([]rank.Hit, error) {
		hits, err := f.search(slices.Concat(docs, deleted), query)
		return reference.Among(hits, cases.Case{Docs: docs}.IDs()), err
	}
}

func (f formula) scoreByShard(r *reference.Ranker) {
	r.Text = func(docs []rank.Document, query string) (all []rank.Hit, err error) {
		for shard := range 2 {
			own := slices.DeleteFunc(slices.Clone(docs), func(d rank.Document) bool { return reference.ShardOf(d.ID) != shard })
			hits, shardErr := f.search(own, query)
			all, err = append(all, hits...), errors.Join(err, shardErr)
		}
		return all, err
	}
}

func divideByMeanTitle(r *reference.Ranker) {
	r.AfterText(func(hits []rank.Hit, docs []rank.Document) []rank.Hit {
		if slices.ContainsFunc(docs, func(d rank.Document) bool { return d.Title != "" }) {
			return hits
		}
		return reference.Rescored(hits, func(rank.Hit) float64 { return math.NaN() })
	})
}

func curedByFillingFields(s *law.Session, f *law.Finding) (bool, error) {
	filled := f.Counterexample.Fresh()
	titles := slices.ContainsFunc(filled.Docs, func(d rank.Document) bool { return d.Title != "" })
	texts := slices.ContainsFunc(filled.Docs, func(d rank.Document) bool { return d.Text != "" })
	if titles && texts || slices.ContainsFunc(filled.Docs, ranker.IsEmpty) {
		return false, nil
	}
	for i, d := range filled.Docs {
		filled.Docs[i].Title, filled.Docs[i].Text = d.Title+d.Text, d.Title+d.Text
	}
	return s.CuredBy(ranker.CheckReply, f, filled)
}
