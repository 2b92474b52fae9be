package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/impl/report"
)

// certifyResult is a certificate, with what its report says beside it.
type certifyResult struct {
	*conformance.Certificate `json:",inline"`
	ranker                   string
	// saved is the file that holds the counterexamples, if one does.
	saved string
}

// Report gives the certificate as people and CI systems read it.
func (v *certifyResult) Report() *report.Report {
	out := &report.Report{Title: fmt.Sprintf("Does %s keep the contract %s?", v.ranker, v.Contract), Warnings: v.Warnings}
	for _, o := range v.Laws {
		c := report.Case{Status: caseStatus(o), Name: o.ID}
		c.Summary, c.Details = v.Describe(o)
		if o.See == "" {
			out.Add(c)
		}
		out.Cases = append(out.Cases, c)
	}
	if facts := v.measured(); facts != nil {
		out.Add(report.Heading("What it computes"), facts)
	}
	v.addFurtherDifferences(out)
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

// addFurtherDifferences shows what was measured of parts that no finding is about.
func (v *certifyResult) addFurtherDifferences(out *report.Report) {
	for _, d := range v.Differences {
		if !slices.ContainsFunc(v.Findings, func(f conformance.Finding) bool { return slices.Contains(f.Differs, d.Part) }) {
			out.Add(report.Code(d.Lines()))
		}
	}
}

func (v *certifyResult) measured() (facts report.List) {
	if len(v.Differs) > 0 {
		facts = append(facts, "Parts that differ: "+strings.Trim(strings.ReplaceAll(fmt.Sprint(v.Differs), " ", ", "), "[]")+".")
	}
	// Without a level, either a finding says why, or no formula was demanded.
	if v.Level.Valid() {
		facts = append(facts, fmt.Sprintf("Level reached: %s (%s). Demanded: %s.", v.Level, v.Level.Meaning(), v.RequiredLevel))
	}
	if v.Level == conformance.Scaled && v.Factor != 1 {
		facts = append(facts, fmt.Sprintf("Its scores are %s times the contract's.", conformance.Number(v.Factor)))
	}
	if r := v.Recall; r != nil {
		facts = append(facts, fmt.Sprintf("Recall@%d: %.3f over %d queries on %d vectors of %d dimensions. Demanded: %v.",
			r.K, r.Value, r.Queries, r.Documents, r.Dimensions, r.Threshold))
	}
	// A fit to one corpus is worth telling only if it has held on the other cases too.
	if v.Declaration != nil && v.Identified != nil && v.Identified.Declaration != nil || v.Identified != nil && v.Level.Valid() {
		facts = append(facts, v.Result.Describe()...)
	}
	if advice := v.Advice(); advice != "" {
		facts = append(facts, advice)
	}
	if len(v.Unsupported) > 0 {
		facts = append(facts, "It does not offer: "+strings.Join(v.Unsupported, ", ")+".")
	}
	return facts
}

func (v *certifyResult) record() report.List {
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

func (v *certifyResult) verdict() report.Paragraph {
	if !v.Pass {
		return v.failure()
	}
	counts := map[conformance.Status]int{}
	for _, o := range v.Laws {
		counts[o.Status]++
	}
	tally := fmt.Sprintf("%d of %s passed", counts[conformance.Passed], report.Quantity(len(v.Laws), "law"))
	if n := counts[conformance.Skipped]; n > 0 {
		tally += fmt.Sprintf(", %d skipped", n)
	}
	switch known := counts[conformance.FailedAsKnown]; {
	case known > 0:
		return report.Paragraph("NO NEW FAULTS: " + tally + ", " + report.Quantity(known, "known failure") + ".")
	case v.Replay:
		return "FIXED: no counterexample fails any more. Only a run without --replay certifies the ranker."
	}
	return report.Paragraph("CERTIFIED: " + tally + ".")
}

// failure says what stands in the way of a pass.
func (v *certifyResult) failure() report.Paragraph {
	var reasons []string
	first := ""
	for _, against := range []struct {
		status conformance.Status
		words  string
	}{{conformance.Failed, "broken"}, {conformance.UnexpectedPass, "wrongly listed as failing"}, {conformance.Skipped, "not tested"}} {
		var ids []string
		for _, o := range v.Laws {
			if o.Status == against.status && !o.OK() && o.See == "" {
				ids = append(ids, o.ID)
			}
		}
		if ids == nil {
			continue
		}
		first = cmp.Or(first, ids[0])
		if len(ids) > 3 {
			ids = []string{report.Quantity(len(ids), "law")}
		}
		reasons = append(reasons, strings.Join(ids, ", ")+" "+against.words)
	}
	return report.Paragraph(fmt.Sprintf("FAILED: %s. To read about a law: verify contracts %s", strings.Join(reasons, "; "), first))
}
