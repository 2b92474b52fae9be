package report

import (
	"encoding/xml"
	"io"
	"strings"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Body    string `xml:",chardata"`
}

// WriteJUnit writes the cases as a test suite, with the text report as its output.
func (r *Report) WriteJUnit(w io.Writer) error {
	var text strings.Builder
	if err := r.WriteText(&text, false); err != nil {
		return err
	}
	suite := junitSuite{Name: Printable(r.Title), Tests: len(r.Cases), Output: text.String()}
	for _, c := range r.Cases {
		entry := junitCase{Name: Printable(c.Name), Class: "rankspec"}
		message := &junitMessage{Message: Printable(c.Summary), Body: prefixed("", c.Details, Printable)}
		switch c.Status {
		case Pass:
			entry.Output = message.Message
		case Skip:
			entry.Skipped = message
			suite.Skipped++
		default:
			entry.Failure = message
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, entry)
	}
	body, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(body)+"\n")
	return err
}
