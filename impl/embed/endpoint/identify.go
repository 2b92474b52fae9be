package endpoint

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/dense"
)

// signatureText tells models apart. Their names cannot: a server may ignore the name, or give it to a
// newer model, and the cached vectors of one model mean nothing beside the queries of another.
const signatureText = "Which of these 3 documents best explains why the nightly backup failed?"

// Distances between signatures, as 1 − cosine. A fixed wide tolerance would take a fine-tuned model for its
// base, so past rounding a server is allowed only a few times the variation that it is seen to have.
const (
	roundingDistance = 1e-4
	farthestDistance = 1e-2
	variationFactor  = 4
	variationSamples = 4
)

// identify finds the model in the cache, or starts it there.
func (m *Model) identify(ctx context.Context, cache *cache) error {
	if m.signature != nil {
		return nil
	}
	vectors, err := m.request(ctx, signatureText)
	if err == nil {
		err = checkVector(signatureText, vectors[0], len(vectors[0]))
	}
	if err != nil {
		return fmt.Errorf("embedding a first sentence: %w", err)
	}
	signature := vectors[0]
	known, err := cache.signatures(ctx, m.options.Model)
	if err != nil {
		return err
	}
	nearest, allowed := math.Inf(1), roundingDistance
	for id, stored := range known {
		if d := distance(stored, signature); d < nearest || d == nearest && id < m.id {
			m.id, nearest = id, d
		}
	}
	// Arithmetic varies with the size of a batch, too.
	for size := 1; size <= variationSamples && allowed < nearest && nearest <= farthestDistance; size++ {
		again, err := m.request(ctx, slices.Repeat([]string{signatureText}, min(size, m.options.Batch))...)
		if err != nil {
			return err
		}
		allowed = max(allowed, variationFactor*distance(again[0], signature))
	}
	if nearest > allowed {
		if len(known) > 0 {
			m.options.Note(fmt.Sprintf("the cache has vectors from another model called %q (cosine %.4f on one sentence), so all texts are embedded anew",
				m.options.Model, 1-nearest))
		}
		if m.id, err = cache.addModel(ctx, m.options.Model, signature); err != nil {
			return err
		}
	}
	m.signature = signature
	return nil
}

func distance(a, b []float64) float64 {
	if len(a) != len(b) {
		return 1
	}
	return 1 - dense.Cosine(a, b)
}
