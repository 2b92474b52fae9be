package locate_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
)

// expect holds differences to a list such as "idf/negative-idf tf", and to a phrase.
func expect(t *testing.T, differences []locate.Difference, want, phrase string) {
	t.Helper()
	var got []string
	for _, d := range differences {
		got = append(got, strings.TrimSuffix(string(d.Part)+"/"+d.Fault, "/"))
	}
	if all := summaries(differences); strings.Join(got, " ") != want || !strings.Contains(all, phrase) {
		t.Errorf("want %s and %q, got %s", want, phrase, all)
	}
}

func TestTextFaultsAreNamed(t *testing.T) {
	const rsj, half = "ln((N - df + 0.5)/(df + 0.5))", "1 - b + b*length/"
	for _, c := range []struct {
		want, phrase string
		change       func(r *ranker)
	}{
		{"", "", func(*ranker) {}},
		{"idf/negative-idf", "idf=rsj", func(r *ranker) { r.idf = rsj }},
		{"idf/zero-idf", "", func(r *ranker) { r.idf = "max(0, " + rsj + ")" }},
		{"idf/df-counts-occurrences", "another document repeats the word", func(r *ranker) { r.idf = strings.ReplaceAll(r.idf, "df", "occurrences") }},
		{"idf/idf-per-shard", "", func(r *ranker) { r.shards = 3 }},
		{"tf/stray-tf", "", func(r *ranker) { r.tf = "tf*" + r.tf }},
		{"tf/k1-ignored", "k1 = 1.2", func(r *ranker) { r.k1 = 1.2 }},
		{"length/b-ignored", "b = 0.4", func(r *ranker) { r.b = 0.4 }},
		{"length", "without its parentheses", func(r *ranker) { r.tf = "tf*(k1 + 1)/(tf + k1*1 - b + b*length/mean)" }},
		{"length/constant-mean-length", "256", func(r *ranker) { r.length = half + "256" }},
		{"length/mean-length-off-by-one", "N + 1", func(r *ranker) { r.length = half + "(mean*N/(N + 1))" }},
		{"length/length-counts-characters", "", func(r *ranker) { r.length = "1 - b + b*characters/mean" }},
		{"length", "rounded", func(r *ranker) { r.length = "1 - b + b*4*floor(length/4 + 1)/mean" }},
		{"query", "query_terms=distinct", func(r *ranker) { r.term = "score" }},
		{"factor/sign-reversed", "", func(r *ranker) { r.query = "0 - score" }},
		{"pruning/unsafe-pruning", "", func(r *ranker) { r.top = boundedBy(0.98) }},
		{"pruning/size-limit", "only 100 of", func(r *ranker) { r.top = stoppingAfter(func(int) int { return 100 }) }},
		{"updates/deleted-documents-counted", "N, df and the mean length", func(r *ranker) { r.stale = map[string]string{"delete": "N df mean"} }},
		{"updates/stale-statistics", "add leaves df stale", func(r *ranker) { r.stale = map[string]string{"add": "df"} }},
		{"updates/stale-statistics", "delete leaves N and the mean length stale", func(r *ranker) { r.stale = map[string]string{"delete": "N mean"} }},
		{"updates/statistics-cached", "N and df", func(r *ranker) { r.caches = true }},
		{"analysis/title-ignored", "", func(r *ranker) { r.title = 0 }},
		{"analysis/stemmed-on-one-side", "documents are stemmed", func(r *ranker) { r.inDocument = stem }},
		{"analysis/lower-cased-on-one-side", "queries are lower-cased", func(r *ranker) { r.inQuery = strings.ToLower }},
		{"", "", func(r *ranker) { r.inDocument, r.inQuery = stem, stem }},
		{"analysis/part-of-word-matched", "start with it", func(r *ranker) {
			r.inDocument = func(word string) string { return word[:min(6, len(word))] }
			r.inQuery = r.inDocument
		}},

		// A name survives a second fault.
		{"idf/negative-idf tf/stray-tf", "", func(r *ranker) { r.idf, r.tf = rsj, "tf*"+r.tf }},
		{"idf length/mean-length-off-by-one", "", func(r *ranker) { r.idf, r.length = "sqrt(N - df + 1)", half+"(mean*N/(N + 1))" }},
		{"tf/k1-ignored length/constant-mean-length", "", func(r *ranker) { r.k1, r.length = 1.2, half+"100" }},
		{"idf/df-counts-occurrences query updates/stale-statistics", "", func(r *ranker) {
			r.idf, r.query, r.stale = "ln((N + 1)/occurrences)", "score*matched", map[string]string{"delete": "mean"}
		}},
	} {
		r := correct()
		c.change(r)
		expect(t, locateText(t, r, dialect.Reference()), c.want, c.phrase)
		// A ranker in Python must be done within two seconds.
		if r.requests > 300 {
			t.Errorf("%s took %d requests", c.want, r.requests)
		}
	}
}

// speaker computes a dialect, and prints its scores to six digits.
type speaker struct {
	dialect.Dialect
	corpus *dialect.Corpus
}

var sixDigits = agree.Precision{Step: 1e-6}

func (s *speaker) Index(_ context.Context, docs []rank.Document) (err error) {
	s.corpus, err = dialect.NewCorpus(docs, bm25.Defaults())
	return err
}

func (s *speaker) Search(_ context.Context, query string, k int) ([]rank.Hit, error) {
	hits := s.Dialect.Search(s.corpus, query)
	for i := range hits {
		hits[i].Score = math.Round(hits[i].Score*1e6) / 1e6
	}
	return best(hits, k), nil
}

func TestEachDialectAgreesWithItselfAndKeepsAFaultsName(t *testing.T) {
	for _, preset := range dialect.Presets() {
		t.Run(preset.Name, func(t *testing.T) {
			declared, options := preset.Dialect, locate.Options{Radius: sixDigits.Radius, SameScores: true}
			expect(t, must(t)(locate.Text(t.Context(), &speaker{Dialect: declared}, declared, bm25.Defaults(), options)), "", "")
			if wrong := declared; declared.TF.Saturates() {
				wrong.B = 0.35
				expect(t, must(t)(locate.Text(t.Context(), &speaker{Dialect: wrong}, declared, bm25.Defaults(), options)), "length/b-ignored", "b = 0.35,")
			}
		})
	}
}

func TestEverySettingAgreesWithItself(t *testing.T) {
	all, lower, cosine := dialect.Reference(), dialect.Reference(), dialect.Reference()
	all.Match, all.QueryTerms, all.K1, all.B = dialect.AllTerms, dialect.SaturateRepeats, 0, 1
	lower.Factor, lower.IDF, lower.B = -1, dialect.ATIRE, 0
	cosine.TF, cosine.IDF, cosine.Norm = dialect.Logarithmic, dialect.LuceneClassic, dialect.Cosine
	for _, d := range []dialect.Dialect{all, lower, cosine} {
		expect(t, must(t)(locate.Text(t.Context(), &speaker{Dialect: d}, d, bm25.Defaults(), locate.Options{Radius: sixDigits.Radius, SameScores: true})), "", "")
	}
	r, params := correct(), bm25.Defaults()
	r.title, params.Weights = 2, map[string]float64{"title": 2}
	expect(t, must(t)(locate.Text(t.Context(), r, dialect.Reference(), params, locate.Options{})), "", "")
	params.Weights["title"] = 2.5
	expect(t, must(t)(locate.Text(t.Context(), r, dialect.Reference(), params, locate.Options{})), "analysis/fractional-weight-truncated", "")
}

// A fault that no model fits is the slowest, since every model is tried.
func BenchmarkText(b *testing.B) {
	r := correct()
	r.length = "1 - b + b*sqrt(length/mean)"
	for b.Loop() {
		if _, err := locate.Text(b.Context(), r, dialect.Reference(), bm25.Defaults(), locate.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestOtherDialectsAreNamedPartByPart(t *testing.T) {
	cosine, miniSearch, rounding := dialect.Reference(), dialect.Reference(), dialect.Reference()
	cosine.TF, cosine.IDF, cosine.Norm = dialect.Raw, dialect.Sklearn, dialect.Cosine
	miniSearch.TF, miniSearch.Delta, miniSearch.Length, miniSearch.Coordination = dialect.PlusMatched, 0.5, dialect.DistinctTokens, dialect.TermsMatched
	rounding.TermDecimals = 3
	for want, d := range map[string]dialect.Dialect{
		"idf=sklearn tf=raw norm=cosine": cosine, "tf=bm25-plus-matched delta=0.5 length=distinct coordination=matched": miniSearch, "": rounding,
	} {
		declared, got := dialect.Reference(), []string{}
		if !d.TF.Saturates() {
			declared.TF = dialect.Logarithmic
		}
		found := must(t)(locate.Text(t.Context(), &speaker{Dialect: d}, declared, bm25.Defaults(), locate.Options{Radius: sixDigits.Radius}))
		for _, difference := range found {
			got = append(got, strings.Join(difference.Declare, " "))
		}
		if strings.Join(got, " ") != want || want == "" && found != nil {
			t.Errorf("want %s, got %s", want, summaries(found))
		}
	}
}

// failing answers some searches, and then gives an error to each.
type failing struct {
	*ranker
	after int
	err   error
}

func (f failing) Search(ctx context.Context, query string, k int) ([]rank.Hit, error) {
	if f.requests > f.after {
		return nil, f.err
	}
	return f.ranker.Search(ctx, query, k)
}

func TestARefusalBlamesNoPartAndAnErrorEndsTheProbes(t *testing.T) {
	broken := errors.New("broken pipe")
	for after := 0; after < 200; after += 29 {
		expect(t, locateText(t, failing{correct(), after, protocol.Refusal("no")}, dialect.Reference()), "", "")
	}
	if found, err := locate.Behaviour(t.Context(), failing{correct(), 5, broken}, locate.Options{}); found != nil || !errors.Is(err, broken) {
		t.Errorf("got %v and %v", found, err)
	}
}
