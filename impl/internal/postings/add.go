package postings

import (
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

const (
	// minSegmentBytes is the least text that is worth a dictionary and a core of its own.
	minSegmentBytes = 256 << 10
	// minSortedBatch is the fewest documents whose order can matter to a search.
	minSortedBatch = 4096
	progressStep   = 256
)

// Add indexes documents, or none of them if an id is empty or taken. Unless it is nil, progress is
// called, from several goroutines, with the number of documents done since the last call.
func (x *Index) Add(docs []rank.Document, progress func(done int)) error {
	first, batch := len(x.ids), x.arrange(docs)
	if err := x.register(docs, batch); err != nil {
		return err
	}
	x.lengths = append(x.lengths, make([]uint32, len(docs)<<x.fieldBits)...)
	cuts, last := cutEvenly(batch), len(x.segments)-1
	for range len(cuts) - 2 {
		x.segments = append(x.segments, newSegment(x.analyzer))
	}
	parallel.For(len(cuts)-1, func(part int) {
		x.fill(x.segments[last+part], docs, batch[cuts[part]:cuts[part+1]], first+cuts[part], progress)
	})
	return nil
}

// entry is a document's size in bytes above its position in the batch, so that entries sort by size.
type entry uint64

func (e entry) position() int { return int(uint32(e)) }
func (e entry) bytes() int    { return int(e >> 32) }

// arrange puts short documents first. Neighbours then score alike, which tightens a search's bounds, and
// those that length favours come early, which lets it skip more of the others.
func (x *Index) arrange(docs []rank.Document) []entry {
	batch := make([]entry, len(docs))
	for i := range docs {
		size := 0
		for _, field := range x.fields {
			size += len(docs[i].Field(field))
		}
		batch[i] = entry(min(size, math.MaxInt32))<<32 | entry(i)
	}
	if len(batch) >= minSortedBatch {
		slices.Sort(batch)
	}
	return batch
}

func (x *Index) register(docs []rank.Document, batch []entry) error {
	if x.numbers == nil {
		x.numbers = make(map[string]int, len(docs))
	}
	numbers := make([]int, len(docs))
	for i, e := range batch {
		numbers[e.position()] = len(x.ids) + i
	}
	ids := slices.Grow(x.ids, len(docs))[:len(x.ids)+len(docs)]
	for i := range docs {
		id := docs[i].ID
		if _, taken := x.numbers[id]; taken || id == "" {
			for _, added := range docs[:i] {
				delete(x.numbers, added.ID)
			}
			return fmt.Errorf("document %d has the id %q: every document needs an id of its own", len(x.ids)+i+1, id)
		}
		x.numbers[id], ids[numbers[i]] = numbers[i], id
	}
	x.ids = ids
	return nil
}

// cutEvenly returns the ends of one stretch of the batch for each core, with about as much text in each.
func cutEvenly(batch []entry) []int {
	total := 0
	for _, e := range batch {
		total += e.bytes()
	}
	parts, cuts, done := min(runtime.GOMAXPROCS(0), total/minSegmentBytes), []int{0}, 0
	for i, e := range batch {
		if len(cuts) < parts && done*parts >= total*len(cuts) {
			cuts = append(cuts, i)
		}
		done += e.bytes()
	}
	return append(cuts, len(batch))
}

// fill adds a stretch of the batch, numbered from first, to one segment.
func (x *Index) fill(s *segment, docs []rank.Document, stretch []entry, first int, progress func(int)) {
	var texts []string
	for step := range slices.Chunk(stretch, progressStep) {
		// The documents lie scattered, so these loads go together and their cache misses overlap.
		texts = texts[:0]
		for _, e := range step {
			for _, name := range x.fields {
				texts = append(texts, docs[e.position()].Field(name))
			}
		}
		s.prefetchTexts(texts)
		for i, text := range texts {
			s.add(text, uint32(x.slot(first+i/len(x.fields), i%len(x.fields))), x.lengths)
		}
		s.flush(x.lengths)
		if first += len(step); progress != nil {
			progress(len(step))
		}
	}
}
