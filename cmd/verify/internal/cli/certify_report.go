package cli

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/impl/report"
)

type certificateView struct {
	*conformance.Certificate
	ranker string
	// saved is the file that holds the counterexamples, if one does.
	saved string
}

func (v certificateView) report() *report.Report {
	out := &report.Report{Title: fmt.Sprintf("Does %s compute %s?", v.ranker, v.Contract)}
	for _, o := range v.Laws {
		c := report.Case{Status: caseStatus(o), Name: o.ID}
		c.Summary, c.Details = v.Describe(o)
		out.Add(c)
		out.Cases = append(out.Cases, c)
	}
	out.Add(report.Heading("What it computes"), v.measured())
	out.Add(report.Heading("How it was tested"), v.record(), report.Paragraph("To reproduce this:"), report.Code{v.Command})
	out.Add(v.verdict())
	if v.saved != "" {
		out.Addf("To try the counterexamples again, add --replay %s", shellescape.Quote(v.saved))
	}
	return out
}

func caseStatus(o conformance.Outcome) report.Status {
	switch {
	case !o.OK():
		return report.Fail
	case o.Status == conformance.Passed:
		return report.Pass
	}
	return report.Skip
}

func (v certificateView) measured() report.List {
	facts := report.List{fmt.Sprintf("Level reached: %s (%s). Demanded: %s.", v.Level, v.Level.Meaning(), v.RequiredLevel)}
	if v.Level == conformance.Scaled && v.Factor != 1 {
		facts = append(facts, fmt.Sprintf("Its scores are %s times the contract's.", conformance.Number(v.Factor)))
	}
	if r := v.Recall; r != nil {
		facts = append(facts, fmt.Sprintf("Recall@%d: %.3f over %d queries on %d vectors of %d dimensions. Demanded: %v.",
			r.K, r.Value, r.Queries, r.Documents, r.Dimensions, r.Threshold))
	}
	if v.Outcome != conformance.NotAttempted {
		facts = append(facts, v.Result.Describe()...)
	}
	if v.Identified != nil && !v.Level.Meets(v.RequiredLevel) {
		facts = append(facts, "To declare that formula: "+shellescape.QuoteCommand(v.Identified.Declaration))
	}
	if len(v.Unsupported) > 0 {
		facts = append(facts, "It does not offer: "+strings.Join(v.Unsupported, ", ")+".")
	}
	return facts
}

func (v certificateView) record() report.List {
	facts := report.List{
		fmt.Sprintf("Contract %s: %s", v.Contract, strings.Join(v.Params, " ")),
		fmt.Sprintf("Seed %d, %s for each law, a timeout of %s", v.Seed, report.Quantity(v.Cases, "generated case"), v.Timeout),
	}
	if v.Replay {
		facts[1] = "Saved counterexamples only, a timeout of " + v.Timeout
	}
	if len(v.LeftOut) > 0 {
		facts = append(facts, "Left out, since what was declared does not promise them: "+strings.Join(v.LeftOut, ", "))
	}
	for _, f := range v.Fixtures {
		facts = append(facts, fmt.Sprintf("Fixture %s %s, %s", f.Name, f.Version, f.Digest))
	}
	return append(facts, "verify "+v.Version)
}

func (v certificateView) verdict() report.Paragraph {
	counts := map[conformance.Status]int{}
	var against []string // broken laws first
	for _, o := range v.Laws {
		if o.Status == conformance.Failed {
			against = slices.Insert(against, counts[o.Status], o.ID)
		} else if !o.OK() {
			against = append(against, o.ID)
		}
		counts[o.Status]++
	}
	tally := fmt.Sprintf("%d of %s passed", counts[conformance.Passed], report.Quantity(len(v.Laws), "law"))
	if n := counts[conformance.Skipped]; n > 0 {
		tally += fmt.Sprintf(", %d skipped", n)
	}
	known := counts[conformance.FailedAsKnown]
	if known > 0 {
		tally += ", " + report.Quantity(known, "known failure")
	}
	switch {
	case !v.Pass:
		return report.Paragraph(fmt.Sprintf(`FAILED: %s. To read about a law: verify contracts %s`, tally, against[0]))
	case known > 0:
		return report.Paragraph("NO NEW FAULTS: " + tally + ".")
	case v.Replay:
		return "FIXED: no counterexample fails any more. Only a run without --replay certifies the ranker."
	}
	return report.Paragraph("CERTIFIED: " + tally + ".")
}
