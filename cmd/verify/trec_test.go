package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/spec/testenv"
)

// track is a TREC collection's judgments with its official runs.
type track struct {
	name  string
	qrels string
	runs  []string
}

func loadTrack(t *testing.T, name string) track {
	t.Helper()
	runs, err := filepath.Glob(filepath.Join(testenv.Data(t, name+"/runs"), "*.run.gz"))
	succeed(t, err)
	return track{name, testenv.Data(t, name+"/qrels.txt"), runs}
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// outputOf runs a program, which must succeed, and returns its standard output.
func outputOf(t *testing.T, stdin []byte, program string, args ...string) string {
	t.Helper()
	var out, errs strings.Builder
	process := exec.CommandContext(t.Context(), program, args...)
	process.Stdin, process.Stdout, process.Stderr = bytes.NewReader(stdin), &out, &errs
	if err := process.Run(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &errs)
	}
	return out.String()
}

func reportOf[T any](t *testing.T, args ...string) (result T) {
	t.Helper()
	stdout := outputOf(t, nil, "verify", append(args, "--format", "json")...)
	succeed(t, json.Unmarshal([]byte(stdout), &result))
	return result
}

func decompressed(t *testing.T, path string) []byte {
	t.Helper()
	file, err := format.Open(path)
	succeed(t, err)
	data, err := io.ReadAll(file)
	succeed(t, err)
	succeed(t, file.Close())
	return data
}

func TestEvalReproducesPublishedScores(t *testing.T) {
	t.Parallel()
	table, err := os.ReadFile(testenv.Data(t, "published.tsv"))
	succeed(t, err)
	want, got := map[string]string{}, map[string]string{}
	for pair := range slices.Chunk(strings.Fields(string(table))[2:], 2) {
		want[pair[0]] = pair[1]
	}
	// The published 0.1731 comes from scores that tie in float32 alone.
	want["covid-round1/runs/BERT.run.gz"] = "0.1736"
	type scores struct {
		Runs []struct {
			Run  string             `json:"run"`
			Mean map[string]float64 `json:"mean"`
		} `json:"runs"`
	}
	for _, track := range []track{loadTrack(t, "dl19"), loadTrack(t, "covid-round1")} {
		for _, run := range reportOf[scores](t, append([]string{"eval", "-m", "nDCG@10", track.qrels}, track.runs...)...).Runs {
			got[track.name+"/runs/"+run.Run] = strconv.FormatFloat(run.Mean["nDCG@10"], 'f', 4, 64)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) != 180 {
		t.Errorf("%d runs (-published +ours):\n%s", len(got), diff)
	}
}

var sharedMeasures = strings.Fields(`-m map -m Rprec -m bpref -m recip_rank -m P.5,10,200 -m recall.10,1000
	-m ndcg -m ndcg_cut.5,10,200 -m map_cut.10 -m success -m set_recall`)

func TestEvalAgreesWithTrecEvalOnEveryQuery(t *testing.T) {
	t.Parallel()
	dl19, covid := loadTrack(t, "dl19"), loadTrack(t, "covid-round1")
	if compared := agreeWithTrecEval(t, dl19) + agreeWithTrecEval(t, covid); compared != 180 {
		t.Errorf("compared %d runs, want 180", compared)
	}
	dl19.runs, covid.runs = dl19.runs[:2], covid.runs[:2]
	for _, flags := range []string{"-l2", "-M7", "-J", "-J -M20 -l2"} {
		agreeWithTrecEval(t, dl19, strings.Fields(flags)...)
		agreeWithTrecEval(t, covid, strings.Fields(flags)...)
	}
}

// agreeWithTrecEval demands the same output, byte for byte, and returns the number of runs compared.
func agreeWithTrecEval(t *testing.T, track track, flags ...string) int {
	t.Helper()
	trecEval, plain := testenv.Peer(t, "bin/trec_eval"), filepath.Join(t.TempDir(), "run")
	args := slices.Concat(flags, sharedMeasures, []string{"-q", "-c", track.qrels})
	eval := append([]string{"eval", "--format", "trec"}, args...)
	all := outputOf(t, nil, "verify", slices.Concat(eval, track.runs)...)
	sections := strings.Split(all, "runid ")[1:]
	for i, section := range sections {
		run := decompressed(t, track.runs[i])
		succeed(t, os.WriteFile(plain, run, 0o600))
		theirs := outputOf(t, nil, trecEval, append(args, plain)...)
		_, ours, _ := strings.Cut(section, "\n")
		if ours != theirs {
			// trec_eval 9 keeps scores in float32, so the two must agree on the run that it sees.
			t.Logf("%s differs until its scores are rounded to float32", filepath.Base(track.runs[i]))
			ours = outputOf(t, inFloat32(t, run), "verify", append(eval, "-")...)
		}
		if ours != theirs {
			t.Errorf("%s %v (-trec_eval +ours):\n%s", track.runs[i], flags, cmp.Diff(theirs, ours))
		}
	}
	return len(sections)
}

func inFloat32(t *testing.T, run []byte) []byte {
	t.Helper()
	var rounded []byte
	for line := range strings.Lines(string(run)) {
		fields := strings.Fields(line)
		score, err := strconv.ParseFloat(fields[4], 64)
		succeed(t, err)
		fields[4] = strconv.FormatFloat(float64(float32(score)), 'g', -1, 64)
		rounded = append(rounded, strings.Join(fields, " ")+"\n"...)
	}
	return rounded
}

type reportedPair struct {
	Provisional float64 `json:"provisional"`
	Min         float64 `json:"min"`
	Max         float64 `json:"max"`
	Exact       bool    `json:"exact"`
	Verdict     string  `json:"verdict"`
	Unjudged    int     `json:"unjudged"`
	Flip        *int    `json:"flip"`
}

// The expected values were computed outside this project.
func TestCompareGivesTheKnownEnvelopes(t *testing.T) {
	t.Parallel()
	covid := loadTrack(t, "covid-round1")
	for names, want := range map[[2]string]reportedPair{
		{"run1", "BBGhelani1"}:           {0.015530, -0.023944, 0.072125, true, "unresolved", 43, new(7)},
		{"BBGhelani2", "xj4wang_run1"}:   {0.017634, -0.070571, 0.057108, true, "unresolved", 58, new(8)},
		{"run1", "UIUC_DMG_setrank_ret"}: {0.076215, 0.013112, 0.131541, true, "a-wins", 53, nil},
	} {
		path := func(name string) string { return testenv.Data(t, "covid-round1/runs/"+name+".run.gz") }
		got := reportOf[reportedPair](t, "compare", covid.qrels, path(names[0]), path(names[1]), "-m", "nDCG@10", "--grades", "0,1,2")
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 5e-7)); diff != "" {
			t.Errorf("%v (-want +got):\n%s", names, diff)
		}
	}
}

func TestCompareNeverCallsAPartialSearchExact(t *testing.T) {
	t.Parallel()
	covid := loadTrack(t, "covid-round1")
	// Over a hundred unjudged documents a query are far past AP's budget.
	args := []string{"compare", "-m", "AP", covid.qrels, testenv.Data(t, "covid-round1/runs/run1.run.gz"), testenv.Data(t, "covid-round1/runs/BERT.run.gz")}
	if got := reportOf[reportedPair](t, args...); got.Exact || got.Verdict != "unresolved" {
		t.Errorf("got %+v, want an inexact range that settles nothing", got)
	}
	if text := outputOf(t, nil, "verify", args...); !strings.Contains(text, "That range is not exact") {
		t.Errorf("the report does not say that the range is not exact:\n%s", text)
	}
}

func TestLeaderboardOfAllCovidRuns(t *testing.T) {
	t.Parallel()
	covid := loadTrack(t, "covid-round1")
	type board struct {
		Pairs []reportedPair `json:"pairs"`
	}
	pairs := reportOf[board](t, append([]string{"compare", "-m", "nDCG@10", covid.qrels}, covid.runs...)...).Pairs
	var flips []int
	for _, pair := range pairs {
		if pair.Verdict == "unresolved" && pair.Flip != nil {
			flips = append(flips, *pair.Flip)
		}
	}
	slices.Sort(flips)
	if len(pairs) != 10153 || len(flips) < 6800 || len(flips) > 6900 || flips[len(flips)/2] != 34 {
		t.Errorf("%d pairs, %d unresolved, median flip %d; want 10153, about 6850 and 34", len(pairs), len(flips), flips[len(flips)/2])
	}
}
