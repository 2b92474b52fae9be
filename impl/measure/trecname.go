package measure

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const usualCutoffs = "5,10,15,20,30,100,200,500,1000"

// trecNames are trec_eval's names, in its order. cutoffs are those it prints when a name gives none;
// a name without them takes none.
var trecNames = [...]struct {
	name    string
	kind    Kind
	cutoffs string
}{
	{"map", AP, ""},
	{"Rprec", RPrecision, ""},
	{"bpref", Bpref, ""},
	{"recip_rank", RR, ""},
	{"P", Precision, usualCutoffs},
	{"recall", Recall, usualCutoffs},
	{"ndcg", NDCG, ""},
	{"ndcg_cut", NDCG, usualCutoffs},
	{"map_cut", AP, usualCutoffs},
	{"success", Success, "1,5,10"},
	{"set_recall", Recall, ""},
	{"rbp", GradedRBP, ""},
	{"rbp_resid", GradedRBPResidual, ""},
	{"unj", Unjudged, "5,10,20"},
}

// TRECName returns the name that trec_eval prints, such as "ndcg_cut_10", or [Measure.String] where
// it has no such measure. level is trec_eval's -l, which its names leave out.
func (m Measure) TRECName(level float64) string {
	name, _ := m.inTREC(level)
	return name
}

// SortAsTREC puts measures in the order that trec_eval prints them, and those it lacks last.
func SortAsTREC(measures []Measure, level float64) {
	slices.SortStableFunc(measures, func(a, b Measure) int {
		_, first := a.inTREC(level)
		_, second := b.inTREC(level)
		return cmp.Or(cmp.Compare(first, second), cmp.Compare(a.Cutoff, b.Cutoff))
	})
}

func (m Measure) inTREC(level float64) (name string, place int) {
	for place, trec := range trecNames {
		name := trec.name
		if trec.cutoffs != "" {
			name += "_" + strconv.Itoa(m.Cutoff)
		} else if trec.kind.persistent() && m.Persistence != trecPersistence {
			name += "_p=" + strconv.FormatFloat(m.Persistence, 'f', -1, 64)
		}
		if same, err := ParseAll(name, level); err == nil && same[0] == m {
			return name, place
		}
	}
	return m.String(), len(trecNames)
}

// fromTRECName rewrites one of trec_eval's names in ir_measures' notation. It leaves any other
// name as it is, but in lower case.
func fromTRECName(written string) []string {
	name := strings.ToLower(written)
	for _, trec := range trecNames {
		rest, ok := strings.CutPrefix(name, strings.ToLower(trec.name))
		kind := strings.ToLower(kinds[trec.kind].name)
		switch {
		case !ok || trec.kind == GradedRBP && rest == "" && written != name: // RBP is ir_measures' name.
		case trec.kind.persistent() && (strings.HasPrefix(rest, ".p=") || strings.HasPrefix(rest, "_p=")):
			return []string{kind + "(" + rest[1:] + ")"}
		case rest == "" && trec.cutoffs == "":
			return []string{kind}
		case rest == "":
			return atCutoffs(kind, trec.cutoffs)
		case trec.cutoffs != "" && (rest[0] == '.' || rest[0] == '_'):
			return atCutoffs(kind, rest[1:])
		}
	}
	return []string{name}
}

func atCutoffs(kind, cutoffs string) []string {
	names := strings.Split(cutoffs, ",")
	for i, cutoff := range names {
		names[i] = kind + "@" + cutoff
	}
	return names
}
