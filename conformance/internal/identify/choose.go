package identify

import (
	"cmp"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
)

// prefer orders dialects that all fit: by the list of IDF forms, and then the plainest first.
func prefer(a, b dialect.Dialect) int {
	idf := dialect.Traits()[0]
	return cmp.Or(
		cmp.Compare(a.TermDecimals, b.TermDecimals),
		cmp.Compare(slices.Index(idf.Values, idf.Of(a)), slices.Index(idf.Values, idf.Of(b))),
		cmp.Compare(digits(a), digits(b)),
		cmp.Compare(len(oddities(a)), len(oddities(b))),
	)
}

// digits is how much it takes to write a dialect's numbers. A plain factor takes nothing.
func digits(d dialect.Dialect) int {
	if slices.Contains(plainFactors, d.Factor) {
		return 0
	}
	return len(dialect.Param("", d.K1, d.B, d.Delta, d.Factor))
}

// oddities lists the traits in which a dialect is not the reference.
func oddities(d dialect.Dialect) dialect.Params {
	return shape(d).Beyond(shape(dialect.Reference()))
}

// distinctive keeps the first fit, and those others that show a new way in which it may be wrong.
// Two open questions then make two alternatives, not all four combinations.
func distinctive(fits []dialect.Dialect) []dialect.Dialect {
	if len(fits) == 0 {
		return nil
	}
	first := fits[0]
	changes := func(d dialect.Dialect) dialect.Params { return shape(d).Beyond(shape(first)) }
	others := slices.SortedStableFunc(slices.Values(fits[1:]), func(a, b dialect.Dialect) int {
		return len(changes(a)) - len(changes(b))
	})
	kept, shown := []dialect.Dialect{first}, map[string]bool{}
	for _, d := range others {
		if d.TermDecimals != first.TermDecimals || !slices.ContainsFunc(changes(d), func(c string) bool { return !shown[c] }) {
			continue
		}
		kept = append(kept, d)
		for _, change := range changes(d) {
			shown[change] = true
		}
	}
	return kept
}

// conclude reports dialects that fit every examined score, unless they do so at almost any k1.
func (s *search) conclude(fits []dialect.Dialect, examined int) Result {
	formulas := make([]Formula, len(fits))
	for i, d := range fits {
		formulas[i] = describe(d)
		formulas[i].Undetermined = s.model(&d, true).undetermined()
	}
	if slices.Contains(formulas[0].Undetermined, "k1") {
		return Result{Outcome: Inconclusive, Examined: examined}
	}
	return Result{Outcome: Found, Identified: &formulas[0], Alternatives: formulas[1:], Examined: examined}
}

func describe(d dialect.Dialect) Formula {
	f := Formula{Contract: d.Contract(), Params: d.Settings(), Factor: constant(d), Dialect: &d, brief: d.Brief()}
	for _, preset := range dialect.Presets() {
		if preset.Name == f.Contract {
			f.Declaration = declaration(preset.Name, d.Beyond(preset.Dialect))
		}
		if preset.Engine == "" || shape(preset.Dialect) != shape(d) || preset.Dialect.Factor != math.Abs(d.Factor) {
			continue
		}
		if f.Engines = append(f.Engines, preset); len(f.Engines) == 1 {
			f.Declaration = declaration(preset.Name, d.Beyond(preset.Dialect))
		}
	}
	return f
}
