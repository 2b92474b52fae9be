package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// doubt is a point on which the inputs have a second fair reading.
type doubt struct {
	// cause says what is odd, other names the second reading, and remedy the flag that settles it.
	cause, other, remedy string
	apply                func(reading) reading
	// spares reports whether what an audit showed of the plain reading holds for the other too. It may be nil.
	spares func() bool
}

// doubts lists what nobody has settled about a rule's inputs, in the order in which they compose.
func (x *Experiment) doubts(r rule) []doubt {
	plain := x.plainReading(r)
	var found []*doubt
	if r.comparative() {
		found = append(found, unansweredDoubt(plain))
	}
	if x.config.Input.Order == "" {
		found = append(found,
			x.orderDoubt(r, plain, func(read *reading) **rank.Run { return &read.a }),
			x.orderDoubt(r, plain, func(read *reading) **rank.Run { return &read.b }))
	}
	if r.comparative() && !x.config.MissingEmpty {
		found = append(found, missingDoubt(plain), shallowDoubt(plain))
	}
	if r.Goal != Pinned && !r.measure.levelStated {
		found = append(found, x.levelDoubt(plain))
	}
	var doubts []doubt
	for _, d := range found {
		if d != nil {
			doubts = append(doubts, *d)
		}
	}
	return doubts
}

// checkDoubts returns an error unless a pass survives the other reading of every doubt, and of any of them together.
func (x *Experiment) checkDoubts(r rule, passed *Decision) error {
	for _, chosen := range subsets(x.doubts(r)) {
		if passed.Evidence == Audit && !slices.ContainsFunc(chosen, func(d doubt) bool { return !d.spared() }) {
			continue
		}
		read := x.plainReading(r)
		for _, d := range chosen {
			read = d.apply(read)
		}
		other, err := x.decide(r, read, x.compare, nil)
		if err != nil {
			return err
		}
		if other.Pass && other.comparison != nil && x.refuseBlindDecision(other) != nil {
			other.Outcome, other.Pass = Undecided, false
		}
		if !other.Pass {
			return doubtError(chosen, passed, other)
		}
	}
	return nil
}

func (d doubt) spared() bool { return d.spares != nil && d.spares() }

// subsets returns every choice of one or more doubts, the smallest first.
func subsets(doubts []doubt) [][]doubt {
	var all [][]doubt
	for mask := 1; mask < 1<<len(doubts); mask++ {
		var chosen []doubt
		for i, d := range doubts {
			if mask>>i&1 == 1 {
				chosen = append(chosen, d)
			}
		}
		all = append(all, chosen)
	}
	slices.SortStableFunc(all, func(a, b []doubt) int { return cmp.Compare(len(a), len(b)) })
	return all
}

func doubtError(doubts []doubt, passed, other *Decision) error {
	var causes, others, remedies []string
	for _, d := range doubts {
		causes, others, remedies = append(causes, d.cause), append(others, d.other), append(remedies, d.remedy)
	}
	return fmt.Errorf("%s passes under one reading of its inputs and not under another: %s\nAs given: %s\n%s: %s\n%s",
		passed.Name, strings.Join(causes, "; "), passed.figures(), capitalise(strings.Join(others, ", and ")), other.figures(), strings.Join(slices.Compact(remedies), "\n"))
}

func capitalise(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

// unansweredDoubt: each such query adds a difference of 0, which pulls a loss inside a margin.
func unansweredDoubt(plain reading) *doubt {
	count := len(plain.queries) - len(plain.answered())
	if count == 0 {
		return nil
	}
	return &doubt{
		cause:  "it does so only because of queries that neither run answers",
		other:  "without those " + fmt.Sprint(count),
		remedy: "Run both rankers on every query, or choose the queries with --split or with --queries and --listed-queries-only",
		apply:  func(read reading) reading { read.queries = read.answered(); return read },
		// Where they could matter, an audit leaves them out itself.
		spares: func() bool { return true },
	}
}

// orderDoubt is about one of the two runs: each may be in its own order.
func (x *Experiment) orderDoubt(r rule, plain reading, side func(*reading) **rank.Run) *doubt {
	run, depth, queries := *side(&plain), plain.measure.Cutoff, plain.queries
	if r.Goal == Pinned {
		id, _ := pinnedQuery(r.Query, plain) // It has passed, so it is there.
		depth, queries = r.Top, []rank.Query{{ID: id}}
	}
	reordered, contradicts := 0, false
	for _, query := range queries {
		if stated, differs := run.Source.Stated[query.ID]; differs && (depth == 0 || stated.From < depth) {
			reordered, contradicts = reordered+1, contradicts || stated.Contradicts
		}
	}
	if reordered == 0 {
		return nil
	}
	stating, cause := "ranks", "has tied scores that its %s put in another order"
	if run.Source.ScoreOnly {
		stating = "lines"
	}
	if contradicts {
		cause = "has %s that contradict its scores"
	}
	stated := run.InStatedOrder()
	return &doubt{
		cause:  fmt.Sprintf("%s %s, in %s", run.Name, fmt.Sprintf(cause, stating), report.Quantity(reordered, "query")),
		other:  fmt.Sprintf("with %s in the order of its %s", run.Name, stating),
		remedy: "Say which order users get: --order rank, or --order score",
		apply:  func(read reading) reading { *side(&read) = stated; return read },
		spares: func() bool {
			if run == plain.a {
				return x.neverWorse(reading{stated, run, plain.queries, plain.measure})
			}
			return x.neverWorse(reading{run, stated, plain.queries, plain.measure})
		},
	}
}

// neverWorse reports whether it is proven that A loses on no query.
func (x *Experiment) neverWorse(read reading) bool {
	c, err := x.compare(read)
	return err == nil && !slices.ContainsFunc(c.people.Envelope.Queries(), func(e envelope.Envelope) bool { return envelope.Exceeds(0, e.Min) })
}

func missingDoubt(plain reading) *doubt {
	missing := rank.QueryIDs(keep(plain.answered(), func(query rank.Query) bool { return !plain.b.Has(query.ID) }))
	if len(missing) == 0 {
		return nil
	}
	return &doubt{
		cause:  fmt.Sprintf("the baseline, %s, lacks %s: %s", plain.b.Name, report.Quantity(len(missing), "query"), report.Names(missing)),
		other:  "on the queries that the baseline answers",
		remedy: "Run the baseline on every query or, if it really found nothing for those, add --missing empty",
		apply: func(read reading) reading {
			read.queries = keep(read.queries, func(query rank.Query) bool { return plain.b.Has(query.ID) })
			return read
		},
	}
}

// shallowDoubt allows for queries that few documents match, on which the candidate stops as soon.
func shallowDoubt(plain reading) *doubt {
	depth, cutoff := longest(plain.b, plain.queries), plain.measure.Cutoff
	if depth >= longest(plain.a, plain.queries) || cutoff > 0 && depth >= cutoff {
		return nil
	}
	answered, shorter, stopped := plain.answered(), 0, 0
	for _, query := range answered {
		if hits := plain.b.Len(query.ID); hits < plain.a.Len(query.ID) {
			if shorter++; hits == depth {
				stopped++
			}
		}
	}
	// One list that is shorter, among others that are not, is no sign of a limit.
	if 2*shorter <= len(answered) && stopped < 2 {
		return nil
	}
	return &doubt{
		cause:  fmt.Sprintf("no list of the baseline, %s, has more than %s, which is short of the cutoff and of the candidate", plain.b.Name, report.Quantity(depth, "hit")),
		other:  "with the candidate cut to that depth",
		remedy: "Run the baseline as deep as the candidate or, if it really found no more, add --missing empty",
		apply: func(read reading) reading {
			whole, ids := read.a, read.a.Queries()
			read.a = rank.BuildRun(ids, func(_ *struct{}, i int) []rank.Hit { return whole.Top(ids[i], depth) })
			return read
		},
	}
}

// levelDoubt: on a scale such as 1 to 5, the default level makes every judged document relevant.
func (x *Experiment) levelDoubt(plain reading) *doubt {
	grades := x.gradesInUse(plain.queries)
	if len(grades) < 2 {
		return nil
	}
	raised := plain.measure
	raised.Level = x.labels.Stated[slices.Index(x.labels.Stated, grades[0])+1]
	if plain.measure.Gain(grades[0]) == 0 || raised.Gain(grades[0]) > 0 {
		return nil
	}
	return &doubt{
		cause:  fmt.Sprintf("the judged grades run from %s to %s, yet all of them count as relevant for %s", report.Grade(grades[0]), report.Grade(slices.Max(grades)), plain.measure),
		other:  "with the relevance level at " + report.Grade(raised.Level),
		remedy: fmt.Sprintf("State the lowest grade that is relevant, as in -l %s, or -l 1 if they all are", report.Grade(raised.Level)),
		apply:  func(read reading) reading { read.measure = raised; return read },
	}
}
