// Package identify names the formula behind a ranker's scores. It fits the settings to the scores,
// and reports a formula only when that explains every score as closely as a declared contract must.
package identify

import (
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
)

// Outcome says how an identification ended.
type Outcome string

// The outcomes.
const (
	Found Outcome = "identified"
	// NoFit means that no known formula gives these scores.
	NoFit Outcome = "no-fit"
	// Inconclusive means that the scores are too few, or printed too coarsely, to single out a formula.
	Inconclusive Outcome = "inconclusive"
	// NotAttempted is for callers that have no family of formulas to fit.
	NotAttempted Outcome = "not-attempted"
)

// Result is what the scores say about their formula.
type Result struct {
	Outcome Outcome `json:"identification"`
	// Identified is nil unless the outcome is Found.
	Identified *Formula `json:"identified"`
	// Alternatives fit as well as Identified does.
	Alternatives []Formula `json:"alternatives"`
	// Nearest is the formula that came closest, when the outcome is NoFit.
	Nearest *Miss `json:"nearest_miss,omitzero"`
	// Free is what can be told without knowing the IDF, when that explains more scores than Nearest does.
	Free *Free `json:"free_fit,omitzero"`
	// Examined counts the scores that the outcome rests on.
	Examined int `json:"examined"`
}

// Formula is a contract with its settings.
type Formula struct {
	Contract string         `json:"contract"`
	Params   dialect.Params `json:"params"`
	// Factor is the constant, with its sign, between these scores and those with K = k1 + 1 and no factor.
	Factor float64 `json:"factor"`
	// Undetermined names the settings that the scores do not pin down to within 0.01.
	Undetermined []string `json:"undetermined,omitempty"`
	// Engines are known to compute this formula, at some k1 and b.
	Engines []dialect.Preset `json:"engines,omitempty"`
	// Declaration is the shortest --contract and --set flags that state the formula.
	Declaration []string `json:"declaration"`

	// Dialect is nil for a fusion, and Fusion nil otherwise.
	Dialect *dialect.Dialect `json:"-"`
	Fusion  *agree.Fusion    `json:"-"`
	// brief is the settings worth reading: the main ones, and those that are not the usual.
	brief dialect.Params
}

// String gives the contract with its main and its unusual settings.
func (f Formula) String() string { return f.Contract + " (" + strings.Join(f.brief, ", ") + ")" }

// Beyond returns the settings in which the formula differs from another.
func (f Formula) Beyond(other Formula) dialect.Params {
	return slices.DeleteFunc(slices.Clone(f.Params), func(pair string) bool { return slices.Contains(other.Params, pair) })
}

func declaration(contract string, params dialect.Params) []string {
	flags := []string{"--contract", contract}
	for _, pair := range params {
		flags = append(flags, "--set", pair)
	}
	return flags
}

// Miss is a formula that does not fit.
type Miss struct {
	Formula `json:",inline"`
	// Wrong counts the examined scores that it does not explain, and Worst is the furthest off.
	Wrong int         `json:"wrong"`
	Worst agree.Fault `json:"worst"`
}

func noFit(nearest Formula, lists []agree.List, precision agree.Precision) Result {
	a := agree.Compare(lists, 0, precision)
	faults := a.Against(agree.SameScores)
	if faults.Count == 0 {
		return Result{Outcome: Inconclusive, Examined: a.Compared}
	}
	miss := &Miss{Formula: nearest, Wrong: a.Stray.Count + a.Unequal.Count, Worst: faults.Worst[0]}
	miss.Engines = nil
	return Result{Outcome: NoFit, Nearest: miss, Examined: a.Compared}
}

// AssumesMeanLength reports whether the formula found rests on the ranker having the true mean length.
func (r Result) AssumesMeanLength() bool {
	if r.Identified == nil || r.Identified.Dialect == nil {
		return false
	}
	d := r.Identified.Dialect
	return d.TF.Saturates() && d.MeanLength == dialect.TrueMean
}

// accuracy is how closely the scores must pin a setting for it to count as determined.
const accuracy = 0.01

// undetermined names the knobs that the scores leave loose. Large values need only be as close in proportion.
func (m *model) undetermined() []string {
	var names []string
	for i, spread := range m.spread() {
		k := m.knobs[i]
		if !k.Scales && !(spread <= accuracy*max(1, math.Abs(*k.Value)/10)) {
			names = append(names, k.Name)
		}
	}
	return names
}

// evenly returns at most n of the items, evenly spaced and starting with the first.
func evenly[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	some := make([]T, n)
	for i := range some {
		some[i] = items[i*len(items)/n]
	}
	return some
}

// mostExamined bounds the scores that a formula is held to, so that naming it stays quick on any run.
const mostExamined = 50_000

func finite(x float64) bool { return !math.IsNaN(x - x) }
