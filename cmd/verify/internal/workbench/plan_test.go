package workbench_test

import (
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rankspec/rankspec/impl/audit"
)

// A's hit is relevant and B's is not, in each of 60 queries. A proof needs over 60 grades.
func TestTheDeskFollowsAnAuditToItsEnd(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeOneHitRuns(t, dir, 60, "good", "bad")
	write(t, dir, "qrels.txt", "q0 0 good 1\n")
	type state struct {
		Outcome  string           `json:"outcome"`
		Evidence string           `json:"evidence"`
		Picks    []audit.Question `json:"picks"`
	}
	audited := func(judgments string) (s state) {
		process := exec.Command("verify", strings.Fields("audit "+judgments+" a.run b.run --grades 0,1 -m P@1 --require better --plan plan.json -n 1 --format json")...)
		process.Dir = dir
		report, _ := process.Output() // it exits as a gate
		must(t, json.Unmarshal(report, &s))
		return s
	}
	asked := func(desk reply) audit.Question {
		action, err := url.Parse(desk.question())
		must(t, err)
		return audit.Question{Query: action.Query().Get("query"), Doc: action.Query().Get("doc")}
	}
	truly := func(desk reply) reply { return desk.answer(map[string]string{"good": "1", "bad": "0"}[desk.doc()]) }

	first := audited("qrels.txt").Picks[0]
	s := serve(t, dir, strings.Fields("a.run b.run --judgments qrels.txt --grades 0,1 --plan plan.json")...)
	s.get("/judging").says("P@1", "the audit plan plan.json", "The verdict is open. About")
	desk := s.deskOf("", "one")
	equal(t, first, asked(desk))
	if asked(s.deskOf("", "two")) == first {
		t.Errorf("two assessors are both asked about %v", first)
	}
	// A wrong grade that is undone leaves no trace, and neither does running the command in between.
	desk = desk.answer(map[string]string{"good": "0", "bad": "1"}[desk.doc()]).undo()
	desk = truly(truly(truly(desk)).answer("cannot-tell"))
	next := audited(s.store).Picks[0]
	if asked(desk) != next && asked(s.deskOf("", "two")) != next {
		t.Errorf("nobody is asked the audit's question, %v", next)
	}
	// The plan now holds the first answer, and undoing that must not close the desk.
	desk = desk.undo().undo().undo().undo()
	equal(t, first, asked(desk))
	s.get("/judging").says("--revise")
	for turn := 0; desk.all(questionAction) != nil; turn++ {
		desk = truly(desk).get("/desk?assessor=" + []string{"two", "one"}[turn%2])
	}
	desk.says("The verdict is settled")
	equal(t, state{Outcome: "passed", Evidence: "audit", Picks: []audit.Question{}}, audited(s.store))
	s.get("/judging").says("The requirement passed by audit")
	s.get("/envelope").says("60 queries", "Unresolved")
}
