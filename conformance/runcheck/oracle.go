package runcheck

import (
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// oracle knows one family of formulas. Only identify works without a contract.
type oracle interface {
	// identify names the formula of the family that gives these scores.
	identify(answers []identify.Answer) identify.Result
	// lists pairs each answer with the contract's scores.
	lists(answers []identify.Answer) []agree.List
	// rivals are the formulas next to the contract's, which those lists must be able to rule out.
	rivals(answers []identify.Answer) []rival
	// arithmetic shows how a document's expected score comes about.
	arithmetic(query rank.Query, doc string) []string
}

type rival struct {
	name   string
	scores agree.Rival
}

func (c *checker) newOracle() (oracle, error) {
	switch {
	case c.Inputs != nil:
		return &fusedOracle{checker: c, source: givenInputs(c.Inputs)}, nil
	case c.Contract == nil || c.Contract.Lexical():
		return lexicalOracle{c}, nil
	case c.Contract.Family == contract.Dense:
		return newDenseOracle(c)
	default:
		source, err := newReferenceInputs(c)
		return &fusedOracle{checker: c, source: source}, err
	}
}

type lexicalOracle struct{ *checker }

func (o lexicalOracle) identify(answers []identify.Answer) identify.Result {
	return identify.Lexical(o.corpus, answers, o.precision)
}

func (o lexicalOracle) lists(answers []identify.Answer) []agree.List {
	lists, advance := make([]agree.List, len(answers)), o.start("checking", len(answers))
	parallel.For(len(answers), func(i int) {
		lists[i] = o.Contract.Dialect.List(o.corpus, answers[i].Query, answers[i].Hits, o.Depth)
		// A list of a formula where lower is better is reordered; the rivals must see that order.
		answers[i].Hits = lists[i].Hits
		advance(1)
	})
	return lists
}

func (o lexicalOracle) rivals(answers []identify.Answer) []rival {
	if o.Contract.Family == contract.TFIDF {
		return nil
	}
	with := func(key string, value float64, d dialect.Dialect) rival {
		return rival{name: key + " = " + agree.Number(value), scores: func(i int) []agree.Score {
			return d.AppendScores(nil, o.corpus.Count(answers[i].Query.Text, rank.IDs(answers[i].Hits)))
		}}
	}
	k1, b := o.Contract.Dialect, o.Contract.Dialect
	k1.K1, b.B = beside(k1.K1, max(k1.K1/15, 0.1)), beside(b.B, 0.05)
	return []rival{with("k1", k1.K1, k1), with("b", b.B, b)}
}

// beside returns the value a step below, or a step above where that would be negative.
func beside(value, step float64) float64 {
	if value < step {
		return value + step
	}
	return value - step
}

func (o lexicalOracle) arithmetic(query rank.Query, doc string) []string {
	explanation, _ := o.Contract.Dialect.Explain(o.corpus, query.Text, doc)
	return explanation.Lines()
}
