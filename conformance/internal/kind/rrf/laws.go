package rrf

import (
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
)

const scores = "rrf/scores"

// pastWindows is longer than the 100 hits at which several engines cut each list.
const pastWindows = 150

func (f formula) laws(demand law.Demand) []law.Law {
	draw, uneven, repeat := cases.Rankings(f.lists), cases.Rotations(f.usualLists(), 3), cases.Rotations(f.usualLists(), 2)
	uneven.Rankings[0] = uneven.Rankings[0][:2]
	repeat.Rankings[0] = append(repeat.Rankings[0], repeat.Rankings[0][0])
	parts := []locate.Part{locate.Vote, locate.Absent, locate.Combine, locate.Factor}
	return law.Following(law.Law{
		ID: scores, InRunFile: true, Parts: parts,
		Statement: "Every document of any list is returned, with the sum of its votes. A list that lacks it gives nothing.",
		Formula:   []string{Formula},
		Examples:  []cases.Case{uneven}, Draw: draw, Check: law.CheckScores,
		Probes: func() []cases.Case { return []cases.Case{cases.Rotations(f.usualLists(), pastWindows)} },
		Large:  func() []cases.Case { return cases.LargeFusions(f.usualLists()) },
	}, law.Law{
		ID: "rrf/one-vote", Parts: parts,
		Statement: "A document that is twice in a list votes once. The ranks after it may close up, and the list may be refused.",
		Examples:  []cases.Case{repeat}, Draw: cases.WithRepeat(f.lists),
		Check: law.Check(checkRepeats).MayBeRefused().OnlyWith(cases.Case.HasRepeats),
	}, law.Law{
		ID: "rrf/list-order", Unpromised: slices.Min(f.fusion.Weights) != slices.Max(f.fusion.Weights), Parts: parts,
		Statement: "The order of equally weighted lists changes no score.",
		Examples:  []cases.Case{uneven}, Draw: draw, Check: checkListOrder,
	}, law.Law{
		ID: "rrf/ranks-alone", Unpromised: !demand.ComparesScores(), Parts: parts,
		Statement: "A score depends on the document's ranks alone, not on its id.",
		Examples:  []cases.Case{uneven}, Draw: draw, Check: checkRenamed,
	})
}

func checkRepeats(s *law.Session, c cases.Case) error {
	hits, err := s.Hits(c)
	if err != nil || s.Compare(c.WithoutRepeats(), hits) == nil {
		return err
	}
	return s.Compare(c, hits)
}

func checkListOrder(s *law.Session, c cases.Case) error {
	other := cases.Case{Rankings: slices.Clone(c.Rankings)}
	slices.Reverse(other.Rankings)
	return s.Same(c, other, "with the lists in reverse order")
}

func checkRenamed(s *law.Session, c cases.Case) error {
	hits, slack, err := s.HitsWithSlack(c)
	if err != nil {
		return err
	}
	// Each document takes the id of the next, and the last a new one.
	ids := c.IDs()
	names := append(slices.Clone(ids[1:]), "other-"+ids[0])
	var other cases.Case
	for _, list := range c.Rankings {
		renamed := make([]string, len(list))
		for i, id := range list {
			renamed[i] = names[slices.Index(ids, id)]
		}
		other.Rankings = append(other.Rankings, renamed)
	}
	again, err := s.Hits(other)
	if err != nil {
		return err
	}
	for i, hit := range again {
		again[i].ID = ids[slices.Index(names, hit.ID)]
	}
	return law.SameScores(hits, again, slack, "when the documents have other ids")
}
