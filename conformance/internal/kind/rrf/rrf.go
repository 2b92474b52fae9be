// Package rrf is the contract of reciprocal rank fusion.
package rrf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
)

// Kind returns the contract.
func Kind() law.Kind { return law.Kind{Name: string(contract.RRF), Declare: declare} }

// Formula is the mathematics.
const Formula = "score = Σ over the lists that hold the document  weight / (k + rank), with ranks from 1"

// formula fuses a fixed number of lists, or any number where that is 0.
type formula struct {
	fusion agree.Fusion
	lists  int
}

func declare(name string, set *settings.Settings, demand law.Demand) (*law.Claim, error) {
	lists := len(set.List("weights"))
	if lists == 0 && len(set.Names("weight.")) > 0 {
		return nil, errors.New("weight.N does not say how many lists are fused\nGive every weight, as in weights=2,1")
	}
	declared, err := contract.Declare(name, set, max(lists, 1))
	if err != nil {
		return nil, err
	}
	if lists == 0 {
		declared.Params = slices.DeleteFunc(declared.Params, func(pair string) bool { return strings.HasPrefix(pair, "weights=") })
	}
	f := formula{declared.Fusion, lists}
	suite := ranker.Suite{Demand: demand, Lists: true, Examples: []cases.Case{cases.Rotations(f.usualLists(), 2)}, Draw: cases.Rankings(lists)}
	return &law.Claim{
		Demand: demand, Title: declared.String(), Params: declared.Params,
		Laws: append(suite.Around(f.laws(demand)...), ranker.RunFileLaws(name)...), Formula: scores,
		Mutants: suite.Mutants(f.mutants()...),
		Covers: func(c cases.Case) bool {
			return c.Form() == cases.FusionForm && (lists == 0 || lists == len(c.Rankings))
		},
		Oracle: f, Reference: f.reference,
		Calibrate: law.CalibrateLists, Identify: f.identify, Coarse: law.CheckListed,
		Locate: func(ctx context.Context, subject protocol.Func, options locate.Options) ([]locate.Difference, error) {
			options.AnyLists = lists == 0
			return locate.Fusion(ctx, subject, f.of(f.usualLists()), options)
		},
	}, nil
}

func (f formula) usualLists() int { return cmp.Or(f.lists, 2) }

// of returns the fusion of so many lists.
func (f formula) of(lists int) agree.Fusion {
	all := f.fusion
	if f.lists == 0 {
		all.Weights, all.Depths = slices.Repeat(all.Weights, lists), slices.Repeat(all.Depths, lists)
	}
	return all
}

// ranked gives lists of ids falling scores.
func ranked(rankings [][]string) [][]rank.Hit {
	lists := make([][]rank.Hit, len(rankings))
	for i, ids := range rankings {
		lists[i] = rank.InOrder(ids...)
	}
	return lists
}

// Fuse cuts each list at its depth, and fuses them.
func Fuse(f agree.Fusion, lists [][]rank.Hit) []rank.Hit {
	cut := make([][]rank.Hit, len(lists))
	for i, list := range lists {
		cut[i] = rank.Top(list, f.Depths[i])
	}
	return f.Fuse(cut)
}

func (f formula) fuse(rankings [][]string) []rank.Hit {
	return Fuse(f.of(len(rankings)), ranked(rankings))
}

func (f formula) reference() *reference.Ranker {
	r := reference.New(false)
	r.Fuse = f.fuse
	return r
}

func (f formula) Expect(c cases.Case, hits []rank.Hit) (agree.List, error) {
	return f.of(len(c.Rankings)).List("", hits, agree.BallotsOf(ranked(c.Rankings))), nil
}

func (f formula) Explain(c cases.Case, id string) ([]string, error) {
	return ExplainVotes(f.of(len(c.Rankings)), ranked(c.Rankings), id, func(i int) string { return fmt.Sprint("list ", i+1) }), nil
}

// ExplainVotes gives the vote of each list for a document.
func ExplainVotes(f agree.Fusion, lists [][]rank.Hit, id string, name func(list int) string) (lines []string) {
	for i, list := range lists {
		if place := slices.Index(rank.IDs(rank.Top(list, f.Depths[i])), id) + 1; place > 0 {
			lines = append(lines, fmt.Sprintf("%s: %v/(%v + rank %d) = %s", name(i), f.Weights[i], f.K, place, agree.Number(f.Vote(i, place))))
		} else {
			lines = append(lines, name(i)+": no vote")
		}
	}
	return lines
}

func (f formula) identify(s *law.Session) (identify.Result, error) {
	var fused []identify.Fused
	for _, o := range s.Surveyed {
		if len(o.Rankings) != f.usualLists() {
			continue
		}
		answer, ballots := identify.Fused{Hits: o.Hits}, agree.BallotsOf(ranked(o.Rankings))
		for _, hit := range o.Hits {
			answer.Places = append(answer.Places, ballots.Places[hit.ID])
		}
		fused = append(fused, answer)
	}
	if fused == nil {
		return s.Fit, nil
	}
	return identify.Fusion(fused, s.Printed), nil
}
