package runcheck

import (
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/impl/parallel"
)

const orderRemedy = "The order is right, apart from ties: --level order accepts that."

// advice says why scores are wrong, as far as that is known, and what to do.
func (t *trial) advice() []string {
	var lines []string
	if t.precision.Step >= 1 {
		lines = append(lines, "The scores are whole numbers, which establish neither score level unless they are large.")
	}
	if t.Inputs == nil && t.Contract.Family == contract.RRF {
		lines = append(lines, "The lists fused were the reference's bm25 and dense. Give your own with --input.")
	}
	switch found := t.result.Identified; {
	case t.level == agree.Scaled:
		lines = append(lines, "The scores are "+agree.Number(t.agreement.Factor)+" times the formula's: --level scaled accepts that.")
	case found != nil:
		lines = append(lines, t.differences(found)...)
	}
	if t.level == agree.SameOrder {
		lines = append(lines, orderRemedy)
	}
	return lines
}

// differences explains each setting in which the formula that fits is not the declared one.
func (t *trial) differences(found *identify.Formula) []string {
	lines := []string{"This run fits " + found.String() + "."}
	if found.Dialect != nil {
		for _, pair := range found.Dialect.Beyond(t.Contract.Dialect) {
			if meaning := dialect.Meaning(pair); meaning != "" {
				lines = append(lines, "  "+pair+": "+meaning)
			}
		}
	} else if found.Fusion.K == t.Contract.Fusion.K-1 {
		lines = append(lines, "  A k that is lower by 1 means ranks counted from 0.")
	}
	if t.Contract.Family == contract.Hybrid || found.Dialect != nil && !t.passesUnder(*found.Dialect) {
		return lines
	}
	flags := slices.Clone(found.Declaration)
	if t.Contract.Lexical() {
		for _, pair := range contract.TextParams(t.Contract.Brief) {
			flags = append(flags, "--set", pair)
		}
	}
	return append(lines, "Change the ranker, or declare what it computes: "+shellescape.QuoteCommand(flags))
}

// passesUnder tries a dialect on the whole run. A fit examines only some scores, and no omissions.
func (t *trial) passesUnder(d dialect.Dialect) bool {
	lists := make([]agree.List, len(t.answers))
	parallel.For(len(lists), func(i int) { lists[i] = d.List(t.corpus, t.answers[i].Query, t.answers[i].Hits, t.Depth) })
	return agree.Compare(lists, t.Depth, t.precision).Fault(t.Level) == nil
}
