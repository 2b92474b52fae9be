//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

// searchTimes is how one engine did on a corpus, with an entry for each of searchDepths.
type searchTimes struct {
	buildSeconds float64
	perSecond    [2]float64
	hits         [2]int64
}

var searchDepths = [2]int{10, 1000}

// BenchmarkBM25 times the library beside Lucene, on equal threads. Each engine warms up on the first
// half of the queries and is timed on the second, which it has not seen. We score a term's postings
// when a query first needs them, so cold-q/s also gives our top 10 straight after the build.
func BenchmarkBM25(b *testing.B) {
	for _, job := range []struct {
		corpusShape
		threads int
	}{{zipfCorpus, 1}, {zipfCorpus, 2}, {wordnetCorpus, 1}, {nonLatinCorpus, 1}, {longCorpus, 1}} {
		b.Run(fmt.Sprintf("%s/threads=%d", job.name, job.threads), func(b *testing.B) {
			corpusPath, queriesPath := job.files(b)
			docs, err := format.ReadCorpus(corpusPath, format.Options{})
			must(b, err)
			queries, err := format.ReadQueries(queriesPath, format.Options{})
			must(b, err)
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(job.threads))
			var ours searchTimes
			var cold float64
			for b.Loop() {
				ours, cold = timeBM25(b, docs, queries)
			}
			theirs := timeLucene(b, corpusPath, queriesPath, job.threads)
			if ours.hits != theirs.hits {
				b.Fatalf("we found %v hits and Lucene %v: the two did not do the same job", ours.hits, theirs.hits)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.buildSeconds, "build-s")
			b.ReportMetric(theirs.buildSeconds, "build-peer-s")
			b.ReportMetric(theirs.buildSeconds/ours.buildSeconds, "build-x-peer")
			b.ReportMetric(cold, "cold-q/s")
			b.ReportMetric(cold/theirs.perSecond[0], "cold-x-peer")
			for i, k := range searchDepths {
				b.ReportMetric(ours.perSecond[i], fmt.Sprintf("top%d-q/s", k))
				b.ReportMetric(theirs.perSecond[i], fmt.Sprintf("top%d-peer-q/s", k))
				b.ReportMetric(ours.perSecond[i]/theirs.perSecond[i], fmt.Sprintf("top%d-x-peer", k))
			}
		})
	}
}

func timeBM25(b *testing.B, docs []rank.Document, queries []rank.Query) (times searchTimes, cold float64) {
	start := time.Now()
	index, err := bm25.New(docs, bm25.Defaults())
	must(b, err)
	index.Search("", 1) // the first search finishes the corpus's statistics
	times.buildSeconds = time.Since(start).Seconds()
	for i, k := range searchDepths {
		// An index under the same parameters, so that the timed queries' terms are new at each depth.
		index, err = index.With(bm25.Defaults())
		must(b, err)
		if warmUp, _ := timeQueries(index, queries[:len(queries)/2], k); i == 0 {
			cold = warmUp
		}
		times.perSecond[i], times.hits[i] = timeQueries(index, queries[len(queries)/2:], k)
	}
	return times, cold
}

func timeQueries(index *bm25.Index, queries []rank.Query, k int) (perSecond float64, hits int64) {
	var found atomic.Int64
	start := time.Now()
	parallel.For(len(queries), func(i int) { found.Add(int64(len(index.Search(queries[i].Text, k)))) })
	return float64(len(queries)) / time.Since(start).Seconds(), found.Load()
}

func timeLucene(b *testing.B, corpus, queries string, threads int) (times searchTimes) {
	jars, err := filepath.Glob(filepath.Join(testenv.Peer(b, "libexec/opensearch/lib"), "lucene-*.jar"))
	must(b, err)
	java := exec.Command(testenv.Peer(b, "lib/jvm/bin/java"), "-Xms2g", "-Xmx2g", "-XX:+UseParallelGC",
		"--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED", "-cp", strings.Join(jars, ":"),
		filepath.Join("testdata", "LucenePeer.java"), corpus, queries, b.TempDir(), strconv.Itoa(threads),
		strconv.Itoa(searchDepths[0]), strconv.Itoa(searchDepths[1]))
	var stderr bytes.Buffer
	java.Stderr = &stderr
	output, err := java.Output()
	if err != nil {
		b.Fatalf("%v\n%s", err, &stderr)
	}
	_, err = fmt.Sscan(string(output), &times.buildSeconds, &times.perSecond[0], &times.hits[0], &times.perSecond[1], &times.hits[1])
	must(b, err)
	return times
}

// BenchmarkSearch times verify search from reading the corpus to writing the run.
func BenchmarkSearch(b *testing.B) {
	files := func(shape corpusShape, flags ...string) func(*testing.B) []string {
		return func(b *testing.B) []string {
			corpus, queries := shape.files(b)
			return append([]string{"--corpus", corpus, "--queries", queries}, flags...)
		}
	}
	data := func(name string, flags ...string) func(*testing.B) []string {
		return func(b *testing.B) []string { return append([]string{"--fixture", testenv.Data(b, name)}, flags...) }
	}
	for _, job := range []struct {
		name string
		args func(*testing.B) []string
	}{
		{"campus", func(*testing.B) []string { return []string{"--fixture", "campus"} }},
		{"scifact-stemmed", data("scifact", "--set", "stem=english", "--set", "stop=english")},
		{"scifact-hybrid", data("scifact", "--ranker", "hybrid")},
		{"wordnet-explain", data("wordnet", "--explain", "a small dog of the north")},
		{"zipf", files(zipfCorpus)},
		{"zipf-top-1000", files(zipfCorpus, "-k", "1000")},
		{"zipf-every-hit", func(b *testing.B) []string {
			corpus, _ := zipfCorpus.files(b)
			return []string{"--corpus", corpus, "-k", "0", "-o", "-", spell(0, []rune(latinLetters))}
		}},
		{"non-latin", files(nonLatinCorpus)},
		{"long-documents", files(longCorpus)},
	} {
		b.Run(job.name, func(b *testing.B) { race(b, append([]string{verify(b), "search"}, job.args(b)...), nil) })
	}
}
