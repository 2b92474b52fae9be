package report_test

import (
	"encoding/xml"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/impl/report"
)

// gitLabCase is all that GitLab reads of a case that did not pass.
type gitLabCase struct {
	Name    string `xml:"name,attr"`
	Time    string `xml:"time,attr"`
	Failure string `xml:"failure"`
	Error   string `xml:"error"`
	Skipped string `xml:"skipped"`
}

func TestJUnitShowsEverythingToGitLab(t *testing.T) {
	r := report.OfError("Gate", "input", errors.New("no such file\nCheck the path"))
	r.Cases = append(r.Cases,
		report.Case{Status: report.Pass, Name: "a", Time: 1500 * time.Millisecond},
		report.Case{Status: report.Fail, Name: "a", Summary: "]]><x>\x00", Details: []string{"why"}},
		report.Case{Status: report.Undecided, Name: "a (2)", Summary: "[[ATTACHMENT|x]]"})
	r.Warnings = []string{"Lists stop at 10"}
	out := render(t, r, report.JUnit)
	var got struct {
		Cases []gitLabCase `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(out), &got); err != nil {
		t.Fatal(err)
	}
	want := []gitLabCase{
		{Name: "input", Time: "0.000", Error: "no such file\nCheck the path"},
		{Name: "a", Time: "1.500"},
		{Name: "a (2)", Time: "0.000", Failure: "]]><x>\\x00\nwhy"},
		{Name: "a (2) (2)", Time: "0.000", Failure: "[[ATTACHMENT |x]]"},
		{Name: "warning: Lists stop at 10", Time: "0.000", Skipped: "Lists stop at 10"},
	}
	if diff := cmp.Diff(want, got.Cases); diff != "" {
		t.Error(diff)
	}
	mustHave(t, out, `<testsuites time="1.500">`, `tests="4" failures="2" errors="1" skipped="0" time="1.500"`)
}
