package dense

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func gaussians(count, dimensions int, centre float64) (ids []string, vectors [][]float64) {
	random := rand.New(rand.NewPCG(uint64(count), 1))
	for row := range count {
		vector := make([]float64, dimensions)
		for i := range vector {
			vector[i] = centre + random.NormFloat64()
		}
		ids, vectors = append(ids, strconv.Itoa(row)), append(vectors, vector)
	}
	return ids, vectors
}

// In two dimensions the rounding errors often line up with the vectors, so the bound is nearly reached.
func TestMaxErrorCoversTheErrorAndLittleMore(t *testing.T) {
	for _, centre := range []float64{0, 5} {
		ids, vectors := gaussians(2*blockSize, 2, centre)
		index, err := New(ids, vectors)
		if err != nil {
			t.Fatal(err)
		}
		if len(index.blocks) != 2 {
			t.Fatalf("%d blocks, want 2", len(index.blocks))
		}
		var worst float64
		for _, query := range vectors {
			p := quantizeQuery(withNorm(query), index.mean)
			for row, doc := range vectors {
				b, i := &index.blocks[row/blockSize], row%blockSize
				product := int32(b.codes[2*i])*int32(p.codes[0]) + int32(b.codes[2*i+1])*int32(p.codes[1])
				estimate := newEstimator(&p, b)
				worst = max(worst, math.Abs(estimate.cosine(product, b.meanDots[i])-Cosine(query, doc))/estimate.maxError)
			}
		}
		if worst > 1 || worst < 0.7 {
			t.Errorf("centre %v: the worst error is %.3f of the bound, want from 0.7 to 1", centre, worst)
		}
	}
}

func TestCheapPassRulesOutMostDocuments(t *testing.T) {
	for _, centre := range []float64{0, 5} {
		ids, vectors := gaussians(4000, 96, centre)
		index, err := New(ids[1:], vectors[1:])
		if err != nil {
			t.Fatal(err)
		}
		lists := []shortlist{index.newShortlist(vectors[0], 10)}
		index.scan(lists, 0, len(index.blocks), 1)
		if kept := len(lists[0].pending); kept < 10 || kept > 250 {
			t.Errorf("centre %v: %d of 3,999 documents are candidates, want from 10 to 250", centre, kept)
		}
	}
}

func TestMaxErrorIsTheCauchySchwarzBound(t *testing.T) {
	query, docs := quantizedQuery{quantized: quantized{length: 2, residual: 0.5}}, block{quantized: quantized{length: 3, residual: 0.25}}
	// |x|·|e| + |r|·|t·p|, where |t·p| ≤ |y| + |e|.
	if got, want := newEstimator(&query, &docs).maxError, 3*0.5+0.25*(2+0.5)+roundingSlack; got != want {
		t.Errorf("the bound is %v, want %v", got, want)
	}
}

func TestSmallIndexIsCentredOnTheMeanOfAll(t *testing.T) {
	mean := sampleMean([]normed{withNorm([]float64{4, 0}), withNorm([]float64{0, 2})})
	if mean[0] != 0.5 || mean[1] != 0.5 {
		t.Errorf("the mean is %v, want [0.5 0.5]", mean)
	}
}
