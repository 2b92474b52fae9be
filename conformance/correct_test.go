package conformance_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// baseSeed moves every test here to other cases when RAPID_SEED is set.
func baseSeed() uint64 {
	seed, _ := strconv.ParseUint(os.Getenv("RAPID_SEED"), 10, 64)
	return 1 + 1000*seed
}

// altered passes each list of a subject, and each value as a list of one, through change.
type altered struct {
	conformance.Subject
	change func([]rank.Hit) ([]rank.Hit, error)
}

func (a altered) pass(hits []rank.Hit, err error) ([]rank.Hit, error) {
	if err != nil {
		return nil, err
	}
	return a.change(hits)
}

func (a altered) Search(ctx context.Context, query string, k int) ([]rank.Hit, error) {
	return a.pass(a.Subject.Search(ctx, query, k))
}

func (a altered) SearchVector(ctx context.Context, query []float64, k int) ([]rank.Hit, error) {
	return a.pass(a.Subject.SearchVector(ctx, query, k))
}

func (a altered) Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error) {
	return a.pass(a.Subject.Fuse(ctx, rankings))
}

func (a altered) Measure(ctx context.Context, e protocol.Evaluation) (float64, error) {
	value, err := a.Subject.Measure(ctx, e)
	hits, err := a.pass([]rank.Hit{{Score: value}}, err)
	return append(hits, rank.Hit{})[0].Score, err
}

type change = func([]rank.Hit) ([]rank.Hit, error)

func rescoring(score func(place int, score float64) float64) change {
	return func(hits []rank.Hit) ([]rank.Hit, error) {
		for i := range hits {
			hits[i].Score = score(i, hits[i].Score)
		}
		return hits, nil
	}
}

func rounding(decimals int) change {
	return rescoring(func(_ int, x float64) float64 { return math.Round(x*math.Pow10(decimals)) / math.Pow10(decimals) })
}

func scaling(factor float64) change {
	return rescoring(func(_ int, x float64) float64 { return factor * x })
}

// inFloat32 also breaks ties the other way.
func inFloat32(hits []rank.Hit) ([]rank.Hit, error) {
	hits, err := rescoring(func(_ int, x float64) float64 { return float64(float32(x) / 3 * 3) })(hits)
	slices.SortFunc(hits, func(a, b rank.Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID)) })
	return hits, err
}

func unchanged(hits []rank.Hit) ([]rank.Hit, error) { return hits, nil }

// certifyAltered certifies the correct ranker of a declaration, such as "bm25 k1=2", with its lists changed.
func certifyAltered(t *testing.T, declaration string, change change, options conformance.Options) *conformance.Certificate {
	t.Helper()
	words := strings.Fields(declaration)
	options.Contract, options.Settings, options.Cases = words[0], words[1:], cmp.Or(options.Cases, 4)
	if words[0] == "dense" {
		options.Settings = append(options.Settings, "recall.documents=200")
	}
	return certify(t, altered{correct(t, words[0], options.Settings...), change}, options)
}

func TestEveryContractPassesItsOwnFormula(t *testing.T) {
	for i, declaration := range append(conformance.Contracts(),
		"bm25 idf=rsj", "bm25 factor=-1 idf=rsj-floor-tiny", "bm25 k1=0", "bm25 b=0 match=all", "bm25 b=1 weight.title=2.5 weight.text=0.5",
		"rrf k=0 weights=2,1,0.5 depth=3", "hybrid k=1 depth=2 bm25.weight=3", "hybrid k1=0",
		"dense embedder=supplied", "ndcg gain=exponential", "ndcg gain=binary ideal=uncut rel=2", "ap rel=2",
		"dense metric=inner-product", "dense metric=l2 embedder=supplied", "dense metric=l2-squared embedder=supplied",
		"tfidf norm=cosine tf=raw idf=sklearn", "tfidf idf=lucene-classic",
	) {
		t.Run(declaration, func(t *testing.T) {
			t.Parallel()
			c := certifyAltered(t, declaration, unchanged, conformance.Options{Seed: baseSeed() + uint64(i), RequireAll: true})
			if !c.Pass || c.Level != agree.SameScores && declaration != "any" && declaration != "lexical" {
				t.Errorf("level %s: %v", c.Level, c.Err())
			}
		})
	}
}

func TestHarmlessDifferencesPass(t *testing.T) {
	byPlace := rescoring(func(place int, _ float64) float64 { return -float64(place) })
	for name, c := range map[string]struct {
		change            change
		contracts         string
		demanded, reached agree.Level
	}{
		"float32":       {inFloat32, "bm25 dense rrf hybrid ndcg", agree.SameScores, agree.SameScores},
		"four decimals": {rounding(4), "bm25 dense ndcg", "", agree.SameScores},
		"six decimals":  {rounding(6), "rrf hybrid", "", agree.SameScores},
		"a factor":      {scaling(1 / 2.5), "bm25 dense rrf hybrid", "", agree.Scaled},
		"places alone":  {byPlace, "bm25 dense rrf hybrid", agree.SameOrder, agree.SameOrder},
	} {
		for i, contract := range strings.Fields(c.contracts) {
			t.Run(name+"/"+contract, func(t *testing.T) {
				t.Parallel()
				got := certifyAltered(t, contract, c.change, conformance.Options{Seed: baseSeed() + uint64(i), Level: c.demanded})
				if !got.Pass || got.Level != c.reached {
					t.Errorf("level %s: %v", got.Level, got.Err())
				}
			})
		}
	}
}

// expanded computes a metric in float32 from the dot product and the two lengths, as vector libraries do.
func expanded(metric string) conformance.Subject {
	r := reference.New(metric != "inner-product")
	r.Similarity = func(query, doc []float64) float64 {
		var qq, dd, qd float32
		for i := range query {
			q, d := float32(query[i]), float32(doc[i])
			qq, dd, qd = qq+q*q, dd+d*d, qd+q*d
		}
		squared := float64(max(qq+dd-2*qd, 0))
		return map[string]float64{"inner-product": float64(qd), "l2-squared": squared, "l2": math.Sqrt(squared)}[metric]
	}
	return r.Subject()
}

func TestEachMetricPassesInFloat32AndNoOtherDoes(t *testing.T) {
	metrics := []string{"inner-product", "l2", "l2-squared"}
	for i, metric := range metrics {
		options := conformance.Options{
			Contract: "dense", Settings: []string{"metric=" + metric, "embedder=supplied", "recall.documents=200"}, Seed: baseSeed(), Level: agree.SameScores,
		}
		wantStandings(t, certifyInFull(t, expanded(metric), options), "true []")
		if certify(t, expanded(metrics[(i+1)%len(metrics)]), options).Pass {
			t.Errorf("another metric passed for %s", metric)
		}
	}
}

func TestLazyOrSlightlyWrongRankersFail(t *testing.T) {
	const lists = "bm25 dense rrf hybrid"
	for name, c := range map[string]struct {
		change    change
		contracts string
		demanded  agree.Level
	}{
		"no hits":            {func([]rank.Hit) ([]rank.Hit, error) { return nil, nil }, lists + " ndcg", ""},
		"no hits, by order":  {func([]rank.Hit) ([]rank.Hit, error) { return nil, nil }, lists, agree.SameOrder},
		"three hits at most": {func(hits []rank.Hit) ([]rank.Hit, error) { return rank.Top(hits, 3), nil }, lists, ""},
		"zeros":              {scaling(0), "bm25 rrf", ""},
		"ones":               {rescoring(func(int, float64) float64 { return 1 }), "bm25 rrf", ""},
		"two decimals":       {rounding(2), "bm25 ndcg", ""},
		"a factor":           {scaling(1.001), "bm25 rrf ndcg", agree.SameScores},
		"a factor per list":  {func(hits []rank.Hit) ([]rank.Hit, error) { return scaling(float64(len(hits)))(hits) }, "bm25 rrf", ""},
		"an offset":          {rescoring(func(_ int, x float64) float64 { return x + 1e-4 }), "bm25 rrf ndcg", ""},
		"unsupported":        {func([]rank.Hit) ([]rank.Hit, error) { return nil, errors.ErrUnsupported }, lists + " ndcg", ""},
		"unsupported if hard": {func(hits []rank.Hit) ([]rank.Hit, error) {
			if len(hits) > 5 {
				return nil, errors.ErrUnsupported
			}
			return hits, nil
		}, "bm25 rrf", ""},
	} {
		for i, contract := range strings.Fields(c.contracts) {
			t.Run(name+"/"+contract, func(t *testing.T) {
				t.Parallel()
				got := certifyAltered(t, contract, c.change, conformance.Options{Seed: baseSeed() + uint64(i), Cases: 1, Level: c.demanded})
				if got.Pass || got.Err() == nil {
					t.Error("it passed")
				}
				for _, f := range got.Findings {
					if f.Fault != "" && f.Fault != map[string]string{"ones": "idf-ignored", "three hits at most": "size-limit"}[name] {
						t.Errorf("%s invents the fault %s", f.ID, f.Fault)
					}
				}
			})
		}
	}
}
