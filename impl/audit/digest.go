package audit

import (
	"bytes"
	"cmp"
	"compress/flate"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
)

// Digests fix the inputs, each as far as the measure sees it: scores, file forms and deeper ranks are free.
type Digests struct {
	Queries   string `json:"queries"`
	Weights   string `json:"weights"`
	Candidate string `json:"candidate"`
	Baseline  string `json:"baseline"`
	// Pool is the retrieved documents, whichever ranker has them.
	Pool        string `json:"pool"`
	ModelLabels string `json:"model_labels"`
	// Judgments is the retrieved documents' grades at the start.
	Judgments string `json:"judgments"`
	// Unretrieved is the gains of the relevant documents that neither ranker has, where they enter the ideal.
	Unretrieved string `json:"unretrieved"`
}

const digestSize = 16

// record is the bytes to digest. Each value marks its own end, so no two sequences give the same bytes.
type record []byte

func (r *record) text(s string) { *r = append(binary.AppendUvarint(*r, uint64(len(s))), s...) }

// number adds 0 to turn −0 into 0.
func (r *record) number(x float64) { *r = binary.BigEndian.AppendUint64(*r, math.Float64bits(x+0)) }

func (r *record) ranking(hits []rank.Hit) {
	r.number(float64(len(hits)))
	for _, hit := range hits {
		r.text(hit.ID)
	}
}

func (r *record) grade(judgments rank.Judgments, doc string) {
	if grade, judged := judgments[doc]; judged {
		*r = append(*r, 1)
		r.number(grade)
	} else {
		*r = append(*r, 0)
	}
}

func (r record) digest() string {
	sum := sha256.Sum256(r)
	return hex.EncodeToString(sum[:digestSize])
}

func newDigests(in Input, start []envelope.Pair) Digests {
	var queries, weights, candidate, baseline, pool, labels, judgments, unretrieved record
	for _, pair := range start {
		queries.text(pair.Query)
		weights.number(cmp.Or(pair.Weight, 1))
		candidate.ranking(pair.A)
		baseline.ranking(pair.B)
		pool.text(pair.Query)
		others, modelLabels := maps.Clone(pair.Judgments), in.ModelLabels[pair.Query]
		eachRetrieved(&pair, func(doc string, _, _ int) {
			pool.text(doc)
			labels.grade(modelLabels, doc)
			judgments.grade(pair.Judgments, doc)
			delete(others, doc)
		})
		maps.DeleteFunc(others, func(_ string, grade float64) bool {
			return !envelope.HasIdeal(in.Measure) || in.Measure.Gain(grade) == 0
		})
		unretrieved.number(float64(len(others)))
		for _, grade := range slices.Sorted(maps.Values(others)) {
			unretrieved.number(grade)
		}
	}
	return Digests{
		Queries: queries.digest(), Weights: weights.digest(), Candidate: candidate.digest(), Baseline: baseline.digest(),
		Pool: pool.digest(), ModelLabels: labels.digest(), Judgments: judgments.digest(), Unretrieved: unretrieved.digest(),
	}
}

// markJudged makes [Plan.JudgedAtStart]. Later the judgments also hold answers, with no mark of when each came.
func markJudged(pairs []envelope.Pair) []byte {
	var marks []byte
	n := 0
	for _, pair := range pairs {
		eachRetrieved(&pair, func(doc string, _, _ int) {
			if n%8 == 0 {
				marks = append(marks, 0)
			}
			if _, judged := pair.Judgments[doc]; judged {
				marks[n/8] |= 1 << (n % 8)
			}
			n++
		})
	}
	// None of this can fail: the level is valid and the writer is memory.
	var deflated bytes.Buffer
	w, _ := flate.NewWriter(&deflated, flate.DefaultCompression)
	_, _ = w.Write(marks)
	_ = w.Close()
	return deflated.Bytes()
}

// startingPairs takes out the grades of the retrieved documents that were unjudged at the start. It
// also returns any document that was judged then and is not now. Marks that are missing read as 0,
// which the digests then catch.
func startingPairs(pairs []envelope.Pair, deflated []byte) (start []envelope.Pair, lost []Question) {
	size := 0
	for _, pair := range pairs {
		size += len(pair.A) + len(pair.B)
	}
	marks := make([]byte, size/8+1)
	_, _ = io.ReadFull(flate.NewReader(bytes.NewReader(deflated)), marks)
	start, n := slices.Clone(pairs), 0
	for i := range start {
		pair := &start[i]
		pair.Judgments = maps.Clone(pair.Judgments)
		eachRetrieved(pair, func(doc string, _, _ int) {
			if _, judged := pair.Judgments[doc]; marks[n/8]>>(n%8)&1 == 0 {
				delete(pair.Judgments, doc)
			} else if !judged {
				lost = append(lost, Question{Query: pair.Query, Doc: doc})
			}
			n++
		})
	}
	return start, lost
}
