package workbench_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

// beirFolder makes a collection in which q2 and q3 share their text, and returns the flags that open it.
func beirFolder(t *testing.T, dir string) []string {
	must(t, os.MkdirAll(filepath.Join(dir, "pets", "qrels"), 0o700))
	write(t, dir, "pets/corpus.jsonl", `{"_id":"x","text":"cat"}`+"\n"+`{"_id":"y","text":"cat dog"}`+"\n"+`{"_id":"z","text":"dog cat dog"}`+"\n")
	write(t, dir, "pets/queries.jsonl", `{"_id":"q1","text":"cat"}`+"\n"+`{"_id":"q2","text":"dog"}`+"\n"+`{"_id":"q3","text":"dog"}`+"\n")
	write(t, dir, "pets/qrels/test.tsv", "query-id\tcorpus-id\tscore\nq1\tx\t1\nq2\ty\t1\nq3\tz\t1\n")
	return []string{"--fixture", "pets", "--grades", "0,1"}
}

// overrule has a person grade q1's x as 0, against the collection's 1.
func overrule(s *server) { s.get("/desk?assessor=one&review=1").says("Document x").answer("0") }

func overruled() rank.Qrels { return rank.Qrels{"q1": {"x": 0}, "q2": {"y": 1}, "q3": {"z": 1}} }

func TestOnlyAFlagRemovesGradesAndPeoplesStayTheirs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	flags := beirFolder(t, dir)
	old := serve(t, dir, flags...)
	overrule(old)
	old.kill()
	restart := func(want rank.Qrels, args ...string) *server {
		t.Helper()
		s := serve(t, dir, append(args, "--store", "new.db")...)
		s.kill()
		equal(t, want, stored(t, s.store).Qrels())
		equal(t, store.Graded, stored(t, s.store).Latest(store.Item{Query: "q1", Doc: "x"}, "one").Answer)
		return s
	}
	restart(overruled(), "--fixture", "pets", "--judgments", old.store, "--grades", "0,1,2")
	restart(overruled(), "--fixture", "pets")

	write(t, dir, "one.txt", "q2 0 y 2\n")
	corrected := rank.Qrels{"q1": {"x": 0}, "q2": {"y": 2}, "q3": {"z": 1}}
	files := []string{"--corpus", "pets/corpus.jsonl", "--judgments", "one.txt"}
	equal(t, true, strings.Contains(restart(corrected, files...).notes.String(), "one.txt added or corrected 1 grade"))
	restart(corrected, "--fixture", "pets")
	copied := serve(t, dir, "--fixture", "pets", "--judgments", "new.db", "--store", "newer.db")
	equal(t, corrected, stored(t, copied.store).Qrels())
	restart(rank.Qrels{"q1": {"x": 0}, "q2": {"y": 2}}, append(files, "--replace-imported")...)
}

func TestEachExportReadsBackAsTheStore(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	flags := beirFolder(t, dir)
	s := serve(t, dir, flags...)
	overrule(s)
	s.get("/desk?assessor=two").answer("cannot-tell").answer("1").undo()
	equal(t, overruled(), stored(t, s.store).Qrels())
	for _, name := range []string{"qrels.txt", "judgments.csv", "quepid.csv", "history.jsonl"} {
		write(t, dir, name, s.get("/export/"+name).Body)
		equal(t, "q1 0 x 0\nq2 0 y 1\nq3 0 z 1\n", output(t, dir, "verify", "convert", "judgments", name, "--queries", "pets/queries.jsonl"))
		beside := serve(t, dir, append(flags, "--judgments", name, "--store", name+".db")...)
		equal(t, overruled(), stored(t, beside.store).Qrels())
	}

	// A person's own grade, imported again, must not outlive their undo.
	s.kill()
	s = serve(t, dir, append(flags, "--judgments", "qrels.txt")...)
	s.get("/desk?assessor=one").undo()
	equal(t, 1.0, stored(t, s.store).Qrels()["q1"]["x"])
}

// Quepid's queries are their text, which TREC's form cannot hold.
func TestQuepidsOwnDataGoesBackOut(t *testing.T) {
	config := swapped(t)
	config.Labels.Queries, config.Labels.Sources = nil, imported(rank.Qrels{"star wars": {"x": 1}})
	config.Runs = []workbench.Run{run("first", map[string]string{"star wars": "x y"}), run("second", map[string]string{"star wars": "y"})}
	c := open(t, config)
	c.get("/export/quepid.csv").says("star wars,x,1")
	c.get("/export/judgments.csv").says("star wars,x,1")
	c.get("/export/b.run").says(`"star wars"`, `"y"`)
	c.try("/export/qrels.txt").is(http.StatusBadRequest).says("star wars", "CSV export")
}

func TestQueriesAndTheirTextCanBeAddedLater(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, dir, "a.run", "q1 Q0 x 1 2 a\nq1 Q0 y 2 1 a\nq2 Q0 z 1 1 a\n")
	write(t, dir, "b.run", "q1 Q0 y 1 2 b\nq1 Q0 x 2 1 b\n")
	write(t, dir, "qrels.txt", "q1 0 x 1\n")
	serve(t, dir, "a.run", "b.run", "--judgments", "qrels.txt", "--grades", "0,1,2").kill()
	write(t, dir, "queries.tsv", "q1\tcat\nq2\tdog\n")
	s := serve(t, dir, "a.run", "b.run", "--queries", "queries.tsv")
	s.get("/duel?text=anything").says("A run file answers only its own queries")
	desk := s.get("/desk?assessor=one").says("dog", "Document z")
	if next := output(t, dir, "verify", "next", s.store, "a.run", "b.run", "-n", "1", "--format", "json"); !strings.Contains(next, `"doc": "`+desk.doc()+`"`) {
		t.Errorf("the desk asks about %s, but next picks %s", desk.doc(), next)
	}
	s.reproduces("", 2)
	s.kill()

	// The store knows the text by which Quepid's judgments name their queries.
	write(t, dir, "quepid.csv", "query,docid,rating\ncat,y,2\n")
	s = serve(t, dir, "a.run", "b.run", "--judgments", "quepid.csv", "--judged-queries-only")
	s.reproduces("", 1)
	equal(t, rank.Qrels{"q1": {"x": 1, "y": 2}}, stored(t, s.store).Qrels())
}

func TestAStoreForAnotherCollectionIsRefusedUntouched(t *testing.T) {
	// Both collections number their queries and documents from 1, and their runs overlap by chance.
	numbered := func(config workbench.Config, step int) workbench.Config {
		qrels := rank.Qrels{}
		config.Runs, config.Labels.Queries, config.Labels.Sources = []workbench.Run{run("a", nil), run("b", nil)}, nil, imported(qrels)
		for query := range 30 {
			var docs []string
			for i := range 10 {
				docs = append(docs, fmt.Sprint((query*step+i*(step+2))%101))
			}
			qrels.Set(fmt.Sprint(query), docs[0], 1)
			config.Runs[0].Set(fmt.Sprint(query), rank.InOrder(docs...))
			config.Runs[1].Set(fmt.Sprint(query), rank.InOrder(docs[1:]...))
		}
		return config
	}
	config := numbered(swapped(t), 7)
	open(t, config)
	before, err := os.ReadFile(config.Store)
	must(t, err)
	longer := config
	longer.Labels.Stated = rank.Scale{0, 1, 2}
	for cause, other := range map[string]workbench.Config{"its grades are": longer, "chance would give": numbered(config, 31)} {
		if _, err := workbench.Open(other); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "--store") {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	after, err := os.ReadFile(config.Store)
	must(t, err)
	equal(t, true, bytes.Equal(before, after))
}

func TestAStoreOfFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	dir, data := t.TempDir(), testenv.Data(t, "stores")
	for _, name := range []string{"campus-v1.db", "campus-v1.qrels.txt"} {
		file, err := os.ReadFile(filepath.Join(data, name))
		must(t, err)
		write(t, dir, name, string(file))
	}
	before := stored(t, filepath.Join(dir, "campus-v1.db")).History()
	s := serve(t, dir, "--store", "campus-v1.db")
	s.get("/notebook").says("after 142 revisions")
	equal(t, before, stored(t, s.store).History())
	equal(t, output(t, dir, "verify", "convert", "judgments", "campus-v1.qrels.txt"), s.get("/export/qrels.txt").Body)
}

// A limit on the size of a process's files makes its writes fail as a full disk does.
func TestAFullDiskLosesNothingThatWasConfirmed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var lines strings.Builder
	for i := range 200 {
		fmt.Fprintf(&lines, "q1 Q0 d%d 0 %[1]d a\n", i)
	}
	write(t, dir, "a.run", lines.String())
	write(t, dir, "b.run", "q1 Q0 x 1 1 b\n")
	const flags = "a.run b.run --grades 0,1 -m P@200"
	s := start(t, dir, exec.Command(testenv.Program(t, "sh"), "-c", "ulimit -f 160; exec verify serve --addr 127.0.0.1:0 "+flags))
	desk, rationale, confirmed := s.get("/desk?assessor=one"), strings.Repeat("é", 2000), 0
	for next := s.post(desk.question(), "1", rationale); next.Status == http.StatusOK; next = s.post(desk.question(), "1", rationale) {
		desk, confirmed = next, confirmed+1
	}
	s.post(desk.question(), "1", rationale).is(http.StatusInternalServerError).says("Not saved", "disk is full")
	s.get("/envelope")
	equal(t, confirmed, len(stored(t, s.store).History()))
	s.kill()
	serve(t, dir, strings.Fields(flags)...).post(desk.question(), "1", rationale).says("Saved: grade 1", fmt.Sprintf("Your %d answers", confirmed+1))
}
