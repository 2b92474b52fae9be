package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/report"
)

const (
	page = "docs/engines.md"
	// Everything after this line of the page is rewritten.
	marker = "<!-- conformance/engines/regenerate writes the rest of this page. -->\n"
)

func writePage(results []result) error {
	old, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	prose, _, found := bytes.Cut(old, []byte(marker))
	if !found {
		return fmt.Errorf("%s lacks the line %q", page, marker)
	}
	return format.WriteFile(page, func(w io.Writer) error {
		if _, err := fmt.Fprintf(w, "%s%s\n", prose, marker); err != nil {
			return err
		}
		return resultsReport(results).Write(w, report.Markdown, report.Options{})
	})
}

func resultsReport(results []result) *report.Report {
	reference := report.Table{Header: []string{"Engine", "Version", "Level", "Identified formula", "Smallest counterexample"}}
	declared := report.Table{Header: []string{"Engine", "Flags", "Level", "Certified", "Laws broken"}}
	var examples []report.Block
	for _, r := range results {
		reference.Rows = append(reference.Rows, []string{r.title, r.version, r.reference.Level, r.formula, r.reference.inBrief()})
		for _, c := range r.declared {
			declared.Rows = append(declared.Rows, []string{r.title, c.flags, c.Level, map[bool]string{true: "yes", false: "no"}[c.Pass], c.broken()})
		}
		examples = append(append(examples, report.Heading(r.title)), r.counterexamples()...)
	}
	r := &report.Report{Title: "Results"}
	r.Add(report.Heading("Against the reference BM25"), reference, report.Heading("Against what each one computes"), declared)
	r.Add(examples...)
	return r
}

// counterexamples gives each certificate's smallest, the one that explains its level, and one for each fault that has a name.
func (r result) counterexamples() (blocks []report.Block) {
	shown := map[string]bool{}
	for _, c := range append([]certificate{r.reference}, r.declared...) {
		smallest, _ := c.smallest()
		for _, f := range c.Findings {
			if name := cmp.Or(f.Fault, f.ID); !shown[name] && (f.Fault != "" || f.ID == smallest.ID || f.ID == "bm25/scores") {
				shown[name] = true
				blocks = append(blocks, report.Code(append([]string{c.flags, f.ID + ": " + f.Message}, f.Lines()...)))
			}
		}
	}
	return blocks
}

func documents(f conformance.Finding) int {
	c := f.Counterexample
	count := len(c.Earlier) + len(c.Docs) + len(c.Added)
	for _, judgments := range c.Qrels {
		count += len(judgments)
	}
	return count
}

func (c certificate) smallest() (conformance.Finding, bool) {
	if len(c.Findings) == 0 {
		return conformance.Finding{}, false
	}
	return slices.MinFunc(c.Findings, func(a, b conformance.Finding) int { return documents(a) - documents(b) }), true
}

func (c certificate) inBrief() string {
	f, ok := c.smallest()
	switch {
	case !ok:
		return "none"
	case documents(f) == 1:
		return "1 document: " + law(f)
	}
	return fmt.Sprintf("%d documents: %s", documents(f), law(f))
}

func (c certificate) broken() string {
	laws := make([]string, len(c.Findings))
	for i, f := range c.Findings {
		laws[i] = law(f)
	}
	return strings.Join(laws, ", ")
}

func law(f conformance.Finding) string {
	if f.Fault == "" {
		return f.ID
	}
	return f.ID + " (" + f.Fault + ")"
}
