package identify

import (
	"fmt"
	"strings"

	"github.com/rankspec/rankspec/conformance/internal/agree"
)

// Summary says the outcome in one sentence.
func (r Result) Summary() string {
	switch r.Outcome {
	case Found:
		return fmt.Sprintf("All %d scores examined fit %s.", r.Examined, r.Identified)
	case NoFit:
		family := "No BM25 or TF-IDF formula gives these scores"
		if r.Nearest.Fusion != nil {
			family = "These scores are not a reciprocal rank fusion of the input lists"
		}
		return fmt.Sprintf("%s. The nearest miss is %s, with %d of %d scores wrong.", family, r.Nearest, r.Nearest.Wrong, r.Examined)
	default:
		return "The scores are too few, or printed too coarsely, to name a formula."
	}
}

// Describe gives the summary, and then a sentence for each further thing that is known.
func (r Result) Describe() []string {
	lines, found := []string{r.Summary()}, r.Identified
	if r.Nearest != nil {
		return append(append(lines, "Its worst: "+r.Nearest.Worst.String()+"."), r.Free.describe()...)
	}
	if found == nil {
		return lines
	}
	if factor := "The constant factor is " + agree.Number(found.Factor); found.Factor < 0 {
		lines = append(lines, factor+": lower is better, so every tool that reads a run sees it backwards. Negate the scores.")
	} else if found.Factor != 1 {
		lines = append(lines, factor+", which changes no order.")
	}
	if found.Engines != nil {
		lines = append(lines, "That is the formula of "+found.engineNames()+".")
	}
	for _, other := range r.Alternatives {
		line := "The scores fit as well with " + strings.Join(other.Beyond(*found), ", ")
		if other.Engines != nil {
			line += ", the formula of " + other.engineNames()
		}
		lines = append(lines, line+".")
	}
	if found.Undetermined != nil {
		lines = append(lines, "The scores do not determine "+strings.Join(found.Undetermined, " or ")+".")
	}
	return lines
}

func (f Formula) engineNames() string {
	var names []string
	for _, preset := range f.Engines {
		names = append(names, preset.Engine)
	}
	return strings.Join(names, " and of ")
}

func (f *Free) describe() []string {
	if f == nil {
		return nil
	}
	freed := "a free IDF for each df"
	if f.QueryFactors {
		freed += " and a free factor for each query"
	}
	line := fmt.Sprintf("With %s, bm25 (%s) gives %d of %d scores", freed, strings.Join(f.Params, ", "), f.Explained, f.Examined)
	if f.Within > 0 {
		line += fmt.Sprintf(" to within %g%%", 100*f.Within)
	}
	if f.RoundedLengths {
		line += ". The rest fit as if some lengths were others, as when lengths are rounded"
	}
	lines := []string{line + "."}
	var weights []string
	for _, w := range evenly(f.IDF, 6) {
		weights = append(weights, fmt.Sprintf("%.4g at df %d", w.IDF, w.DF))
	}
	if weights != nil {
		lines = append(lines, "That IDF, times any constant factor, is "+strings.Join(weights, ", ")+".")
	}
	return lines
}
