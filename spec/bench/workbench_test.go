//go:build linux

package bench

import (
	"bufio"
	"bytes"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rankspec/rankspec/spec/testenv"
)

var deskRun = runShape{name: "7000x100", queries: 7000, depth: 100, judged: 4}

// BenchmarkWorkbench times a real server from outside: its start, each page when first asked for
// and again after a judgment, and the step from a judgment to the next document.
func BenchmarkWorkbench(b *testing.B) {
	open := func(name string, args func(b *testing.B) []string) {
		b.Run(name, func(b *testing.B) { timeWorkbench(b, args(b)) })
	}
	open("campus", func(*testing.B) []string { return nil })
	open("scifact", func(b *testing.B) []string {
		return []string{"--fixture", testenv.Data(b, "scifact"), "--grades", "0,1"}
	})
	for _, shape := range []corpusShape{nonLatinCorpus, longCorpus} {
		open(shape.name, func(b *testing.B) []string {
			corpus, queries := shape.files(b)
			return []string{"--corpus", corpus, "--queries", queries, "--grades", "0,1", "--candidate", "bm25", "--baseline", "tfidf"}
		})
	}
	for _, shape := range []runShape{deskRun, largeRun, shallowRun, deepRun} {
		open(shape.name, func(b *testing.B) []string {
			return []string{shape.run(b, 0), shape.run(b, 1), "--judgments", shape.qrels(b), "--grades", "0,1,2,3", "-m", "nDCG@10"}
		})
	}
}

func timeWorkbench(b *testing.B, args []string) {
	args = append([]string{verify(b), "serve", "--addr", "127.0.0.1:0", "--store", filepath.Join(b.TempDir(), "store.db")}, args...)
	var site *workbenchSite
	newStore := milliseconds(func() { site = startWorkbench(b, args) })
	site.stop()
	oldStore := milliseconds(func() { site = startWorkbench(b, args) })
	defer site.stop()
	b.Run("start", func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(newStore, "new-store-ms")
		b.ReportMetric(oldStore, "ms")
	})
	for _, page := range [][2]string{
		{"desk", "/desk?assessor=other"}, {"duel", "/duel"}, {"envelope", "/envelope"}, {"witness", "/envelope?end=min"},
		{"regressions", "/regressions"}, {"notebook", "/notebook"}, {"export", "/export/qrels.txt"},
	} {
		b.Run(page[0], func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			first := milliseconds(func() { site.get(b, page[1]) })
			var times []float64
			for b.Loop() {
				site.judgeAndUndo(b)
				times = append(times, milliseconds(func() { site.get(b, page[1]) }))
			}
			reportTimes(b, times)
			b.ReportMetric(first, "first-ms")
		})
	}
	b.Run("judgment", func(b *testing.B) {
		var times []float64
		for b.Loop() {
			times = append(times, site.judgeMany(b)...)
		}
		reportTimes(b, times)
		b.ReportMetric(slices.Max(times), "worst-ms")
	})
}

func milliseconds(do func()) float64 {
	start := time.Now()
	do()
	return 1000 * time.Since(start).Seconds()
}

func reportTimes(b *testing.B, times []float64) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "ms")
}

type workbenchSite struct {
	process *exec.Cmd
	base    string
	// page is the address of the last page, against which its forms' actions resolve.
	page *url.URL
}

func startWorkbench(b *testing.B, command []string) *workbenchSite {
	site := &workbenchSite{process: exec.Command(command[0], command[1:]...)}
	var notes bytes.Buffer
	site.process.Stderr = &notes
	stdout, err := site.process.StdoutPipe()
	must(b, err)
	must(b, site.process.Start())
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "Workbench: "); ok {
			site.base = strings.TrimSuffix(address, "/")
			return site
		}
	}
	b.Fatalf("%v: %v\n%s", command, site.process.Wait(), &notes)
	return nil
}

func (s *workbenchSite) stop() {
	_ = s.process.Process.Signal(os.Interrupt)
	_ = s.process.Wait()
}

func (s *workbenchSite) get(b *testing.B, path string) string {
	response, err := http.Get(s.base + path)
	must(b, err)
	return s.read(b, response)
}

func (s *workbenchSite) read(b *testing.B, response *http.Response) string {
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(b, err)
	if response.StatusCode != http.StatusOK {
		b.Fatalf("%s: %s\n%s", response.Request.URL, response.Status, page)
	}
	s.page = response.Request.URL
	return string(page)
}

var (
	questionForm = regexp.MustCompile(`question" method="post" action="([^"]*)"`)
	undoForm     = regexp.MustCompile(`<form method="post" action="([^"]*)"`)
)

// submit answers a form of the desk, and returns the page that follows.
func (s *workbenchSite) submit(b *testing.B, desk string, form *regexp.Regexp, answer string) string {
	action, err := s.page.Parse(html.UnescapeString(form.FindStringSubmatch(desk)[1]))
	must(b, err)
	response, err := http.PostForm(action.String(), url.Values{"answer": {answer}})
	must(b, err)
	return s.read(b, response)
}

// judgeAndUndo leaves no page able to reuse its figures, and the pool as large as it was.
func (s *workbenchSite) judgeAndUndo(b *testing.B) {
	s.submit(b, s.submit(b, s.get(b, "/desk?assessor=bench"), questionForm, "1"), undoForm, "withdrawn")
}

// judgeMany times up to 100 judgments, each until the next document has arrived, and then undoes them.
func (s *workbenchSite) judgeMany(b *testing.B) (times []float64) {
	desk := s.get(b, "/desk?assessor=bench")
	for len(times) < 100 && questionForm.MatchString(desk) {
		times = append(times, milliseconds(func() { desk = s.submit(b, desk, questionForm, fmt.Sprint(len(times)%2)) }))
	}
	for range times {
		desk = s.submit(b, desk, undoForm, "withdrawn")
	}
	return times
}
