package postings

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
)

// dictionary maps words to numbers. Indexing waits mostly for memory, and unlike a Go map this
// table can fetch the entries of many words at once: see [dictionary.prefetch].
type dictionary struct {
	// records holds each word as its number, its length and its bytes.
	records []byte
	// table is open-addressed. A cell has a hash's top bits above the end of a record's header, or is 0.
	table []uint64
	size  int
}

const (
	headerBytes = 8
	offsetMask  = 1<<40 - 1
)

var seed = maphash.MakeSeed()

func hashOf(word []byte) uint64 { return maphash.Bytes(seed, word) }

func newDictionary() *dictionary {
	return &dictionary{records: make([]byte, 1), table: make([]uint64, 16)}
}

func (d *dictionary) record(cell uint64) (word []byte, number uint32) {
	record := d.records[cell&offsetMask-headerBytes:]
	return record[headerBytes:][:binary.LittleEndian.Uint32(record[4:])], binary.LittleEndian.Uint32(record)
}

func (d *dictionary) find(word []byte) (uint32, bool) { return d.findHashed(word, hashOf(word)) }

func (d *dictionary) findHashed(word []byte, hash uint64) (uint32, bool) {
	for at := hash; ; at++ {
		cell := d.table[at&uint64(len(d.table)-1)]
		if cell == 0 {
			return 0, false
		}
		if cell^hash <= offsetMask {
			if known, number := d.record(cell); bytes.Equal(known, word) {
				return number, true
			}
		}
	}
}

// add gives a number to a word that is new and not empty.
func (d *dictionary) add(word []byte, number uint32) {
	d.records = binary.LittleEndian.AppendUint32(d.records, number)
	d.records = binary.LittleEndian.AppendUint32(d.records, uint32(len(word)))
	offset := uint64(len(d.records))
	d.records = append(d.records, word...)
	d.place(word, offset)
	if d.size++; 2*d.size > len(d.table) {
		d.table = make([]uint64, 4*len(d.table))
		d.each(d.place)
	}
}

func (d *dictionary) place(word []byte, offset uint64) {
	hash, mask := hashOf(word), uint64(len(d.table)-1)
	at := hash & mask
	for d.table[at] != 0 {
		at = (at + 1) & mask
	}
	d.table[at] = hash&^offsetMask | offset
}

func (d *dictionary) each(visit func(word []byte, offset uint64)) {
	for offset := uint64(1 + headerBytes); offset < uint64(len(d.records)); {
		word, _ := d.record(offset)
		visit(word, offset)
		offset += uint64(len(word)) + headerBytes
	}
}

func (d *dictionary) appendWords(words []string) []string {
	d.each(func(word []byte, _ uint64) { words = append(words, string(word)) })
	return words
}

// prefetch reads what finding the tokens will read. Its loads do not wait on one another, so their
// cache misses overlap. The caller keeps the result, or the compiler would drop them.
func (d *dictionary) prefetch(tokens []token) (noise byte) {
	mask := uint64(len(d.table) - 1)
	for _, t := range tokens {
		noise += byte(d.table[t.hash&mask])
	}
	for _, t := range tokens {
		noise += d.records[d.table[t.hash&mask]&offsetMask]
	}
	return noise
}
