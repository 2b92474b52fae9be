package dense

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// Index finds the vectors nearest to a query by [Cosine]. Any number of goroutines may search it.
type Index struct {
	ids    []string
	docs   []normed
	mean   []float64
	blocks []block
}

// New indexes one vector for each id. It keeps the ids and the vectors, which the caller must not change.
func New(ids []string, vectors [][]float64) (*Index, error) {
	if len(ids) != len(vectors) {
		return nil, fmt.Errorf("%d vectors for %d documents", len(vectors), len(ids))
	}
	for i, vector := range vectors {
		if err := Check(vector, len(vectors[0])); err != nil {
			return nil, fmt.Errorf("document %q: %w", ids[i], err)
		}
	}
	x := &Index{ids: ids, docs: make([]normed, len(ids)), blocks: make([]block, (len(ids)+blockSize-1)/blockSize)}
	if len(ids) == 0 {
		return x, nil
	}
	parallel.For(len(x.blocks), func(b int) {
		for row, end := x.rowsOf(b); row < end; row++ {
			x.docs[row] = withNorm(vectors[row])
		}
	})
	x.mean = sampleMean(x.docs)
	dimensions := len(x.mean)
	codes := make([]int8, len(ids)*dimensions)
	parallel.ForWith(len(x.blocks), func(scratch *[]float64, b int) {
		first, end := x.rowsOf(b)
		own := codes[first*dimensions : end*dimensions]
		*scratch = slices.Grow(*scratch, len(own))
		x.blocks[b] = newBlock(x.docs[first:end], x.mean, own, *scratch)
	})
	return x, nil
}

func (x *Index) rowsOf(block int) (first, end int) {
	return block * blockSize, min((block+1)*blockSize, len(x.ids))
}

// Search returns the k nearest documents, or all of them when k is 0. Every document matches, also at
// a cosine of 0 or below. A nil query matches nothing; any other must pass [Check], or Search panics.
func (x *Index) Search(query []float64, k int) []rank.Hit {
	return x.SearchBatch([][]float64{query}, k)[0]
}

const (
	// A group of queries shares each trip through memory.
	smallGroup, largeGroup = 32, 512
	// groupHits is how many hits a group may look for, which bounds the memory of its shortlists.
	groupHits = 600_000
	// blocksPerShard is the least work that is worth another goroutine.
	blocksPerShard = 32
)

// SearchBatch is [Index.Search] for many queries, and faster than one by one. Both use all cores.
func (x *Index) SearchBatch(queries [][]float64, k int) [][]rank.Hit {
	results := make([][]rank.Hit, len(queries))
	if k = min(k, len(x.ids)); k <= 0 {
		k = len(x.ids)
	}
	groups := evenGroups(x.answerable(queries), k)
	// Few queries keep the cores busy only when they split the documents too.
	shards := max(1, min(runtime.GOMAXPROCS(0)/max(1, len(groups)), len(x.blocks)/blocksPerShard))
	found := make([][]rank.Hit, len(queries)*shards)
	parallel.For(len(groups)*shards, func(task int) {
		group, shard := groups[task/shards], task%shards
		lists := make([]shortlist, len(group))
		for i, q := range group {
			lists[i] = x.newShortlist(queries[q], k)
		}
		x.search(lists, shard*len(x.blocks)/shards, (shard+1)*len(x.blocks)/shards)
		for i, q := range group {
			found[q*shards+shard] = lists[i].hits
		}
	})
	for q := range results {
		results[q] = found[q*shards]
		for _, hits := range found[q*shards+1 : (q+1)*shards] {
			results[q] = merge(results[q], hits, k)
		}
	}
	return results
}

// evenGroups divides the queries so that each core gets as many groups, of about one size.
func evenGroups(queries []int, k int) [][]int {
	cores, largest := runtime.GOMAXPROCS(0), min(largeGroup, 1+groupHits/(1+k))
	count := min(1+len(queries)/smallGroup, cores*(1+len(queries)/(cores*largest)))
	return slices.Collect(slices.Chunk(queries, max(1, (len(queries)+count-1)/count)))
}

// answerable returns the positions of the queries that can match something.
func (x *Index) answerable(queries [][]float64) (positions []int) {
	for i, query := range queries {
		if query == nil || len(x.ids) == 0 {
			continue
		}
		if err := Check(query, len(x.mean)); err != nil {
			panic("dense: query: " + err.Error())
		}
		positions = append(positions, i)
	}
	return positions
}
