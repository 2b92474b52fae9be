package format

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/rankspec/rankspec/impl/rank"
)

// A query may come back on any later line, so its hits wait as bytes until the file ends: the score,
// the rank, the line, the id's length, the query's place in its bin, and then the id.
const (
	rankOffset   = 8
	lineOffset   = 12
	lengthOffset = 16
	memberOffset = 18
	idOffset     = 19
)

func appendPending(hits, doc []byte, score float64, position, line int) []byte {
	start := len(hits)
	hits = slices.Grow(hits, idOffset+len(doc))[:start+idOffset+len(doc)]
	head := (*[idOffset]byte)(hits[start:])
	binary.LittleEndian.PutUint64(head[:], math.Float64bits(score))
	binary.LittleEndian.PutUint32(head[rankOffset:], uint32(position))
	binary.LittleEndian.PutUint32(head[lineOffset:], uint32(line))
	binary.LittleEndian.PutUint16(head[lengthOffset:], uint16(len(doc)))
	head[memberOffset] = 0
	copy(hits[start+idOffset:], doc)
	return hits
}

func pendingSize(hit []byte) int {
	return idOffset + int(binary.LittleEndian.Uint16(hit[lengthOffset:]))
}

// runReader gathers all workers' batches into bins.
type runReader struct {
	mu       sync.Mutex
	places   map[string]binPlace
	bins     []*bin
	columns  runColumns
	warnings *warnings
	// mixed is the error for a query whose hits name two systems.
	mixed   error
	options Options
	early   map[string]*finishedQuery
	tags    []string
	tagIDs  map[string]tagID
}

func newRunReader(s schema) *runReader {
	return &runReader{
		places: map[string]binPlace{}, early: map[string]*finishedQuery{}, tags: []string{""}, tagIDs: map[string]tagID{"": 0},
		warnings: s.warnings, options: s.Options,
	}
}

// binPlace is where a query's hits go. It has no bin while the query stands finished early.
type binPlace struct {
	bin    *bin
	tag    tagID
	member byte
}

// tagID is a system's name as an index of the reader's tags. Hits that name none have 0.
type tagID int32

func (r *runReader) tagID(name string) tagID {
	r.mu.Lock()
	defer r.mu.Unlock()
	id, known := r.tagIDs[name]
	if !known {
		id = tagID(len(r.tags))
		r.tagIDs[name], r.tags = id, append(r.tags, name)
	}
	return id
}

const (
	// binQueries is how many queries share a bin. In a shuffled run each line goes to another
	// query, and a bin for each would be more places to write than a cache holds.
	binQueries = 16
	// ownBinBytes is the first stretch of hits that earns a query a new bin.
	ownBinBytes = 2 << 10
)

func (r *runReader) add(query, hits []byte, tag tagID) {
	place, known := r.places[string(query)]
	if known && tag != place.tag && tag != 0 && place.tag != 0 && r.mixed == nil {
		r.mixed = refuse("Split the file into one run for each system. If the column means something else, rename or remove it.",
			"query %s has hits from several systems: %s and %s", quote(query), quote(min(r.tags[tag], r.tags[place.tag])), quote(max(r.tags[tag], r.tags[place.tag])))
	}
	if place.bin == nil {
		if known {
			hits = append(r.early[string(query)].appendPending(nil), hits...)
			delete(r.early, string(query))
		}
		place = r.place(string(query), tag, len(hits) < ownBinBytes)
	}
	for rest := hits; len(rest) > 0; rest = rest[pendingSize(rest):] {
		rest[memberOffset] = place.member
		place.bin.count++
	}
	place.bin.add(hits)
}

func (r *runReader) addFinished(query *finishedQuery, tag tagID) {
	if _, known := r.places[query.id]; known {
		r.add([]byte(query.id), query.appendPending(nil), tag)
	} else {
		r.places[query.id], r.early[query.id] = binPlace{tag: tag}, query
	}
}

func (r *runReader) place(query string, tag tagID, share bool) binPlace {
	// The first queries stay apart, so that a run of a few large ones is finished on all cores.
	if !share || len(r.bins) < binQueries || len(r.bins[len(r.bins)-1].queries) == binQueries {
		r.bins = append(r.bins, &bin{})
	}
	last := r.bins[len(r.bins)-1]
	place := binPlace{tag: tag, bin: last, member: byte(len(last.queries))}
	r.places[query], last.queries = place, append(last.queries, query)
	return place
}

// bin holds the hits of a few queries in pages, which unlike a growing slice leave no garbage behind.
type bin struct {
	page        strings.Builder
	full        []string
	size, count int
	queries     []string
}

func (b *bin) add(hits []byte) {
	if len(hits) > b.page.Cap()-b.page.Len() {
		if b.page.Len() > 0 {
			b.full, b.size = append(b.full, b.page.String()), b.size+b.page.Len()
		}
		b.page.Reset()
		size := len(hits)
		if size < ownBinBytes { // More will follow. Pages double up to a size that the allocator frees on its own.
			size = max(size, min(b.size, 16<<10))
		}
		b.page.Grow(size)
	}
	b.page.Write(hits)
}

// queryHits is one query's hits as the file has them. The slices are parallel.
type queryHits struct {
	hits  []rank.Hit
	ranks []int32
	lines []uint32
}

// unpack deals the hits out to the bin's queries.
func (b *bin) unpack(members *[binQueries]queryHits) {
	each := b.count / len(b.queries)
	each += min(each/4, 1<<10) // An estimate, generous enough to spare most regrowing.
	for i := range b.queries {
		q := &members[i]
		q.hits, q.ranks, q.lines = slices.Grow(q.hits[:0], each), slices.Grow(q.ranks[:0], each), slices.Grow(q.lines[:0], each)
	}
	pages := append(slices.Clone(b.full), b.page.String())
	// Workers hand in their blocks in any order, and hits in the file's order are seldom in need of sorting.
	firstLine := func(page string) uint32 { return binary.LittleEndian.Uint32([]byte(page[lineOffset:lengthOffset])) }
	slices.SortStableFunc(pages, func(a, b string) int { return cmp.Compare(firstLine(a), firstLine(b)) })
	for _, page := range pages {
		for page != "" {
			head := []byte(page[:idOffset])
			q, end := &members[head[memberOffset]], pendingSize(head)
			q.hits = append(q.hits, rank.Hit{ID: page[idOffset:end], Score: math.Float64frombits(binary.LittleEndian.Uint64(head))})
			q.ranks = append(q.ranks, int32(binary.LittleEndian.Uint32(head[rankOffset:])))
			q.lines = append(q.lines, binary.LittleEndian.Uint32(head[lineOffset:]))
			page = page[end:]
		}
	}
}
