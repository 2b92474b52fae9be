//go:build linux

package bench

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/spec/testenv"
)

var evalMeasures = strings.Fields("-m ndcg_cut.10 -m map -m recip_rank -m recall.1000")

// trecEvalOn is trec_eval scoring one run of a shape. It reads no gzip, so it gets the plain file.
func trecEvalOn(b *testing.B, shape runShape, measures ...string) []string {
	b.Helper()
	if shape.gzipped {
		shape = largeRun
	}
	return slices.Concat([]string{testenv.Peer(b, "bin/trec_eval")}, measures, []string{shape.qrels(b), shape.run(b, 0)})
}

func BenchmarkEval(b *testing.B) {
	for _, shape := range runShapes {
		b.Run(shape.name, func(b *testing.B) {
			race(b, append([]string{verify(b), "eval", shape.qrels(b), shape.run(b, 0)}, evalMeasures...), trecEvalOn(b, shape, evalMeasures...))
		})
	}
}

func onTwoRuns(b *testing.B, command string, shape runShape, flags ...string) []string {
	b.Helper()
	return append([]string{verify(b), command, shape.qrels(b), shape.run(b, 0), shape.run(b, 1)}, flags...)
}

// BenchmarkCompare sets a comparison of two runs, flip number and tests included, against trec_eval scoring one.
func BenchmarkCompare(b *testing.B) {
	for _, cutoff := range []string{"10", "1000"} {
		for _, shape := range []runShape{smallRun, largeRun} {
			b.Run(shape.name+"/nDCG@"+cutoff, func(b *testing.B) {
				race(b, onTwoRuns(b, "compare", shape, "-m", "nDCG@"+cutoff), trecEvalOn(b, shape, "-m", "ndcg_cut."+cutoff))
			})
		}
	}
	for _, shape := range []runShape{shuffledRun, longIDRun, gzippedRun, shallowRun, deepRun} {
		b.Run(shape.name+"/nDCG@10", func(b *testing.B) {
			race(b, onTwoRuns(b, "compare", shape, "-m", "nDCG@10"), trecEvalOn(b, shape, "-m", "ndcg_cut.10"))
		})
	}
	b.Run(deepRun.name+"/nDCG", func(b *testing.B) { race(b, onTwoRuns(b, "compare", deepRun, "-m", "nDCG"), nil) })
	b.Run(smallRun.name+"/AP", func(b *testing.B) { race(b, onTwoRuns(b, "compare", smallRun, "-m", "AP"), nil) })
}

// BenchmarkGate decides a gate and writes its whole report.
func BenchmarkGate(b *testing.B) {
	gate := strings.Fields("-m nDCG@10 --grades 0,1,2,3 --require not-worse --margin 0.5")
	for _, shape := range []runShape{smallRun, largeRun, shallowRun} {
		b.Run(shape.name+"/provisional", func(b *testing.B) {
			race(b, onTwoRuns(b, "compare", shape, append(gate, "--accept", "provisional", "--format", "html")...), nil)
		})
	}
}

// BenchmarkLeaderboardByAP sets TREC DL 2019's leaderboard by AP against the same by nDCG@100.
func BenchmarkLeaderboardByAP(b *testing.B) {
	by := func(measure string) []string {
		return append([]string{verify(b), "compare", "-m", measure, testenv.Data(b, "dl19/qrels.txt")}, officialRuns(b, "dl19")...)
	}
	race(b, by("AP"), by("nDCG@100"))
}

func BenchmarkNext(b *testing.B) {
	for _, shape := range []runShape{smallRun, largeRun, shallowRun, deepRun} {
		b.Run(shape.name, func(b *testing.B) { race(b, onTwoRuns(b, "next", shape, "-m", "nDCG@10", "-n", "100"), nil) })
	}
}

// BenchmarkLeaderboard sets all 10,153 pairs of TREC-COVID's runs against trec_eval scoring the 143 one by one.
func BenchmarkLeaderboard(b *testing.B) {
	qrels := testenv.Data(b, "covid-round1/qrels.txt")
	var runs []string
	for _, path := range officialRuns(b, "covid-round1") {
		runs = append(runs, cached(b, "covid-round1/"+strings.TrimSuffix(filepath.Base(path), ".gz"), func(plain string) error {
			return decompress(path, plain)
		}))
	}
	const oneByOne = `program=$1 qrels=$2; shift 2; for run; do "$program" -m ndcg_cut.10 "$qrels" "$run" || exit 2; done`
	race(b, append([]string{verify(b), "compare", "-m", "nDCG@10", "--format", "json", qrels}, runs...),
		append([]string{"sh", "-c", oneByOne, "sh", testenv.Peer(b, "bin/trec_eval"), qrels}, runs...))
}

func officialRuns(b *testing.B, track string) []string {
	b.Helper()
	paths, err := filepath.Glob(filepath.Join(testenv.Data(b, track+"/runs"), "*.run.gz"))
	must(b, err)
	return paths
}

func decompress(from, to string) error {
	source, err := format.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	return format.WriteFile(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}
