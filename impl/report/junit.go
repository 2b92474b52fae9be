package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

// junitMessage repeats its message in its body, which is all that GitLab shows.
type junitMessage struct {
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

// writeJUnit writes the cases as a test suite, with the text report as its output. GitLab shows neither that
// nor anything of a case that passed, so each warning is also a skipped case, in a suite of their own.
func (r *Report) writeJUnit(w io.Writer, o Options) error {
	names := uniqueNames{}
	suites := []junitSuite{newSuite(cmp.Or(r.Title, "rankspec"), r.Cases, names)}
	suites[0].Output = noAttachments(r.text(Options{Detail: o.Detail}))
	var warnings []Case
	for _, warning := range r.warningLines() {
		warnings = append(warnings, Case{Status: Skip, Name: "warning: " + Excerpt(warning, 100), Summary: warning})
	}
	if warnings != nil {
		suites = append(suites, newSuite("warnings", warnings, names))
	}
	body, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Time    string   `xml:"time,attr"`
		Suites  []junitSuite
	}{Time: suites[0].Time, Suites: suites}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(body)+"\n")
	return err
}

func newSuite(name string, cases []Case, names uniqueNames) junitSuite {
	suite := junitSuite{Name: Printable(name), Tests: len(cases)}
	var total time.Duration
	for _, c := range cases {
		entry := junitCase{Name: names.add(Printable(c.Name)), Class: "rankspec", Time: seconds(c.Time)}
		body := noAttachments(strings.TrimSpace(prefixed("", append([]string{c.Summary}, c.Details...), Printable)))
		message := &junitMessage{Message: Printable(c.Summary), Body: body}
		switch c.Status {
		case Pass:
			entry.Output = body
		case Skip:
			entry.Skipped = message
			suite.Skipped++
		case Error:
			entry.Error = message
			suite.Errors++
		default:
			entry.Failure = message
			suite.Failures++
		}
		suite.Cases, total = append(suite.Cases, entry), total+c.Time
	}
	suite.Time = seconds(total)
	return suite
}

func seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', 3, 64) }

// noAttachments breaks the tag by which GitLab and Jenkins take a test's output to name a file.
func noAttachments(output string) string {
	return strings.ReplaceAll(output, "[[ATTACHMENT|", "[[ATTACHMENT |")
}

// uniqueNames counts the uses of each name. GitLab keeps only the first of two cases that share one.
type uniqueNames map[string]int

func (u uniqueNames) add(name string) string {
	if u[name]++; u[name] == 1 {
		return name
	}
	return u.add(fmt.Sprintf("%s (%d)", name, u[name]))
}
