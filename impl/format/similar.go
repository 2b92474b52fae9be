package format

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"sort"
	"unsafe"

	"github.com/rankspec/rankspec/impl/rank"
)

// In a TREC run a query's lines nearly always stand together, and differ only in document, rank and score.
// Reading them in one loop, and packing the query while it is in the cache, halves the time of a large run.
// Any line that differs otherwise is left to the general reader, so this file refuses nothing.

// similarLines is the text after a row of a TREC run, and what that row has before its document and after its score.
type similarLines struct {
	text, prefix, suffix []byte
}

// startOfQuery returns where the query of the line at end begins, if its lines stand together, and else some other line.
func startOfQuery(data []byte, end int) int {
	query := data[end:min(nextBlank(data, end)+1, len(data))]
	return afterLastLine(data[:sort.Search(end, func(at int) bool { return bytes.HasPrefix(data[afterLastLine(data[:at]):], query) })])
}

// readSimilar takes a row's hit and the similar lines that follow it, unless there are none.
func (s *runSink) readSimilar(r *row, score float64, position int) bool {
	doc, docEnd, nextPosition, nextScore, end := r.similar.next()
	if end == 0 {
		return false
	}
	q, firstLine := &s.similar, r.line
	q.hits, q.ranks = append(q.hits[:0], rank.Hit{ID: borrow(r.cell(DocColumn)), Score: score}), append(q.ranks[:0], int32(position))
	consecutive := true
	for ; end > 0; doc, docEnd, nextPosition, nextScore, end = r.similar.next() {
		consecutive = consecutive && nextPosition == position+len(q.hits)
		q.hits, q.ranks = append(q.hits, rank.Hit{ID: borrow(r.similar.text[doc:docEnd]), Score: nextScore}), append(q.ranks, int32(nextPosition))
		r.similar.text = r.similar.text[end:]
	}
	r.line += len(q.hits) - 1
	// A query that fills its block most likely goes on in another.
	if consecutive && (s.midBlock || len(r.similar.text) > 0) && s.finishEarly(r, firstLine) {
		return true
	}
	for i, hit := range q.hits {
		s.keep(r.cell(QueryColumn), []byte(hit.ID), hit.Score, int(q.ranks[i]), firstLine+i)
	}
	return true
}

// borrow spares a copy of each id. The string is valid only until the block's buffer is used again.
func borrow(id []byte) string { return unsafe.String(unsafe.SliceData(id), len(id)) } //nolint:gosec // See above.

// next parses the first line of the text, if it is similar. Otherwise end is 0.
func (s *similarLines) next() (doc, docEnd, position int, score float64, end int) {
	const rankDigits = 9 // Any such number fits.
	text := s.text
	if doc = len(s.prefix); len(text) <= doc || string(text[:doc]) != string(s.prefix) {
		return 0, 0, 0, 0, 0
	}
	docEnd = nextBlank(text, doc)
	separator := s.prefix[doc-1]
	if docEnd == doc || docEnd-doc > maxID || docEnd == len(text) || text[docEnd] != separator {
		return 0, 0, 0, 0, 0
	}
	whole, digits := leadingDigits(text[docEnd+1:], 0)
	if end = docEnd + 1 + digits; digits == 0 || digits > rankDigits || end == len(text) || text[end] != separator {
		return 0, 0, 0, 0, 0
	}
	end++
	score, length := leadingDecimal(text[end:])
	if length == 0 || end+length == len(text) || text[end+length] > ' ' {
		var ok bool
		length = nextBlank(text, end) - end
		if score, ok = parseAnyNumber(text[end : end+length]); !ok {
			return 0, 0, 0, 0, 0
		}
	}
	if end += length + len(s.suffix); end > len(text) || string(text[end-len(s.suffix):end]) != string(s.suffix) {
		return 0, 0, 0, 0, 0
	}
	return doc, docEnd, int(whole), score, end
}

// nextBlank returns the index of the first space or control character from start on, or else the text's length.
func nextBlank(text []byte, start int) int {
	for ; start+8 <= len(text); start += 8 {
		if blanks := blankHighBits(binary.LittleEndian.Uint64(text[start:])); blanks != 0 {
			return start + bits.TrailingZeros64(blanks)/8
		}
	}
	for start < len(text) && text[start] > ' ' {
		start++
	}
	return start
}

// finishEarly packs the similar lines as if they were all of their query. It declines where that would drop a
// hit, so that [finishedQuery.appendPending] can give each one back should the query return.
func (s *runSink) finishEarly(r *row, firstLine int) bool {
	q, o := &s.similar, s.reader.options
	if o.Collapse != nil {
		return false
	}
	query := string(r.cell(QueryColumn))
	q.lines = q.lines[:0]
	for i := range q.hits {
		q.lines = append(q.lines, uint32(firstLine+i))
	}
	finished := s.finisher.finishIntact(query, *q, o)
	if finished == nil {
		return false
	}
	finished.firstRank = q.ranks[0]
	s.reader.mu.Lock()
	defer s.reader.mu.Unlock()
	s.reader.addFinished(finished, s.tag)
	return true
}

// appendPending undoes [runSink.finishEarly]. Its ranks rose with its lines, so the stated order is the file's.
func (q *finishedQuery) appendPending(pending []byte) []byte {
	for i, hit := range q.ranking.AppendStated(nil, q.stated) {
		pending = appendPending(pending, []byte(hit.ID), hit.Score, int(q.firstRank)+i, int(q.line)+i)
	}
	return pending
}
