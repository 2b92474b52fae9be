package workbench_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/rank"
)

// With d = 1/log2(3), one relevant document of two is worth 1 − d = 0.3691 to the ranker that has it first.
func TestJudgingNarrowsTheEnvelopeUntilItIsSettled(t *testing.T) {
	config := swapped(t)
	c := open(t, config)
	c.get("/desk").says("Who is judging?")
	desk := c.get("/desk?assessor=one").says("The verdict is open. About 2 more judgments", "Document x", "no text for this document")
	desk = desk.answer("1").says("The verdict is open. About 1 more judgment", "Document y", "Saved: grade 1 for x")
	equal(t, `value="1" max="2"`, desk.first(`<progress (value="\d+" max="\d+")`))
	desk.answer("0").says("The verdict is settled", "Nothing is left", "Your 2 answers")
	equal(t, rank.Qrels{"q1": {"x": 1, "y": 0}}, stored(t, config.Store).Qrels())
	c.get("/envelope").says("A wins", "+0.3691")
}

func TestEachDeskJudgesTheComparisonThatItsLinkNames(t *testing.T) {
	config := swapped(t)
	config.Runs = append(config.Runs, run("third", map[string]string{"q1": "z x"}))
	c := open(t, config)
	other := c.deskOf("a=first&b=third", "two")
	c.deskOf("", "one").answer("1").answer("0").says("The verdict is settled")
	address := strings.TrimPrefix(other.Address, c.base)
	c.get(address).says("The verdict is open", "Document z")

	config.Start.A.Name = "second"
	open(t, config).get(address).says("The verdict is open", "Document z").answer("0").says("The verdict is settled")
	config.Runs = config.Runs[:2]
	if text := open(t, config).try(address).is(http.StatusBadRequest).says("The desk cannot open").text(); strings.Contains(text, "third") {
		t.Errorf("the desk names a ranker: %s", text)
	}
}

func TestUndoGoesBackAnswerByAnswer(t *testing.T) {
	config := swapped(t)
	desk := open(t, config).get("/desk?assessor=one").answer("1").answer("0")
	desk = desk.undo().says("Document y", "Undone")
	desk = desk.undo().says("Document x", "Your 0 answers")
	desk.answer("0").says("Document y")
	contents := stored(t, config.Store)
	equal(t, rank.Qrels{"q1": {"x": 0}}, contents.Qrels())
	equal(t, 5, len(contents.History()))
}

func TestAnUndoneDocumentStaysWithItsAssessor(t *testing.T) {
	config := swapped(t)
	desk := open(t, config).get("/desk?assessor=one").answer("1").undo().says("Document x")
	other := open(t, config).get("/desk?assessor=two").says("Document y").answer("0").says("Others are answering")
	desk.answer("1")
	other.get("/desk?assessor=two").says("The verdict is settled")
}

func TestANameInAnotherCaseIsTheSameAssessor(t *testing.T) {
	config := swapped(t)
	c := open(t, config)
	c.get("/desk?assessor=One").answer("1")
	c.get("/desk?assessor=ONE&review=1").says("Nothing is left", "Your 1 answer")
}

func TestCannotTellIsNoGradeAndGoesToSomeoneElse(t *testing.T) {
	config := swapped(t)
	desk := open(t, config).get("/desk?assessor=one").answer("cannot-tell").says("Document y")
	const why = "It rests on 2 documents for which the answer was “cannot tell”. Another assessor can settle them."
	desk.answer("cannot-tell").says("The verdict is open", why)
	equal(t, rank.Qrels{}, stored(t, config.Store).Qrels())

	restarted := open(t, config)
	restarted.get("/judging").says(why, "Send the link below to someone else")
	restarted.get("/desk?assessor=one").says(why)
	restarted.get("/desk?assessor=two").says("Document x")
}

func TestAnOpenPoolThatNoAnswerCanSettleSaysSo(t *testing.T) {
	config := swapped(t)
	config.Labels.Sources = imported(rank.Qrels{"q1": {"x": 1, "z": 0}})
	config.Runs[1] = run("second", map[string]string{"q1": "z"})
	config.Runs[0] = run("first", map[string]string{"q1": "x"})
	// Ever more relevant documents outside both lists take A's recall down towards B's 0.
	c := open(t, config)
	c.get("/judging?measure=R@2&pool=open").says("It rests on documents that were not retrieved", "Choose the fixed pool")
	c.deskOf("measure=R@2&pool=open", "one").says("Nothing is left", "It rests on documents that were not retrieved")
}

func TestNoQuestionIsAskedThatCouldChangeNeitherScore(t *testing.T) {
	config := swapped(t)
	config.Labels.Queries = []rank.Query{{ID: "q1"}, {ID: "q2"}}
	config.Labels.Sources = imported(rank.Qrels{"q1": {"x": 1}})
	config.Runs = []workbench.Run{run("first", map[string]string{"q1": "x u", "q2": "w"}), run("second", map[string]string{"q1": "v x"})}
	open(t, config).deskOf("measure=Success@5", "one").says("Document w").answer("0").says("settled", "Nothing is left")
}

func TestTheDeskHasTheRubricAndAnAssessorsOwnHistory(t *testing.T) {
	config := swapped(t)
	config.Labels.Rubric = rank.Rubric{Instructions: "Read it whole.", Meanings: map[float64]string{1: "answers it"}}
	var docs []string
	for i := range 53 {
		docs = append(docs, fmt.Sprintf("d%02d", i))
	}
	config.Runs[0], config.Start.Measure = run("first", map[string]string{"q1": strings.Join(docs, " ")}), "P@60"
	c := open(t, config)
	c.get("/desk?assessor=two").answer("0")
	desk := c.get("/desk?assessor=one").says("0 not relevant 1 answers it C cannot tell", "How to grade Read it whole.")
	for range 51 {
		desk = desk.answer("1")
	}
	history := desk.follow(`href="([^"]*history=1)"`).says("Your 51 answers")
	equal(t, 50, len(history.all(`(value="withdrawn")`)))
	equal(t, []string{"grade 1"}, history.follow(`rel="next" href="([^"]*)"`).all(`>(grade \d)<`))
}

func TestARepeatedAnswerIsStoredOnceAndALateOneNotAtAll(t *testing.T) {
	config := swapped(t)
	c := open(t, config)
	question := c.get("/desk?assessor=one").question()
	c.post(question, "1", "two\r\nlines").is(http.StatusOK)
	desk := c.post(question, "1", "two\r\nlines").is(http.StatusOK).says("Document y", "Your 1 answer")
	c.post(question, "0", "").is(http.StatusConflict).says("Not saved")
	equal(t, 1, len(stored(t, config.Store).History()))
	equal(t, "two\nlines", stored(t, config.Store).History()[0].Rationale)

	desk.undo()
	desk.undo()
	c.post(question, "1", "two\r\nlines").is(http.StatusConflict)
	equal(t, rank.Qrels{}, stored(t, config.Store).Qrels())
}

func TestAssessorsShareTheWorkAndTheirDisagreementsShow(t *testing.T) {
	config := swapped(t)
	c := open(t, config)
	one, two := c.get("/desk?assessor=one"), c.another().get("/desk?assessor=two")
	equal(t, []string{"x", "y"}, []string{one.doc(), two.doc()})
	equal(t, "x", c.another().get("/desk?assessor=three").doc())
	one.answer("1")
	two.answer("0").says("The verdict is settled")

	review := two.get("/desk?assessor=two&review=1").says("Second opinion", "Document x")
	if strings.Contains(review.text(), "grade 1") {
		t.Error("a second opinion is shown the first")
	}
	review.answer("0").says("someone else has graded")
	c.get("/notebook").says("1 disagreement", "q1 x one : 1 two : 0 grade 0")
	c.get("/duel").says("Tied", "x disputed grade 0")
}

func TestPeopleJudgeAndLookAtOnce(t *testing.T) {
	config := randomDuel(t, 1, [2]string{"new", "old"}, 1)
	config.Start.Measure, config.Labels.Sources = "nDCG@4", nil
	shared := open(t, config)
	t.Cleanup(func() { equal(t, 4*2, len(stored(t, config.Store).History())) })
	for _, view := range []string{"duel", "envelope", "regressions", "notebook"} {
		t.Run(view, func(t *testing.T) {
			t.Parallel()
			c := newClient(t, shared.base, shared.http.Transport)
			for range 2 {
				c.get("/desk?assessor=" + view).answer("1").get("/" + view)
			}
		})
	}
}

func TestTwoServersShareAStore(t *testing.T) {
	config := swapped(t)
	first, second := open(t, config), open(t, config)
	second.get("/desk?assessor=two")
	first.get("/desk?assessor=one").answer("1")
	second.get("/desk?assessor=two").says("About 1 more", "Document y")
}

func TestBadAnswersAreRefused(t *testing.T) {
	config := swapped(t)
	c := open(t, config)
	question := c.get("/desk?assessor=one").question()
	for _, answer := range []string{"2", "0.5", "NaN", "", "graded"} {
		c.post(question, answer, "").is(http.StatusBadRequest).says("Not saved")
	}
	for good, bad := range map[string]string{"doc=x": "doc=z", "query=q1": "query=q2", "assessor=one": "assessor=", "seen=0": "seen="} {
		c.post(strings.Replace(question, good, bad, 1), "1", "").is(http.StatusBadRequest).says("Not saved")
	}
	c.post(question, "1", strings.Repeat("é", 2001)).is(http.StatusBadRequest).says("at most 2000 characters")
	c.get("/desk?assessor="+strings.Repeat("n", 65)).says("Who is judging?", "1 to 64 characters")
	equal(t, 0, len(stored(t, config.Store).History()))
}

func TestAPageLeftOpenCannotAnswerForAnotherCollection(t *testing.T) {
	question := open(t, swapped(t)).get("/desk?assessor=one").question()
	other := swapped(t)
	other.Labels.Queries[0].Text = "the same id, but another need"
	open(t, other).post(question, "1", "").is(http.StatusConflict).says("Not saved", "another store")
}

func TestAFailedSaveIsShownAsFailed(t *testing.T) {
	config := swapped(t)
	c := open(t, config)
	question := c.get("/desk?assessor=one").question()
	if os.Rename(config.Store, config.Store+".moved") != nil {
		t.Skip("this system does not move open files")
	}
	c.post(question, "1", "").is(http.StatusInternalServerError).says("Not saved", "Give the answer again")
	must(t, os.Rename(config.Store+".moved", config.Store))
	c.get("/desk?assessor=one").says("Your 0 answers")
	c.post(question, "1", "").says("Saved: grade 1")
}

func TestAParentIsShownAsItsChunks(t *testing.T) {
	config := swapped(t)
	config.Labels.Documents = []rank.Document{
		{ID: "x#1", Parent: "x", Title: "Whole", Text: "first half"}, {ID: "x#2", Parent: "x", Text: "second half"},
		{ID: "y#1", Parent: "y", Text: "a chunk"}, {ID: "y", Text: "its own text", Fields: map[string]string{"summary": "in short"}},
	}
	open(t, config).get("/desk?assessor=one").says("Document x Whole first half second half").
		answer("1").says("Document y its own text summary in short")
}
