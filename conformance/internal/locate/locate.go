// Package locate measures a live ranker one part at a time, and says which parts differ from the
// declared formula. Each probe varies one thing, and ratios of scores cancel the rest.
//
// A part is found to differ by measurement alone. A name or a setting is attached to it only when
// that explains every measurement of the part.
package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/rankspec/rankspec/conformance/protocol"
)

// Part is a part of a formula.
type Part string

// The parts of a text ranker.
const (
	IDF      Part = "idf"
	TF       Part = "tf"
	Length   Part = "length"
	Query    Part = "query"
	Pruning  Part = "pruning"
	Updates  Part = "updates"
	Analysis Part = "analysis"
	// Factor is a sign or a constant, which any part could hold.
	Factor Part = "factor"
)

// The parts of a fusion.
const (
	Vote    Part = "vote"
	Absent  Part = "absent"
	Combine Part = "combine"
)

// The parts of a measure.
const (
	Gain     Part = "gain"
	Discount Part = "discount"
	Ideal    Part = "ideal"
	Mean     Part = "mean"
)

// Options say how closely scores must agree.
type Options struct {
	// Radius is the most that printing can have moved a score. Nil means that nothing was lost.
	Radius func(score float64) float64
	// SameScores makes a constant positive factor a difference.
	SameScores bool
	// AnyLists says that a fusion takes any number of lists, each like the first.
	AnyLists bool
	// Searches are known to go wrong. Each is tried for pruning, beside the probes.
	Searches []Search
}

// Difference is a part that does not compute what was declared.
type Difference struct {
	Part Part `json:"part"`
	// Summary says what the part really depends on, to follow its name and a colon.
	Summary string `json:"summary"`
	// Fault is a stable name, if the fault has one.
	Fault  string `json:"fault,omitempty"`
	Remedy string `json:"remedy,omitempty"`
	// Declare holds the settings, as key=value, under which this part agrees on the probes.
	Declare []string `json:"declare,omitempty"`
	Table   Table    `json:"table"`
}

// Table is one quantity, measured and expected, as one thing varies.
type Table struct {
	Varied   string `json:"varied"`
	Quantity string `json:"quantity"`
	Rows     []Row  `json:"rows"`
}

// Row is one measurement. A value that is not finite is written as such in Label, and is 0 here.
type Row struct {
	Label    string  `json:"label"`
	Measured float64 `json:"measured"`
	Expected float64 `json:"expected"`
}

// Parts lists the parts that differ.
func Parts(differences []Difference) (parts []Part) {
	for _, d := range differences {
		if !slices.Contains(parts, d.Part) {
			parts = append(parts, d.Part)
		}
	}
	return parts
}

// Lines gives the summary, the table, and the fault's name and remedy.
func (d Difference) Lines() []string {
	var table strings.Builder
	w := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "  %s\tmeasured\texpected\t(%s)", d.Table.Varied, d.Table.Quantity)
	for _, row := range d.Table.Rows {
		measured, expected := number(row.Measured), number(row.Expected)
		if measured == expected && row.Measured != row.Expected && !near(row.Measured, row.Expected, 1e-5) {
			measured, expected = strconv.FormatFloat(row.Measured, 'g', 7, 64), strconv.FormatFloat(row.Expected, 'g', 7, 64)
		}
		fmt.Fprintf(w, "\n  %s\t%s\t%s", row.Label, measured, expected)
	}
	_ = w.Flush() // A strings.Builder cannot fail.
	lines := append([]string{fmt.Sprintf("%s: %s.", d.Part, d.Summary)}, strings.Split(table.String(), "\n")...)
	if d.Fault != "" {
		lines = append(lines, strings.TrimSpace("Fault "+d.Fault+". "+d.Remedy))
	}
	return lines
}

// explanation is what can be said of a part once a model of it fits.
type explanation struct {
	summary, fault, remedy string
	declare                []string
}

func (e explanation) of(part Part, table Table) Difference {
	return Difference{Part: part, Summary: e.summary, Fault: e.fault, Remedy: e.remedy, Declare: e.declare, Table: table}
}

// and joins two things that are wrong with one part. The first name stays.
func (e explanation) and(other explanation) explanation {
	switch {
	case e.summary == "":
		return other
	case other.summary == "":
		return e
	}
	joined := explanation{summary: e.summary + "; " + other.summary, fault: cmp.Or(e.fault, other.fault), remedy: strings.TrimSpace(e.remedy + " " + other.remedy)}
	if e.declare != nil && other.declare != nil {
		joined.declare = slices.Concat(e.declare, other.declare)
	}
	return joined
}

func says(format string, args ...any) explanation {
	return explanation{summary: fmt.Sprintf(format, args...)}
}

func (e explanation) named(fault, remedy string) explanation {
	e.fault, e.remedy = fault, remedy
	return e
}

func number(x float64) string { return strconv.FormatFloat(x+0, 'g', 4, 64) }

// prober collects differences. It keeps the first error of a run of probes, so that each probe reads as a measurement.
type prober struct {
	Options
	ctx   context.Context
	err   error
	found []Difference
}

// served reports whether a request was answered. One that is unsupported or refused costs only its own probe.
func (p *prober) served(request func() error) bool {
	if p.err != nil {
		return false
	}
	err := request()
	if _, refused := errors.AsType[protocol.Refusal](err); !refused && !errors.Is(err, errors.ErrUnsupported) {
		p.err = err
	}
	return err == nil
}

// report adds to what is said of a part. Its first table stays.
func (p *prober) report(part Part, e explanation, table Table) {
	for i, d := range p.found {
		if d.Part == part {
			p.found[i] = explanation{d.Summary, d.Fault, d.Remedy, d.Declare}.and(e).of(part, d.Table)
			return
		}
	}
	p.found = append(p.found, e.of(part, table))
}

func (p *prober) differs(parts ...Part) bool {
	return slices.ContainsFunc(p.found, func(d Difference) bool { return slices.Contains(parts, d.Part) })
}

var order = []Part{IDF, TF, Length, Query, Pruning, Updates, Analysis, Vote, Absent, Combine, Gain, Discount, Ideal, Mean, Factor}

// result drops what was concluded from probes that did not all run.
func (p *prober) result() ([]Difference, error) {
	if p.err != nil {
		return nil, p.err
	}
	slices.SortFunc(p.found, func(a, b Difference) int { return slices.Index(order, a.Part) - slices.Index(order, b.Part) })
	return p.found, nil
}
