package locate_test

import (
	"context"
	"errors"
	"hash/crc32"
	"maps"
	"math"
	"slices"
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

func TestATableHasTheArithmetic(t *testing.T) {
	f := correctFusion()
	f.k = 59
	// 60/61 against 61/62, and so on.
	want := `vote: counts ranks from 0, which is the same as k = 59.
  rank in every list  measured  expected  (score, relative to the first)
  1                   1         1
  2                   0.9836    0.9839
  3                   0.9677    0.9683
  10                  0.8696    0.8714
  100                 0.3774    0.3813
Fault ranks-from-zero. Count from 1.`
	if got := strings.Join(locateFusion(t, f, 60, nil)[0].Lines(), "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestFusionFaultsAreNamed(t *testing.T) {
	weights := []float64{2, 1}
	for _, c := range []struct {
		want    string
		weights []float64
		change  func(f *fusion)
	}{
		{"", nil, func(*fusion) {}},
		{"", weights, func(f *fusion) { f.weights = weights }},
		{"vote/ranks-from-two", nil, func(f *fusion) { f.k = 61 }},
		{"vote/k-ignored", nil, func(f *fusion) { f.k = 10 }},
		{"vote/weights-ignored", weights, func(*fusion) {}},
		{"vote/repeat-counted-twice", nil, func(f *fusion) { f.countsTwice = true }},
		{"absent/credit-for-absence", nil, func(f *fusion) { f.absent = "1/(k + 1000)" }},
		{"vote/ranks-from-zero absent/credit-for-absence", nil, func(f *fusion) { f.k, f.absent = 59, "1/(k + length + 1)" }},
		{"vote/k-ignored combine/best-vote-only", nil, func(f *fusion) {
			f.k, f.combine = 1, func(votes []float64, _ float64) float64 { return slices.Max(votes) }
		}},
	} {
		f := correctFusion()
		c.change(f)
		expect(t, locateFusion(t, f, 60, c.weights), c.want, "")
	}
}

// shardedFusion counts ranks within each of two shards.
type shardedFusion struct{ *fusion }

func (f shardedFusion) Fuse(ctx context.Context, rankings [][]string) (all []rank.Hit, _ error) {
	for shard := range uint32(2) {
		var own [][]string
		for _, ids := range rankings {
			own = append(own, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return crc32.ChecksumIEEE([]byte(id))%2 != shard }))
		}
		hits, _ := f.fusion.Fuse(ctx, own)
		all = append(all, hits...)
	}
	return best(all, len(all)), nil
}

func TestRanksPerShardAreAFaultOfTheVote(t *testing.T) {
	var declared agree.Fusion
	declared.K = 60
	expect(t, must(t)(locate.Fusion(t.Context(), shardedFusion{correctFusion()}, declared, locate.Options{AnyLists: true})), "vote/ranks-per-shard", "")
}

// placesOnly keeps a fusion's order, and makes up its scores.
type placesOnly struct{ *fusion }

func (f placesOnly) Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error) {
	hits, err := f.fusion.Fuse(ctx, rankings)
	return rank.InOrder(rank.IDs(hits)...), err
}

// timesHits multiplies each score by the number of hits.
type timesHits struct{ *fusion }

func (f timesHits) Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error) {
	hits, err := f.fusion.Fuse(ctx, rankings)
	for i := range hits {
		hits[i].Score *= float64(len(hits))
	}
	return hits, err
}

func TestAScaleIsNoCreditForAbsence(t *testing.T) {
	var declared agree.Fusion
	declared.K = 60
	expect(t, must(t)(locate.Fusion(t.Context(), timesHits{correctFusion()}, declared, locate.Options{AnyLists: true})), "combine", "")
}

func TestMadeUpScoresBlameNoPart(t *testing.T) {
	expect(t, must(t)(locate.Fusion(t.Context(), placesOnly{correctFusion()}, agree.Fusion{}, locate.Options{AnyLists: true})), "", "")
}

func TestMeasureFaultsAreNamed(t *testing.T) {
	for want, change := range map[string]func(m *measurer){
		"":                              func(*measurer) {},
		"gain/exponential-gain":         func(m *measurer) { m.gain = "exp2(grade) - 1" },
		"gain/grades-truncated":         func(m *measurer) { m.gain = "floor(grade)" },
		"gain/duplicate-credited-twice": func(m *measurer) { m.countsTwice = true },
		"discount/discount-off-by-one":  func(m *measurer) { m.discount = "1/log2(rank + 2)" },
		"discount/cutoff-ignored":       func(m *measurer) { m.cutoff = "length" },
		"ideal/ideal-cut-at-hits":       func(m *measurer) { m.idealCutoff = "min(k, length)" },
		"ideal/ideal-from-retrieved":    func(m *measurer) { m.ideal = fromRetrieved },
		"ideal/ideal-unsorted": func(m *measurer) {
			m.ideal = func(_ []string, judged rank.Judgments) []float64 { return slices.Sorted(maps.Values(judged)) }
		},
		"factor":                       func(m *measurer) { m.mean = func(v []float64) float64 { return total(v)/float64(len(v)) + 1e-4 } },
		"mean/missing-queries-dropped": func(m *measurer) { m.queries = answered },
		"discount ideal/ideal-from-retrieved mean/missing-queries-dropped": func(m *measurer) {
			m.discount, m.ideal, m.queries = "1/rank", fromRetrieved, answered
		},
		"gain/exponential-gain ideal/ideal-cut-at-hits": func(m *measurer) { m.gain, m.idealCutoff = "exp2(grade) - 1", "min(k, length)" },
	} {
		m := correctMeasurer()
		change(m)
		expect(t, locateMeasure(t, m, correctMeasurer()), want, "")
	}
}

// binary is a measure of relevant or not, from the ranks of the relevant hits within k and the number judged relevant.
type binary func(ranks []float64, k, hits, relevant float64) float64

func (b binary) Measure(_ context.Context, e protocol.Evaluation) (float64, error) {
	return b.value(e), nil
}

func (b binary) value(e protocol.Evaluation) (mean float64) {
	for query, judged := range e.Qrels {
		var ranks []float64
		hits := e.Run[query][:min(e.K, len(e.Run[query]))]
		for i, id := range hits {
			if judged[id] >= 1 && slices.Index(hits, id) == i {
				ranks = append(ranks, float64(i+1))
			}
		}
		relevant := slices.DeleteFunc(gradesOf(judgedIDs(judged), judged), func(grade float64) bool { return grade < 1 })
		if ranks != nil {
			mean += b(ranks, float64(e.K), float64(len(hits)), float64(len(relevant))) / float64(len(e.Qrels))
		}
	}
	return mean
}

func TestBinaryMeasuresHaveTheSameParts(t *testing.T) {
	precisions := func(ranks []float64) (sum float64) {
		for i, rank := range ranks {
			sum += float64(i+1) / rank
		}
		return sum
	}
	for _, c := range []struct {
		name, want   string
		right, wrong binary
	}{
		{protocol.RR, "discount", func(r []float64, _, _, _ float64) float64 { return 1 / r[0] }, func(r []float64, _, _, _ float64) float64 { return 1 / r[len(r)-1] }},
		{protocol.AP, "ideal/ideal-from-retrieved", func(r []float64, _, _, n float64) float64 { return precisions(r) / n }, func(r []float64, _, _, _ float64) float64 { return precisions(r) / float64(len(r)) }},
		{protocol.Precision, "ideal/ideal-cut-at-hits", func(r []float64, k, _, _ float64) float64 { return float64(len(r)) / k }, func(r []float64, _, hits, _ float64) float64 { return float64(len(r)) / hits }},
		{protocol.Recall, "ideal", func(r []float64, _, _, n float64) float64 { return float64(len(r)) / n }, func(r []float64, k, _, n float64) float64 { return float64(len(r)) / min(k, n) }},
	} {
		expect(t, must(t)(locate.Measure(t.Context(), c.right, c.name, c.right.value, locate.Options{})), "", "")
		expect(t, must(t)(locate.Measure(t.Context(), c.wrong, c.name, c.right.value, locate.Options{})), c.want, "")
		expect(t, must(t)(locate.Measure(t.Context(), judgedIsRelevant{c.right}, c.name, c.right.value, locate.Options{})), "gain", "grade 0")
	}
}

// judgedIsRelevant takes grade 0 for relevant too.
type judgedIsRelevant struct{ binary }

func (j judgedIsRelevant) Measure(_ context.Context, e protocol.Evaluation) (float64, error) {
	all := rank.Qrels{}
	for query, judged := range e.Qrels {
		for id := range judged {
			all.Set(query, id, 1)
		}
	}
	e.Qrels = all
	return j.value(e), nil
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
	for after := 0; after < 200; after += 13 {
		expect(t, locateText(t, failing{correct(), after, protocol.Refusal("no")}, dialect.Reference()), "", "")
	}
	if found, err := locate.Behaviour(t.Context(), failing{correct(), 5, broken}, locate.Options{}); found != nil || !errors.Is(err, broken) {
		t.Errorf("got %v and %v", found, err)
	}
}
