package runcheck

import (
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/impl/rank"
)

// trial is a run's lists, compared with its contract.
type trial struct {
	*checker
	oracle    oracle
	agreement agree.Agreement
	level     agree.Level
	// unresolved names a formula that the scores cannot rule out, though they agree with the contract.
	unresolved string
}

func (c *checker) checkFormula(o oracle, lists []agree.List) {
	t := trial{checker: c, oracle: o, agreement: agree.Compare(lists, c.Depth, c.precision)}
	t.establishLevel(lists)
	verdict := &Verdict{
		Contract: *c.Contract, Level: t.level, Demanded: c.Level,
		Compared: t.agreement.Compared, Depth: c.Depth, Precision: c.precision,
	}
	if t.level.Meets(agree.Scaled) {
		verdict.Factor = t.agreement.Factor
	}
	c.result.Contract, c.factor = verdict, t.agreement.Factor
	t.checkLevel()
	if t.agreement.Compared > 0 {
		t.checkOmissions()
	}
}

// establishLevel takes agreement of scores for a level only where disagreement would have shown.
func (t *trial) establishLevel(lists []agree.List) {
	a := t.agreement
	if t.level = a.Level; a.Compared == 0 {
		t.level = agree.None
	}
	if !t.level.Meets(agree.Scaled) {
		return
	}
	for _, r := range append(t.oracle.rivals(t.answers), rival{"scores that are 2% off", agree.Bent(lists)}) {
		if agree.Resolves(lists, r.scores, a.Level, a.Factor, t.precision) {
			continue
		}
		if t.unresolved, t.level = r.name, agree.None; a.Misordered.Count == 0 {
			t.level = agree.SameOrder
		}
		return
	}
}

func (t *trial) id(check string) string { return string(t.Contract.Family) + check }

func (t *trial) checkLevel() {
	id, faults := t.id(scoresCheck), t.agreement.Against(t.Level)
	if t.Level == agree.SameOrder {
		id = t.id(orderCheck)
	}
	if t.Level == agree.SameOrder && faults.Count == 0 {
		faults = t.agreement.Misordered
	}
	switch {
	case t.level.Meets(t.Level):
		t.pass(Formula, id, t.levelReached())
	case t.agreement.Compared == 0:
		t.fail(Formula, Finding{ID: id, Message: "the run has no hit for any of the queries, so there is nothing to compare", Count: 1})
	case t.run.Source.RankOnly && t.Level != agree.SameOrder:
		t.failPrecision("the run has ranks and no scores, which establishes neither score level")
	case faults.Count == 0:
		t.failPrecision(fmt.Sprintf("the scores, %s, establish neither score level: they cannot rule out %s", t.precision, t.unresolved))
	default:
		if t.hasNegativeIDF() {
			id = IDFNonNegative
		}
		count := fmt.Sprintf("%d of %d hits fail", faults.Count, t.agreement.Compared)
		if worst := faults.Worst[0]; worst.Kind == agree.WrongScore && worst.Gap < 0.5 {
			count += fmt.Sprintf(", the worst by %.2g%%", 100*worst.Gap)
		}
		t.failWith(id, faults, count+".", t.advice()...)
	}
}

func (t *trial) levelReached() string {
	message := t.level.Meaning()
	if t.level == agree.Scaled {
		message += ", " + agree.Number(t.agreement.Factor)
	}
	return fmt.Sprintf("%s, in all %d hits", message, t.agreement.Compared)
}

func (t *trial) failPrecision(message string) {
	details := []string{"Write scores with six or more significant digits, for ten or more hits of each query."}
	if t.level == agree.SameOrder {
		details = append(details, orderRemedy)
	}
	t.fail(Formula, Finding{ID: Precision, Message: message, Details: details, Count: 1})
}

// hasNegativeIDF reports whether the formula that fits the run weighs some query term below 0, and
// the contract does not.
func (t *trial) hasNegativeIDF() bool {
	found := t.result.Identified
	if t.Contract.Family != contract.BM25 || found == nil {
		return false
	}
	return slices.ContainsFunc(t.Queries, func(q rank.Query) bool {
		return found.Dialect.HasNegativeIDF(t.corpus, q.Text) && !t.Contract.Dialect.HasNegativeIDF(t.corpus, q.Text)
	})
}

func (t *trial) checkOmissions() {
	if missing := t.agreement.Missing; missing.Count > 0 {
		why := "Look for a filter, an approximate search, or AND in place of OR."
		if !t.level.Meets(t.Level) {
			// Wrong scores choose other documents: the arithmetic is above already.
			why, missing.Worst = "That may follow from the fault above.", missing.Worst[:1]
		}
		t.failWith(t.id(matchesCheck), missing, fmt.Sprintf("Lists that lack a document: %d.", missing.Count), why)
	} else {
		t.pass(Formula, t.id(matchesCheck), "no document is left out that beats a listed one")
	}
	if short := t.agreement.Short; short.Count > 0 {
		t.failWith(Depth, short, fmt.Sprintf("Lists that stop short: %d.", short.Count),
			fmt.Sprintf("Ask the engine for %d hits or more, or state the run's depth with --depth.", t.Depth))
	} else {
		t.pass(Formula, Depth, fmt.Sprintf("every list has %d hits, or all that match", t.Depth))
	}
}

// failWith records faults, each with its arithmetic, and then what is to be said of them all.
func (t *trial) failWith(id string, faults agree.Faults, count string, advice ...string) {
	var details []string
	for i, fault := range faults.Worst {
		if i > 0 {
			details = append(details, fault.String())
		}
		for _, line := range t.arithmetic(fault) {
			details = append(details, "  "+line)
		}
	}
	details = append(append(details, count), advice...)
	t.fail(Formula, Finding{ID: id, Message: faults.Worst[0].String(), Details: details, Count: faults.Count, Faults: faults.Worst})
}

func (t *trial) arithmetic(fault agree.Fault) []string {
	if !t.corpus.Has(fault.Doc) {
		return []string{"the collection has no such document"}
	}
	at := slices.IndexFunc(t.answers, func(a identify.Answer) bool { return a.Query.ID == fault.Query })
	lines := t.oracle.arithmetic(t.answers[at].Query, fault.Doc)
	if fault.Kind == agree.WrongScore && t.Level == agree.Scaled && t.agreement.Factor != 1 {
		lines = append(lines, fmt.Sprintf("× the run's typical factor %s = %s", agree.Number(t.agreement.Factor), agree.Number(fault.Expected)))
	}
	return lines
}
