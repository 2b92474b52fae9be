package workbench_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/rank"
)

// pets is the worked example of BM25: at k1 = 1.2, "cat dog" scores 1.4709, 0.8848, 0.4395 and 0.3655.
func pets(t *testing.T) workbench.Config {
	config := swapped(t)
	config.Runs, config.Collection = nil, rank.Collection{
		Documents: []rank.Document{
			{ID: "d1", Text: "cat cat cat cat dog", Family: "cats"}, {ID: "d2", Text: "cat fish", Family: "cats"},
			{ID: "d3", Text: "dog dog bird bird bird bird"}, {ID: "d4", Text: "fish fish fish dog"},
		},
		Queries: []rank.Query{{ID: "q1", Text: "cat dog"}},
		Qrels:   rank.Qrels{"q1": {"d1": 0, "d3": 1}},
	}
	return config
}

func TestTheDuelExplainsBothLists(t *testing.T) {
	c := open(t, pets(t))
	// Suppression lifts the one relevant document, d3, to rank 2: 1/log2(3) = 0.6309.
	c.get("/duel?a=bm25&aset=k1%3D1.2&b=bm25&bset=k1%3D1.2+suppress%3Dtrue").says(
		"A bm25 k1=1.2 0.0000", "1 = d1 grade 0", "score 1.4709 family cats cat 1.14 dog 0.33", "2 ▲2 d2 unjudged", "score 0.8848", "3 ▼1 d3 grade 1",
		"B bm25 k1=1.2 suppress=true 0.6309", "suppresses d2", "2 ▲1 d3", "4 ▼2 d2", "suppressed behind d1")
	// A first place is worth 1/61 = 0.0164.
	typed := c.get("/duel?a=hybrid&aset=lists%3Dbm25,tfidf&b=bm25&text=bird+unicorn").says(
		"Typed query", "No document has unicorn", "d3", "score 0.0328 bm25 #1 +0.0164 bird", "tfidf #1 +0.0164 bird")
	equal(t, false, strings.Contains(typed.Body, "pill"))
	c.get("/duel?text=cat+dog").says("Query q1")
}

func TestAWitnessIsMarkedAndNeverSaved(t *testing.T) {
	config := swapped(t)
	config.Collection.Qrels = rank.Qrels{"q1": {"x": 1}}
	c := open(t, config)
	page := c.get("/envelope").says("Unresolved: it rests on 1 unjudged document", "Lowest 0.0000", "Provisional +0.3691", "Highest +0.3691",
		"1 document could erase A's lead", "suppose 1 y")
	c.get(page.first(`id="min-witness" href="([^"]*)"`)).says("Hypothetical", "first 1.0000", "x grade 1", "y suppose 1", "second 1.0000", "y suppose 1")
	c.get(page.first(`id="max-witness" href="([^"]*)"`)).says("Hypothetical", "first 1.0000", "y suppose 0", "second 0.6309")
	c.get(page.first(`href="([^"]*end=flip[^"]*)"`)).says("Hypothetical", "first 1.0000", "y suppose 1", "second 1.0000")
	c.get("/envelope?a=second&b=first").says("Provisional −0.3691", "1 document could erase B's lead")
	equal(t, 1, len(stored(t, config.Store).History()))
}

func TestTheOpenPoolIsNamedAndItsWitnessOwnsUpToUnretrievedDocuments(t *testing.T) {
	config := swapped(t)
	config.Collection.Qrels = rank.Qrels{"q1": {"x": 1, "y": 0}}
	c := open(t, config)
	// One more relevant document raises the ideal to 1 + d: 0.3691 / 1.6309 = 0.2263.
	c.get("/envelope").says("fixed pool", "A wins", "the range is +0.2263 to +0.3691", "No judgment in the pool can erase A's lead")
	c.get("/envelope?pool=open&end=min").says("open pool", "Lowest +0.2263", "relevant document", "that neither ranker retrieved")
}

func TestTheMapPutsTheWorstFirstAndRawBesideSuppressed(t *testing.T) {
	config := swapped(t)
	config.Collection = rank.Collection{
		Documents: []rank.Document{{ID: "old", Family: "f"}, {ID: "older", Family: "f"}, {ID: "good"}, {ID: "other"}},
		Queries: []rank.Query{
			{ID: "held", Intent: "third", Splits: []string{"test"}}, {ID: "gain", Intent: "first", Splits: []string{"dev"}},
			{ID: "level", Intent: "second", Splits: []string{"dev"}}, {ID: "loss", Intent: "second", Splits: []string{"dev"}},
		},
		Qrels: rank.Qrels{"held": {"good": 1}, "gain": {"good": 1}, "level": {"good": 1}, "loss": {"good": 1, "old": 0, "older": 0}},
	}
	config.Runs = []workbench.Run{
		run("new", map[string]string{"held": "good", "gain": "good", "level": "good", "loss": "old older good"}),
		run("base", map[string]string{"held": "good", "gain": "other good", "level": "good", "loss": "good"}),
	}
	page := open(t, config).get("/regressions").says("Development Raw Suppressed", "Mean −0.2103", "0.0000",
		"second −0.5000 , B wins −0.1845", "loss −1.0000 , B wins −0.3691", "level 0.0000 , Tied", "first +0.3691 , Unresolved", "gain",
		"Held out Raw Suppressed", "third", "held")
	equal(t, []string{"-1", "0", "-2", "-1", "-4", "-2", "0", "0", "2", "2"}, page.all(`<td class="shade(-?\d)`)[:10])
	page.get("/envelope?split=test").says("1 query", "Tied")
}

func TestTheNotebookSpellsOutDefaultsAndItsDigestsFollowTheData(t *testing.T) {
	c := open(t, pets(t))
	const digests = `<code>(sha256:\w+)`
	before := c.get("/notebook").says("4 documents", "2 grades", "hybrid", "k=60", "bm25: weight=1 depth=1000 k1=1.5 b=0.75", "Tokenizer NFKC",
		"History", "2", "imported q1 d3 grade 1").all(digests)
	c.get("/desk?assessor=one").answer("1")
	after := c.get("/notebook?b=bm25&bset=b%3D0").says("History", "one q1").all(digests)
	equal(t, before[:3], after[:3])
	if before[3] == after[3] || before[4] == after[4] {
		t.Errorf("run B and the judgments changed, but not their digests: %v", after)
	}
}

// Stores hold this digest, so a change to it would lock people out of them. The value is that of
//
//	printf '["sha256:%s"]' $(printf '{"id":"d1","title":"T","text":"x"}' | sha256sum | cut -c-64) | sha256sum
func TestTheCorpusDigestNeverChanges(t *testing.T) {
	config := swapped(t)
	config.Collection.Documents = []rank.Document{{ID: "d1", Title: "T", Text: "x"}}
	open(t, config)
	equal(t, "sha256:f89083e1fe6c5744a77bd05523c400828c65f8f9139a550910ab519592d540b3", stored(t, config.Store).Corpus)
}

func TestLongListsArePaged(t *testing.T) {
	config := swapped(t)
	config.Collection = rank.Collection{Qrels: rank.Qrels{}}
	for i := range 120 {
		id := fmt.Sprintf("q%03d", i)
		config.Collection.Queries = append(config.Collection.Queries, rank.Query{ID: id})
		config.Collection.Qrels.Set(id, "x", 1)
	}
	c := open(t, config)
	for view, row := range map[string]string{"/envelope": `<th scope="row"><a[^>]*>Query (q\d+)`, "/regressions": `<th scope="row"><a[^>]*>Query (q\d+)`, "/notebook": `<td>(q\d+)`} {
		seen, sizes := map[string]bool{}, []int(nil)
		for next := []string{view}; next != nil; {
			page := c.get(next[0])
			for _, id := range page.all(row) {
				seen[id] = true
			}
			sizes, next = append(sizes, len(page.all(row))), page.all(`rel="next" href="([^"]*)"`)
		}
		equal(t, []int{50, 50, 20, 120}, append(sizes, len(seen)))
	}
}

func TestABadChoiceIsExplainedAndNotRemembered(t *testing.T) {
	c := open(t, pets(t))
	for choice, message := range map[string]string{
		"a=lucene": "unknown ranker", "a=bm25&aset=k1%3D-1": "k1=-1", "a=bm25&aset=weight.summary%3D2": "no document has a field",
		"a=bm25&aset=" + strings.Repeat("x", 1001): "1000 bytes", "measure=Bpref": "has no envelope", "measure=P(rel%3D2)@5": "no grade of the scale",
		"split=dev": "no query is in the split", "pool=deep": "pool", "query=q9&end=min": "no query", "end=middle": "unknown end",
	} {
		c.try("/envelope?"+choice).is(http.StatusBadRequest).says("That did not work", message)
	}
	c.get("/envelope").says("hybrid against bm25 · nDCG@2")
	c.try("/export/store.db").is(http.StatusNotFound)
}

func TestUsersTextStaysText(t *testing.T) {
	const text = `=1+1"'><b-old>{{.}} &amp; $(exit)`
	config := swapped(t)
	config.Name, config.About, config.QrelsSource = text, text, text
	config.Collection = rank.Collection{
		Documents: []rank.Document{{ID: text, Title: text, Text: text, Family: text, Fields: map[string]string{text: text}}},
		Queries:   []rank.Query{{ID: text, Text: text, Intent: text, Splits: []string{text}}},
	}
	config.Runs = []workbench.Run{run(text, nil)}
	config.Runs[0].Set(text, rank.InOrder(text))
	c := open(t, config)
	desk := c.get("/desk?assessor=" + url.QueryEscape(text))
	pages := []reply{desk, c.get("/envelope?end=max"), c.post(desk.question(), "1", text), c.try("/duel?b=" + url.QueryEscape(text+"?"))}
	for _, view := range []string{"/duel", "/duel?text=" + url.QueryEscape(text+"?"), "/regressions", "/notebook"} {
		pages = append(pages, c.get(view))
	}
	for _, page := range pages {
		if page.says(text); strings.Contains(page.Body, "<b-old") {
			t.Errorf("%s has the text as markup", page.Address)
		}
	}
	equal(t, rank.Qrels{text: {text: 1}}, stored(t, config.Store).Qrels())
	rows, err := csv.NewReader(strings.NewReader(c.get("/export/quepid.csv").Body)).ReadAll()
	must(t, err)
	equal(t, [][]string{{"query", "docid", "rating"}, {" " + text, " " + text, "1"}}, rows) // no cell starts a formula
	// An id with a space would shift the columns of a TREC file.
	equal(t, false, c.try("/export/qrels.txt").Status == http.StatusOK)
}

func TestAStoreForAnotherCollectionIsRefusedUntouched(t *testing.T) {
	config := swapped(t)
	open(t, config).get("/desk?assessor=one").answer("1")
	before, err := os.ReadFile(config.Store)
	must(t, err)
	for cause, change := range map[string]func(*workbench.Config){
		"its grades are": func(c *workbench.Config) { c.Scale = rank.Scale{0, 1, 2} },
		"hold none of its documents": func(c *workbench.Config) {
			c.Collection.Qrels = rank.Qrels{"q1": {"v": 1}}
			c.Runs = []workbench.Run{run("a", map[string]string{"q1": "v"}), run("b", map[string]string{"q1": "w"})}
		},
	} {
		other := config
		change(&other)
		if _, err := workbench.Open(other); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	after, err := os.ReadFile(config.Store)
	must(t, err)
	equal(t, true, bytes.Equal(before, after))
}
