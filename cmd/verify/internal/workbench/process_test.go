package workbench_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rankspec/rankspec/cmd/verify/internal/cli"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

// TestMain puts this binary on PATH as verify.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"verify": func() { os.Exit(cli.Main()) }})
}

// server is a verify serve process on loopback.
type server struct {
	*client
	process *exec.Cmd
	notes   *bytes.Buffer
	store   string
}

func serve(t *testing.T, dir string, args ...string) *server {
	t.Helper()
	return start(t, dir, exec.Command("verify", append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...))
}

func start(t *testing.T, dir string, process *exec.Cmd) *server {
	t.Helper()
	s := &server{process: process, notes: &bytes.Buffer{}}
	s.process.Dir, s.process.Stderr = dir, s.notes
	stdout, err := s.process.StdoutPipe()
	must(t, err)
	must(t, s.process.Start())
	t.Cleanup(s.kill)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if store, ok := strings.CutPrefix(lines.Text(), "Judgments: "); ok {
			s.store = store
		} else if address, ok := strings.CutPrefix(lines.Text(), "Workbench: "); ok {
			base, _, _ := strings.Cut(address, "/?")
			s.client = newClient(t, strings.TrimSuffix(base, "/"), &http.Transport{})
			return s
		}
	}
	s.kill()
	t.Fatalf("%v did not start: %s", process.Args, s.notes)
	return nil
}

// kill gives the process no chance to tidy up.
func (s *server) kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait()
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func output(t testing.TB, dir string, command ...string) string {
	t.Helper()
	var notes bytes.Buffer
	process := exec.Command(command[0], command[1:]...)
	process.Dir, process.Stderr, process.Env = dir, &notes, append(os.Environ(), "TMPDIR="+dir)
	text, err := process.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, &notes)
	}
	return string(text)
}

type figures struct {
	Provisional float64 `json:"provisional"`
	Min         float64 `json:"min"`
	Max         float64 `json:"max"`
}

// paste runs the notebook's commands in another folder. It returns the figures of compare, and how many queries each command counted.
func paste(t testing.TB, commands string) (f figures, queries []int) {
	t.Helper()
	const asJSON = `verify() { if [ $1 = search ]; then command verify "$@"; else command verify "$@" --format json; fi; }`
	results := jsontext.NewDecoder(strings.NewReader(output(t, t.TempDir(), testenv.Program(t, "sh"), "-ec", asJSON+"\n"+commands)))
	for _, command := range []string{"compare", "next"} {
		var result struct {
			figures
			Queries int `json:"queries"`
		}
		must(t, json.UnmarshalDecode(results, &result))
		if queries = append(queries, result.Queries); command == "compare" {
			f = result.figures
		}
	}
	return f, queries
}

func (s *server) reproduces(choice string, queries int) {
	s.t.Helper()
	page := s.get("/envelope?" + choice).says(fmt.Sprint("· ", queries, " quer"))
	pasted, counted := paste(s.t, s.get("/notebook?"+choice).first(`(?s)<pre id="commands"[^>]*>(.*?)</pre>`))
	equal(s.t, figures{page.figure("provisional"), page.figure("min"), page.figure("max")}, pasted)
	equal(s.t, []int{queries, queries}, counted)
}

func campus(t *testing.T) *fixtures.Fixture {
	fixture, err := fixtures.Load("campus", format.Options{})
	must(t, err)
	return fixture
}

func TestWithNoArgumentsItOpensOnCampus(t *testing.T) {
	t.Parallel()
	s := serve(t, t.TempDir())
	equal(t, "campus.judgments.db", filepath.Base(s.store))
	s.get("/").says("campus", "hybrid against bm25 · nDCG@5", "model-labelled")
	s.get("/desk?assessor=one").says("3 " + campus(t).Rubric.Meanings[3]).answer("2").answer("cannot-tell").answer("0")
	s.reproduces("a=bm25&aset=k1%3D0.9+suppress%3Dtrue&b=tfidf&measure=P(rel%3D2)@3&split=test&pool=open", len(rank.InSplit(campus(t).Queries, "test")))
	if s.process.Process.Signal(os.Interrupt) == nil {
		must(t, s.process.Wait())
	}
}

func TestOwnFilesWithAwkwardNames(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "it's $(exit 9) & more")
	must(t, os.Mkdir(dir, 0o700))
	write(t, dir, "docs.csv", "\ufeffpage no,title,text\r\n007,Cats,cat cat\r\n7,Dogs,dog cat\r\nZoë,Fish,fish\r\n")
	write(t, dir, "queries.tsv", "q1\tcat\nq2\tfish\n")
	write(t, dir, "bm25", "q1 Q0 7 1 2 r\nq1 Q0 Zoë 2 1 r\nq2 Q0 Zoë 1 1 r\n")
	write(t, dir, "quepid.csv", "query,docid,rating\ncat,007,2\ncat,7,\ncat,gone,0\n")
	s := serve(t, dir, "bm25", "--corpus", "docs.csv", "--queries", "queries.tsv", "--judgments", "quepid.csv", "--grades", "0,1,2",
		"--column", "id=page no")
	s.get("/duel").says("bm25 (run) against bm25", "Dogs unjudged", "Cats grade 2")
	s.get("/desk?assessor=one").answer("1")
	s.reproduces("measure=AP", 2)
	write(t, dir, "exported.csv", s.get("/export/quepid.csv").Body)
	write(t, dir, "exported.txt", s.get("/export/qrels.txt").Body)
	for _, exported := range []string{"exported.csv", "exported.txt"} {
		qrels, err := format.ReadQrels([]string{filepath.Join(dir, exported)}, format.Options{Queries: stored(t, s.store).Queries})
		must(t, err)
		equal(t, stored(t, s.store).Qrels(), qrels)
	}
	equal(t, 3, strings.Count(s.get("/export/history.jsonl").Body, "\n"))
	s.kill()
	equal(t, true, strings.Contains(s.notes.String(), "not in the corpus"))
}

func TestSelfHitsAreDroppedFromReferenceRankersToo(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, "docs.tsv", "q\tcat cat\nd\tcat dog\ne\tdog\n")
	write(t, dir, "queries.tsv", "q\tcat\n")
	write(t, dir, "a.run", "q Q0 q 1 2 a\nq Q0 e 2 1 a\n")
	write(t, dir, "qrels.txt", "q 0 d 1\n")
	s := serve(t, dir, strings.Fields("a.run --corpus docs.tsv --queries queries.tsv --judgments qrels.txt --grades 0,1 -m P@1 --drop-self-hits")...)
	s.get("/duel").says("A a.run 0.0000 1 only e", "B bm25 1.0000 1 only d")
	s.reproduces("", 1)
}

// The figures were worked out apart from this project, from the same public files.
func TestTwoOfficialTRECCOVIDRuns(t *testing.T) {
	t.Parallel()
	data := testenv.Data(t, "covid-round1")
	s := serve(t, t.TempDir(), filepath.Join(data, "runs", "run1.run.gz"), filepath.Join(data, "runs", "BBGhelani1.run.gz"),
		"--judgments", filepath.Join(data, "qrels.txt"), "--grades", "0,1,2", "-m", "nDCG@10")
	s.get("/envelope").says("43 unjudged documents", "−0.0239", "+0.0721", "7 documents could erase A's lead")
}

func TestAProjectGivesTheComparisonAndTheRubric(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, "a.run", "q1 Q0 x 1 1 a\n")
	write(t, dir, "b.run", "q1 Q0 y 1 1 b\n")
	write(t, dir, "qrels.txt", "q1 0 y 0\n")
	const rest = `grades = [0, 1]
meaning.1 = "answers it"
candidate = {run = "a.run", name = "ours"}
baseline = {run = "b.run"}
require = [{goal = "better", measure = "P@1"}]
`
	write(t, dir, "rankspec.toml", `judgments = "qrels.txt"`+"\n"+rest)
	s := serve(t, dir, "--meaning", "0=off topic")
	s.get("/envelope").says("ours against b.run · P@1", "the gate does not read the desk's answers")
	s.kill()

	write(t, dir, "rankspec.toml", `judgments = ["qrels.txt", "judgments.db"]`+"\n"+rest)
	s = serve(t, dir, "--meaning", "0=off topic")
	s.get("/desk?assessor=one").says("Document x", "0 off topic 1 answers it").answer("1").says("settled")
	equal(t, false, strings.Contains(s.get("/envelope").Body, "does not read"))
	output(t, dir, "verify", "gate")
}
