//go:build linux

package bench

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/spec/testenv"
)

// vectorSet describes Gaussian vectors around a common centre. A centre that is large against the noise
// gives the narrow cone of many real models, where cosines differ little and pruning is hardest.
type vectorSet struct {
	name             string
	docs, dimensions int
	centre           float64
}

func (s vectorSet) draw(count int, seed uint64) []float32 {
	centre, noise := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(seed, 1))
	offsets := make([]float64, s.dimensions)
	for i := range offsets {
		offsets[i] = s.centre * centre.NormFloat64()
	}
	values := make([]float32, count*s.dimensions)
	for i := range values {
		values[i] = float32(offsets[i%s.dimensions] + noise.NormFloat64())
	}
	return values
}

// load returns the same vectors twice: for us, and in a file for faiss.
func (s vectorSet) load(b *testing.B, count int, seed uint64) ([][]float64, string) {
	values := s.draw(count, seed)
	path := cached(b, fmt.Sprintf("%s-%d.f32", s.name, seed), func(path string) error {
		raw, err := binary.Append(nil, binary.LittleEndian, values)
		must(b, err)
		return os.WriteFile(path, raw, 0o600)
	})
	wide := make([]float64, len(values))
	for i, x := range values {
		wide[i] = float64(x)
	}
	return slices.Collect(slices.Chunk(wide, s.dimensions)), path
}

// BenchmarkCosine times exact search beside faiss's IndexFlatIP, both on GOMAXPROCS threads.
func BenchmarkCosine(b *testing.B) {
	for _, set := range []vectorSet{{"500000x96", 500_000, 96, 0}, {"5000x384", 5_000, 384, 0}, {"50000x768-cone", 50_000, 768, 2}} {
		b.Run(set.name, func(b *testing.B) {
			docs, docsPath := set.load(b, set.docs, 1)
			queries, queriesPath := set.load(b, 1000, 2)
			ids := make([]string, len(docs))
			for i := range ids {
				ids[i] = strconv.Itoa(i)
			}
			index, err := dense.New(ids, docs)
			must(b, err)
			for _, job := range []struct{ batch, k, rounds int }{{1, 10, 101}, {1000, 10, 3}, {1000, 1000, 3}} {
				b.Run(fmt.Sprintf("queries=%d/k=%d", job.batch, job.k), func(b *testing.B) {
					var ours float64
					for b.Loop() {
						ours = medianSeconds(job.rounds, func(turn int) {
							first := turn * job.batch % len(queries)
							index.SearchBatch(queries[first:first+job.batch], job.k)
						})
					}
					theirs := timeFaiss(b, docsPath, queriesPath, set.dimensions, job.k, job.batch, runtime.GOMAXPROCS(0), job.rounds)
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(1000*ours, "ms")
					b.ReportMetric(1000*theirs, "peer-ms")
					b.ReportMetric(theirs/ours, "x-peer")
				})
			}
		})
	}
}

func medianSeconds(rounds int, do func(turn int)) float64 {
	costs := make([]cost, rounds)
	for turn := range costs {
		start := time.Now()
		do(turn)
		costs[turn].seconds = time.Since(start).Seconds()
	}
	return median(costs).seconds
}

func timeFaiss(b *testing.B, docs, queries string, numbers ...int) float64 {
	python := exec.Command(testenv.Peer(b, "bin/python"), filepath.Join("testdata", "flat_index.py"), docs, queries)
	for _, number := range numbers {
		python.Args = append(python.Args, strconv.Itoa(number))
	}
	// Settings that pin OpenBLAS to an older kernel would slow the peer.
	python.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "OPENBLAS_") })
	python.Stderr = os.Stderr
	output, err := python.Output()
	must(b, err)
	seconds, err := strconv.ParseFloat(string(bytes.TrimSpace(output)), 64)
	must(b, err)
	return seconds
}
