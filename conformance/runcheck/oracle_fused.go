package runcheck

import (
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// inputs supplies the lists that are fused.
type inputs interface {
	name(list int) string
	ballots(queries []rank.Query) []agree.Ballots
}

// givenInputs are the user's own runs. Only equal scores tie in them.
type givenInputs []*rank.Run

func (g givenInputs) name(list int) string { return g[list].Name }

func (g givenInputs) ballots(queries []rank.Query) []agree.Ballots {
	ballots := make([]agree.Ballots, len(queries))
	parallel.For(len(queries), func(i int) {
		lists := make([][]rank.Hit, len(g))
		for l, run := range g {
			lists[l] = run.Top(queries[i].ID, 0)
		}
		ballots[i] = agree.BallotsOf(lists)
	})
	return ballots
}

// referenceInputs are the reference rankers' lists. Scores that float32 may swap tie in them.
type referenceInputs struct{ ranker *retrieve.Ranker }

// tieMargin is how far beyond its depth a list is read, to see the ties that cross it.
const tieMargin = 200

func newReferenceInputs(c *checker) (inputs, error) {
	config := c.Contract.Ranker
	config.Lists, config.Progress = slices.Clone(config.Lists), c.Progress
	for i, depth := range c.Contract.Fusion.Depths {
		if config.Lists[i].Depth = 0; depth > 0 {
			config.Lists[i].Depth = min(depth, len(c.collection.Documents)) + tieMargin
		}
	}
	ranker, err := c.ranker.With(config)
	return referenceInputs{ranker}, err
}

func (r referenceInputs) name(list int) string { return r.ranker.Config().Lists[list].Name }

func (r referenceInputs) ballots(queries []rank.Query) []agree.Ballots {
	ballots, hits := make([]agree.Ballots, len(queries)), r.ranker.Lists(queries)
	parallel.For(len(queries), func(i int) {
		lists := make([][]agree.Score, len(hits[i]))
		for l := range lists {
			lists[l] = agree.Scores(hits[i][l], tieRoundings, 0)
		}
		ballots[i] = agree.NewBallots(lists)
	})
	return ballots
}

// tieRoundings is few: each neighbour that may tie loosens the score that a document must have.
const tieRoundings = 4

type fusedOracle struct {
	*checker
	source inputs
	// places holds, by answer and hit, the hit's place in each list.
	places [][][]agree.Place
}

// batchSize bounds the memory that the input lists take.
const batchSize = 256

// visit finds each answer's ballots, a batch at a time, and keeps its hits' places.
func (o *fusedOracle) visit(answers []identify.Answer, use func(i int, ballots agree.Ballots)) {
	o.places = make([][][]agree.Place, len(answers))
	advance := o.start("checking", len(answers))
	for from := 0; from < len(answers); from += batchSize {
		ballots := o.source.ballots(o.Queries[from:min(from+batchSize, len(answers))])
		parallel.For(len(ballots), func(j int) {
			i := from + j
			for _, hit := range answers[i].Hits {
				o.places[i] = append(o.places[i], slices.Clone(ballots[j].Places[hit.ID]))
			}
			use(i, ballots[j])
		})
		advance(len(ballots))
	}
}

func (o *fusedOracle) lists(answers []identify.Answer) []agree.List {
	lists := make([]agree.List, len(answers))
	o.visit(answers, func(i int, ballots agree.Ballots) {
		lists[i] = o.Contract.Fusion.List(answers[i].Query.ID, answers[i].Hits, ballots)
	})
	return lists
}

func (o *fusedOracle) identify(answers []identify.Answer) identify.Result {
	if o.places == nil {
		o.visit(answers, func(int, agree.Ballots) {})
	}
	fused := make([]identify.Fused, len(answers))
	for i, answer := range answers {
		fused[i] = identify.Fused{Query: answer.Query.ID, Hits: answer.Hits, Places: o.places[i]}
	}
	return identify.Fusion(fused, o.precision)
}

func (o *fusedOracle) rivals([]identify.Answer) []rival {
	other := o.Contract.Fusion
	other.K = beside(other.K, max(other.K/60, 1))
	return []rival{{name: "k = " + agree.Number(other.K), scores: func(i int) []agree.Score {
		scores := make([]agree.Score, len(o.places[i]))
		for j, places := range o.places[i] {
			scores[j] = other.Score("", places)
		}
		return scores
	}}}
}

func (o *fusedOracle) arithmetic(query rank.Query, doc string) []string {
	rrf, places := o.Contract.Fusion, o.source.ballots([]rank.Query{query})[0].Places[doc]
	if places == nil {
		return []string{"no input list holds the document"}
	}
	var lines []string
	for list, place := range places {
		line := fmt.Sprintf("rank %d", place.Rank)
		switch vote := rrf.Vote(list, place.Rank); {
		case place.Rank == 0:
			line = "absent, no vote"
		case vote == 0:
			line += ", no vote"
		default:
			line += fmt.Sprintf(": %s ÷ (%s + %d) = %s", agree.Number(rrf.Weights[list]), agree.Number(rrf.K), place.Rank, agree.Number(vote))
		}
		if place.First != place.Last {
			line += fmt.Sprintf(" (tied: any rank from %d to %d is right)", place.First, place.Last)
		}
		lines = append(lines, o.source.name(list)+": "+line)
	}
	return lines
}
