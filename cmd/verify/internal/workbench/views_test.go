package workbench_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/rank"
)

// pets is the worked example of BM25: at k1 = 1.2, "cat dog" scores 1.4709, 0.8848, 0.4395 and 0.3655.
func pets(t *testing.T) workbench.Config {
	config := swapped(t)
	config.Runs, config.Labels.Documents = nil, []rank.Document{
		{ID: "d1", Text: "cat cat cat cat dog", Family: "cats"}, {ID: "d2", Text: "cat fish", Family: "cats"},
		{ID: "d3", Text: "dog dog bird bird bird bird"}, {ID: "d4", Text: "fish fish fish dog"},
	}
	config.Labels.Queries = []rank.Query{{ID: "q1", Text: "cat dog"}}
	config.Labels.Sources = imported(rank.Qrels{"q1": {"d1": 0, "d3": 1}})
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

// d2 has 2 terms against a mean of 17/4, so its norm is 0.25 + 0.75 × 2/4.25. "cat" is in half of the documents: ln 2.
func TestAHitOpensToItsMarkedTextAndItsArithmetic(t *testing.T) {
	config := pets(t)
	config.Labels.Documents[1].Text = "Cats, fish"
	c := open(t, config)
	page := c.get("/duel?a=bm25&aset=stem%3Denglish&a.k1=1.2&a.b=0.75&b=bm25").says("k1 default 1.5", "b default 0.75", "A bm25 stem=english k1=1.2",
		"d2", "length 2 against a mean of 4.2 gives the norm 0.6029", "cat 1 2 0.6931 0.8848")
	equal(t, []string{"1.2", "1.5"}, page.all(`name="\w\.k1" value="([^"]*)"`))
	equal(t, 1, strings.Count(page.Body, "<mark>Cats</mark>, fish"))
	equal(t, false, strings.Contains(page.Body, ">tied<"))
	// Without length normalisation, d1 and d4 each have "dog" once.
	c.get("/duel?a=bm25&a.b=0&text=dog").says("d3", "d4 score 0.3567 tied", "d1 score 0.3567 tied")
}

func TestAModelsLabelsAreShownApartAndProveNothing(t *testing.T) {
	config := swapped(t)
	config.Labels.Model, config.Labels.Models = rank.Qrels{"q1": {"x": 1, "y": 0}}, []string{"oracle"}
	c := open(t, config)
	c.get("/envelope").says("Unresolved: it rests on 2 unjudged documents", "If the model's labels are right", "A wins +0.3691")
	c.get("/duel").says("x model says 1 unjudged")
	c.get("/notebook").says("2 labels by oracle")
	c.get("/desk?assessor=one").says("The verdict is open", "Document x")
	equal(t, "", c.get("/export/qrels.txt").Body)
}

func TestAWitnessIsMarkedAndNeverSaved(t *testing.T) {
	config := swapped(t)
	config.Labels.Sources = imported(rank.Qrels{"q1": {"x": 1}})
	c := open(t, config)
	page := c.get("/envelope").says("Unresolved: it rests on 1 unjudged document", "1 document could erase A's lead", "suppose 1 y")
	page.follow(`id="min-witness" href="([^"]*)"`).says("Hypothetical", "first 1.0000", "x grade 1", "y suppose 1", "second 1.0000", "y suppose 1")
	page.follow(`id="max-witness" href="([^"]*)"`).says("Hypothetical", "first 1.0000", "y suppose 0", "second 0.6309")
	page.follow(`href="([^"]*end=flip[^"]*)"`).says("Hypothetical", "first 1.0000", "y suppose 1", "second 1.0000")
	c.get("/envelope?a=second&b=first").says("−0.3691", "1 document could erase B's lead")
	equal(t, 1, len(stored(t, config.Store).History()))
}

func TestTheOpenPoolIsNamedAndItsWitnessOwnsUpToUnretrievedDocuments(t *testing.T) {
	config := swapped(t)
	config.Labels.Sources = imported(rank.Qrels{"q1": {"x": 1, "y": 0}})
	c := open(t, config)
	// One more relevant document raises the ideal to 1 + d: 0.3691 / 1.6309 = 0.2263.
	c.get("/envelope").says("fixed pool", "A wins", "the range is +0.2263 to +0.3691", "No judgment in the pool can erase A's lead")
	c.get("/envelope?pool=open&end=min").says("open pool", "+0.2263", "relevant document", "that neither ranker retrieved")
}

func TestTheMapShowsTheRankersAsSetWorstFirst(t *testing.T) {
	config := swapped(t)
	config.Labels.Documents = []rank.Document{{ID: "old", Family: "f"}, {ID: "older", Family: "f"}, {ID: "good"}, {ID: "other"}}
	config.Labels.Queries = []rank.Query{
		{ID: "held", Intent: "third", Splits: []string{"test"}}, {ID: "gain", Intent: "first", Splits: []string{"dev"}},
		{ID: "level", Intent: "second", Splits: []string{"dev", "test"}}, {ID: "loss", Intent: "second", Splits: []string{"dev"}},
	}
	config.Labels.Sources = imported(rank.Qrels{"held": {"good": 1}, "gain": {"good": 1}, "level": {"good": 1}, "loss": {"good": 1, "old": 0, "older": 0}})
	config.Runs = []workbench.Run{
		run("new", map[string]string{"held": "good", "gain": "good", "level": "good", "loss": "old older good"}),
		run("base", map[string]string{"held": "good", "gain": "other good", "level": "good", "loss": "good"}),
	}
	c := open(t, config)
	page := c.get("/regressions").says("Development As set Suppressed", "Mean −0.2103", "0.0000",
		"loss −1.0000 , B wins −0.3691", "level 0.0000 , Tied", "gain +0.3691 , Unresolved", "second −0.5000 , B wins −0.1845", "first",
		"Held out As set Suppressed", "held", "level")
	equal(t, []string{"-1", "0", "-4", "-2", "0", "0", "2", "2"}, page.all(`<td class="shade(-?\d)`)[:8])
	page.follow(`<a href="([^"]*)"><data value="-0.369`).says("Query loss", "provisionally −0.3691", "A new suppress=true 0.6309")

	// Suppression lifts the relevant document from rank 3 to rank 2.
	c.get("/regressions?a=new&b=new&bset=suppress%3Dtrue").says("As set Raw Suppressed", "loss −0.6309 , B wins 0.0000 , Tied 0.0000 , Tied")
	c.get("/envelope?split=test").says("2 queries", "Tied")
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
	config.Labels.Documents = []rank.Document{{ID: "d1", Title: "T", Text: "x"}}
	open(t, config)
	equal(t, "sha256:f89083e1fe6c5744a77bd05523c400828c65f8f9139a550910ab519592d540b3", stored(t, config.Store).Corpus)
}

func TestLongListsArePaged(t *testing.T) {
	config, qrels := swapped(t), rank.Qrels{"q1": {}}
	config.Labels.Queries, config.Labels.Sources = nil, imported(qrels)
	for i := range 120 {
		id := fmt.Sprintf("q%03d", i)
		qrels.Set(id, "x", 1)
		config.Runs[0].Set(id, rank.InOrder("x"))
		config.Runs[1].Set(id, rank.InOrder("x"))
	}
	delete(qrels, "q1")
	c := open(t, config)
	pagedBy := func(view, row, next string, want ...int) {
		seen, sizes := map[string]bool{}, []int(nil)
		for page := c.get(view); ; page = page.follow(next) {
			for _, id := range page.all(row) {
				seen[id] = true
			}
			if sizes = append(sizes, len(page.all(row))); page.all(next) == nil {
				break
			}
		}
		equal(t, want, append(sizes, len(seen)))
	}
	const queryRow, nextPage = `<th scope="row"><a[^>]*>Query (q\d+)`, `rel="next" href="([^"]*#list)"`
	pagedBy("/envelope", queryRow, nextPage, 50, 50, 20, 120)
	pagedBy("/regressions", queryRow, nextPage, 50, 50, 20, 120)
	pagedBy("/notebook", `<td>(q\d+)`, nextPage, 50, 50, 20, 120)

	desk := c.get("/desk?assessor=one&review=1")
	for range 52 {
		desk = desk.answer("0")
	}
	pagedBy("/notebook", `<td><a[^>]*>(q\d+)`, `rel="next" href="([^"]*#disagreements)"`, 50, 2, 52)
}

func TestABadChoiceIsExplained(t *testing.T) {
	c := open(t, pets(t))
	for choice, message := range map[string]string{
		"a=lucene": "unknown ranker", "a=bm25&aset=k1%3D-1": "k1=-1", "a=bm25&aset=weight.summary%3D2": "no document has a field",
		"a=bm25&aset=" + strings.Repeat("x", 1001): "1000 bytes", "measure=Bpref": "has no envelope", "measure=P(rel%3D2)@5": "no grade of the scale",
		"split=dev": "no query is in the split", "pool=deep": "pool", "level=x": "above 0", "queries=some": "unknown set", "query=q9&end=min": "no query", "end=middle": "unknown end",
	} {
		c.try("/envelope?"+choice).is(http.StatusBadRequest).says("That did not work", message)
	}
	c.get("/envelope").says("hybrid against bm25 · nDCG@2")
	c.try("/export/store.db").is(http.StatusNotFound)
}

func TestUsersTextStaysText(t *testing.T) {
	const text = `=1+1"'><b-old>{{.}} &amp; $(exit)`
	config := swapped(t)
	config.Name, config.About, config.Warnings = text, text, []string{text}
	config.Labels.Rubric = rank.Rubric{Instructions: text, Meanings: map[float64]string{1: text}}
	config.Labels.Documents = []rank.Document{{ID: text, Title: text, Text: text, Family: text, Fields: map[string]string{text: text}}}
	config.Labels.Queries = []rank.Query{{ID: text, Text: text, Intent: text, Splits: []string{text}}}
	config.Runs, config.Start.B.Name = []workbench.Run{run(text, nil), run("other", map[string]string{text: "z"})}, "other"
	config.Runs[0].Set(text, rank.InOrder(text))
	c := open(t, config)
	desk := c.get("/desk?assessor=" + url.QueryEscape(text))
	pages := []reply{desk, c.get("/envelope?end=max"), c.post(desk.question(), "1", text), c.try("/duel?b=" + url.QueryEscape(text+"?"))}
	for _, view := range []string{"/duel", "/duel?text=" + url.QueryEscape(text+"?"), "/judging", "/regressions", "/notebook"} {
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
