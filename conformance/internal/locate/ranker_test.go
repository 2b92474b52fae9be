package locate_test

import (
	"context"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/rank"
)

// ranker is BM25 with each part open to a fault. It shares no code with the dialects.
type ranker struct {
	k1, b float64
	// idf, tf and length are the term's three parts; term is what it adds to a sum, and query the score for that sum.
	idf, tf, length, term, query string
	// inDocument and inQuery change a word, and title is how often a title's words count.
	inDocument, inQuery func(word string) string
	title               int
	mostWords, shards   int
	// top picks k of the hits, which come in the order of the index.
	top func(hits []rank.Hit, k int) []rank.Hit
	// stale says, for an operation, which of N, df and the mean keep their value.
	stale map[string]string
	// caches keeps a word's IDF from its first search until the next index.
	caches bool

	docs             []document
	n, dfs, averaged []document
	cache            map[string]float64
	requests         int
}

type document struct {
	id                 string
	counts             map[string]float64
	length, characters float64
}

func correct() *ranker {
	same := func(word string) string { return word }
	return &ranker{
		k1: 1.5, b: 0.75,
		idf: "ln(1 + (N - df + 0.5)/(df + 0.5))", tf: "tf*(k1 + 1)/(tf + k1*norm)", length: "(1 - b) + b*(length/mean)",
		term: "repeats*score", query: "score",
		inDocument: same, inQuery: same, title: 1, shards: 1, top: best,
	}
}

func best(hits []rank.Hit, k int) []rank.Hit {
	rank.Sort(hits)
	return hits[:min(k, len(hits))]
}

func (r *ranker) Index(_ context.Context, docs []rank.Document) error {
	r.docs, r.cache = nil, map[string]float64{}
	return r.change("index", nil, docs)
}

func (r *ranker) Add(_ context.Context, docs []rank.Document) error {
	return r.change("add", nil, docs)
}
func (r *ranker) Delete(_ context.Context, ids []string) error { return r.change("delete", ids, nil) }

func (r *ranker) Upsert(_ context.Context, docs []rank.Document) error {
	var ids []string
	for _, doc := range docs {
		ids = append(ids, doc.ID)
	}
	return r.change("upsert", ids, docs)
}

func (r *ranker) change(operation string, removed []string, added []rank.Document) error {
	r.requests++
	r.docs = slices.DeleteFunc(slices.Clone(r.docs), func(d document) bool { return slices.Contains(removed, d.id) })
	for _, doc := range added {
		d := document{id: doc.ID, counts: map[string]float64{}}
		for word := range strings.FieldsSeq(strings.Repeat(doc.Title+" ", r.title) + doc.Text) {
			if r.mostWords == 0 || int(d.length) < r.mostWords {
				d.counts[r.inDocument(word)]++
				d.length, d.characters = d.length+1, d.characters+float64(len(word)+1)
			}
		}
		d.characters = max(d.characters-1, 0)
		r.docs = append(r.docs, d)
	}
	for name, counted := range map[string]*[]document{"N": &r.n, "df": &r.dfs, "mean": &r.averaged} {
		if !strings.Contains(r.stale[operation], name) {
			*counted = r.docs
		}
	}
	return nil
}

func (r *ranker) Search(_ context.Context, query string, k int) ([]rank.Hit, error) {
	r.requests++
	var hits []rank.Hit
	for shard := range r.shards {
		own := func(docs []document) []document {
			if r.shards == 1 {
				return docs
			}
			return slices.DeleteFunc(slices.Clone(docs), func(d document) bool { return int(crc32.ChecksumIEEE([]byte(d.id)))%r.shards != shard })
		}
		hits = append(hits, r.score(query, own(r.docs), own(r.n), own(r.dfs), own(r.averaged))...)
	}
	return r.top(hits, k), nil
}

func (r *ranker) score(query string, docs, n, dfs, averaged []document) (hits []rank.Hit) {
	idf, tf, length, term, whole := compile(r.idf), compile(r.tf), compile(r.length), compile(r.term), compile(r.query)
	var terms []string
	repeats, total := map[string]float64{}, 0.0
	for word := range strings.FieldsSeq(query) {
		word = r.inQuery(word)
		if repeats[word]++; repeats[word] == 1 {
			terms = append(terms, word)
		}
	}
	for _, d := range averaged {
		total += d.length
	}
	v := &variables{}
	v.set("N", float64(len(n)))
	v.set("k1", r.k1)
	v.set("b", r.b)
	v.set("mean", total/float64(len(averaged)))
	v.set("terms", float64(len(terms)))
	for _, word := range terms {
		var df, occurrences float64
		for _, d := range dfs {
			df, occurrences = df+min(d.counts[word], 1), occurrences+d.counts[word]
		}
		v.set("df", df)
		v.set("occurrences", occurrences)
		if _, cached := r.cache[word]; !cached || !r.caches {
			r.cache[word] = idf(v)
		}
	}
	for _, d := range docs {
		var sum, matched float64
		for _, word := range terms {
			if d.counts[word] == 0 {
				continue
			}
			v.set("length", d.length)
			v.set("distinct", float64(len(d.counts)))
			v.set("characters", d.characters)
			v.set("norm", length(v))
			v.set("tf", d.counts[word])
			v.set("score", r.cache[word]*tf(v))
			v.set("repeats", repeats[word])
			sum, matched = sum+term(v), matched+1
		}
		if matched > 0 {
			v.set("score", sum)
			v.set("matched", matched)
			hits = append(hits, rank.Hit{ID: d.id, Score: whole(v)})
		}
	}
	return hits
}

// boundedBy skips a hit whose bound, a share of its score, does not beat the kth best so far.
func boundedBy(share float64) func([]rank.Hit, int) []rank.Hit {
	return func(hits []rank.Hit, k int) (kept []rank.Hit) {
		if len(hits) <= k {
			return best(hits, k)
		}
		for _, hit := range hits {
			if len(kept) < k || share*hit.Score > kept[k-1].Score {
				kept = best(append(kept, hit), k)
			}
		}
		return kept
	}
}

// stoppingAfter looks at only the first hits.
func stoppingAfter(candidates func(k int) int) func([]rank.Hit, int) []rank.Hit {
	return func(hits []rank.Hit, k int) []rank.Hit { return best(hits[:min(candidates(k), len(hits))], k) }
}

// fusion is reciprocal rank fusion with each part open to a fault.
type fusion struct {
	k       float64
	weights []float64
	// vote and absent are what a list of some length gives.
	vote, absent string
	// combine is the score for the sum of the votes, of which best is the largest.
	combine     func(votes []float64, matched float64) float64
	countsTwice bool
}

func correctFusion() *fusion {
	return &fusion{k: 60, vote: "1/(k + rank)", absent: "0", combine: func(votes []float64, _ float64) float64 { return total(votes) }}
}

func total(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum
}

func (f *fusion) Fuse(_ context.Context, rankings [][]string) (hits []rank.Hit, _ error) {
	vote, absent, v := compile(f.vote), compile(f.absent), &variables{}
	v.set("k", f.k)
	places := make([]map[string][]int, len(rankings))
	for list, ids := range rankings {
		places[list] = map[string][]int{}
		for i, id := range ids {
			if f.countsTwice || places[list][id] == nil {
				places[list][id] = append(places[list][id], i+1)
			}
		}
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(rankings...)))) {
		votes, matched := make([]float64, len(rankings)), 0.0
		for list, ids := range rankings {
			v.set("length", float64(len(ids)))
			if places[list][id] == nil {
				votes[list] = absent(v)
			} else {
				matched++
			}
			for _, place := range places[list][id] {
				v.set("rank", float64(place))
				votes[list] += vote(v)
			}
			if f.weights != nil {
				votes[list] *= f.weights[list]
			}
		}
		hits = append(hits, rank.Hit{ID: id, Score: f.combine(votes, matched)})
	}
	return best(hits, len(hits)), nil
}
