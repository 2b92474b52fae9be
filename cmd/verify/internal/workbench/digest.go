package workbench

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

const digestPrefix = "sha256:"

// digest hashes what was read and not the files, so compression and line ends play no part.
func digest[T any](value T) string {
	hash := sha256.New()
	// A hash takes any bytes, and the readers let no NaN through.
	_ = json.MarshalWrite(hash, value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return digestPrefix + hex.EncodeToString(hash.Sum(nil))
}

// digestAll hashes n parts on all cores. Their order plays no part.
func digestAll[T any](n int, part func(i int) T) string {
	digests := make([]string, n)
	parallel.For(n, func(i int) { digests[i] = digest(part(i)) })
	slices.Sort(digests)
	return digest(digests)
}

// corpusDigest is kept in stores, so it must not change between versions.
func corpusDigest(docs []rank.Document) string {
	if len(docs) == 0 {
		return ""
	}
	return digestAll(len(docs), func(i int) *rank.Document { return &docs[i] })
}

// runDigest packs the hits itself: JSON would spend seconds on printing a large run's scores.
func runDigest(run *rank.Run) string {
	queries := run.Queries()
	return digestAll(len(queries), func(i int) []string {
		hash, record := sha256.New(), []byte(nil)
		for _, hit := range run.Top(queries[i], 0) {
			record = binary.BigEndian.AppendUint64(record[:0], math.Float64bits(hit.Score))
			record = append(binary.AppendUvarint(record, uint64(len(hit.ID))), hit.ID...)
			hash.Write(record)
		}
		return []string{queries[i], hex.EncodeToString(hash.Sum(nil))}
	})
}
