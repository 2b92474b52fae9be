package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
	"github.com/rankspec/rankspec/spec/testenv/mock"
)

// recordedModel is a chat API that knows only the texts in a prompt, and answers with GPT-4o's published label.
func recordedModel(t *testing.T, labels rank.Qrels) http.HandlerFunc {
	type texts struct{ query, doc string }
	passages, grades := map[string]string{}, map[texts]float64{}
	for _, doc := range mock.Must(format.ReadCorpus(testenv.Data(t, "dl19/passages.tsv.gz"), format.Options{})) {
		passages[doc.ID] = strings.TrimSpace(doc.Text)
	}
	for _, query := range mock.Must(format.ReadQueries(testenv.Data(t, "dl19/topics.tsv"), format.Options{})) {
		for doc, grade := range labels[query.ID] {
			grades[texts{query.Text, passages[doc]}] = grade
		}
	}
	lines := regexp.MustCompile(`\nQuery: (".*")\nDocument: (".*")\n`)
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []map[string]string `json:"messages"`
		}
		var asked texts
		_ = json.UnmarshalRead(r.Body, &request)
		quoted := lines.FindStringSubmatch(request.Messages[0]["content"])
		_, _ = json.Unmarshal([]byte(quoted[1]), &asked.query), json.Unmarshal([]byte(quoted[2]), &asked.doc)
		reply := "I cannot say."
		if grade, known := grades[asked]; known {
			reply = fmt.Sprint("Grade: ", grade)
		}
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":%q},"finish_reason":"stop"}]}`, reply)
	}
}

func TestAModelLabelsThePoolOfDL19AcrossAnInterruption(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent Ctrl-C")
	}
	published := testenv.Data(t, "dl19/model-labels/gpt-4o.txt.gz")
	labels := mock.Must(format.ReadQrels([]string{published}, format.Options{}))
	runs := []string{testenv.Data(t, "dl19/runs/idst_bert_p1.run.gz"), testenv.Data(t, "dl19/runs/bm25base_p.run.gz")}
	model, firstJob := recordedModel(t, labels), make(chan *os.Process, 1)
	var requests atomic.Int64
	server := mock.New(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 100 {
			_ = (<-firstJob).Signal(os.Interrupt)
		}
		model(w, r)
	})
	output := filepath.Join(t.TempDir(), "labels.jsonl")
	var printed bytes.Buffer
	verify := func(name string, args ...string) *exec.Cmd {
		args = append(args, "--queries", testenv.Data(t, "dl19/topics.tsv"), "--grades", "0,1,2,3", "-m", "nDCG@5")
		command := exec.Command("verify", append(append([]string{name}, args...), runs...)...)
		printed.Reset()
		command.Env, command.Stdout, command.Stderr = append(os.Environ(), "RANKSPEC_JUDGE_KEY=s3cret"), &printed, &printed
		return command
	}
	judge := []string{"--corpus", testenv.Data(t, "dl19/passages.tsv.gz"), "--url", server.URL + "/v1", "--model", "gpt-4o", "-o", output}
	pool := rank.Qrels{}
	size := 0
	for _, path := range runs {
		run := mock.Must(format.ReadRun(path, format.Options{}))
		for query := range labels {
			for _, hit := range run.Top(query, 5) {
				if _, seen := pool[query][hit.ID]; !seen {
					pool.Set(query, hit.ID, labels[query][hit.ID])
					size++
				}
			}
		}
	}

	first := verify("judge", judge...)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	firstJob <- first.Process
	if _ = first.Wait(); first.ProcessState.ExitCode() != 130 || !strings.Contains(printed.String(), fmt.Sprint(size, " requests to gpt-4o")) {
		t.Fatalf("the interrupted job of %d ended with %v:\n%s", size, first.ProcessState, &printed)
	}
	if err := verify("judge", judge...).Run(); err != nil || int(requests.Load()) != size || server.Requests()[0].Header.Get("Authorization") != "Bearer s3cret" {
		t.Fatalf("%d requests for %d documents, and %v:\n%s", requests.Load(), size, err, &printed)
	}
	got, differing := mock.Must(format.ReadJudgments([]string{output}, format.Options{})).Models["gpt-4o"], 0
	for query, grades := range pool {
		for doc, want := range grades {
			if grade, labelled := got[query][doc]; !labelled || grade != want {
				differing++
			}
		}
	}
	if differing > 0 {
		t.Errorf("%d of %d labels are not the published ones", differing, size)
	}

	// Passed as judgments, the file still proves nothing.
	var exit *exec.ExitError
	if err := verify("compare", output, "--require", "better").Run(); !errors.As(err, &exit) || exit.ExitCode() != 3 {
		t.Errorf("a gate that needs a proof gave %v:\n%s", err, &printed)
	}
	if err := verify("compare", output, "--require", "better", "--accept", "model").Run(); err != nil {
		t.Errorf("a gate that accepts the model gave %v:\n%s", err, &printed)
	}
}
