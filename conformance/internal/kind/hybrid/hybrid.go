// Package hybrid is the contract of a BM25 list and a dense list, fused by their ranks.
package hybrid

import (
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/kind/rrf"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
)

// Kind returns the contract.
func Kind() law.Kind { return law.Kind{Name: string(contract.Hybrid), Declare: declare} }

const (
	scores = "hybrid/scores"
	twins  = "hybrid/equal-documents"
)

type formula struct {
	config retrieve.Config
	fusion agree.Fusion
	last   *indexed
}

// indexed is the ranker of the last documents, since case after case has the same.
type indexed struct {
	docs   []rank.Document
	ranker *retrieve.Ranker
}

func declare(name string, set *settings.Settings, demand law.Demand) (*law.Claim, error) {
	declared, err := contract.Declare(name, set, 0)
	if err != nil {
		return nil, err
	}
	f, suite := formula{declared.Ranker, declared.Fusion, &indexed{}}, ranker.TextSuite(demand)
	f.config.Lists = slices.Clone(f.config.Lists)
	for i := range f.config.Lists {
		f.config.Lists[i].Depth = 0
	}
	return &law.Claim{
		Demand: demand, Title: declared.String(), Params: declared.Params,
		Laws: append(suite.Around(laws()...), ranker.RunFileLaws(name)...), Formula: scores,
		Mutants: suite.Mutants(f.mutants()...),
		Covers:  func(c cases.Case) bool { return c.Form() == cases.TextForm },
		Oracle:  f, TiesMoveScores: true, Reference: f.reference,
		Calibrate: law.CalibrateLists, Coarse: law.CheckListed,
	}, nil
}

func laws() []law.Law {
	return law.Following(law.Law{
		ID: scores, InRunFile: true,
		Statement: "Every score is the fusion of the BM25 list and the dense list, with any order inside their ties.",
		Formula:   []string{rrf.Formula},
		Examples:  []cases.Case{cases.Texts("ab", "aaaab", "ac", "bbdddd", "cd")}, Draw: cases.Either(cases.Text, cases.Titled),
		Probes: func() []cases.Case { return cases.ProbeQueries(8) }, Large: cases.LargeTexts, Check: law.CheckScores,
	}, law.Law{
		ID:        twins,
		Statement: "Documents with the same text stay separate documents.",
		Examples:  []cases.Case{cases.Texts("a", "ab", "ab", "cd")}, Draw: cases.Twins,
		Check: law.CheckScores.OnlyWith(func(c cases.Case) bool { return len(c.Twins()) > 0 }),
	})
}

// lists returns the whole of each list that is fused.
func (f formula) lists(docs []rank.Document, query string) ([][]rank.Hit, error) {
	if f.last.ranker == nil || !cases.SameDocuments(f.last.docs, docs) {
		docs = slices.Clone(docs)
		built, err := retrieve.New(docs, f.config)
		if err != nil {
			return nil, err
		}
		*f.last = indexed{docs, built}
	}
	return f.last.ranker.Lists([]rank.Query{{Text: query}})[0], nil
}

func (f formula) search(docs []rank.Document, query string) ([]rank.Hit, error) {
	lists, err := f.lists(docs, query)
	if err != nil {
		return nil, err
	}
	return rrf.Fuse(f.fusion, lists), nil
}

func (f formula) reference() *reference.Ranker {
	r := reference.New(false)
	r.Text = f.search
	return r
}

func (f formula) Expect(c cases.Case, hits []rank.Hit) (agree.List, error) {
	lists, err := f.lists(c.Docs, c.Query)
	expected := make([][]agree.Score, len(lists))
	for i, list := range lists {
		expected[i] = agree.Scores(list, embed.Dimensions, 1)
	}
	return f.fusion.List("", hits, agree.NewBallots(expected)), err
}

func (f formula) Explain(c cases.Case, id string) ([]string, error) {
	lists, err := f.lists(c.Docs, c.Query)
	return rrf.ExplainVotes(f.fusion, lists, id, func(i int) string { return f.config.Lists[i].Name }), err
}

func (f formula) mutants() []law.Mutant {
	withK := func(k float64) func(*reference.Ranker) {
		changed := f
		changed.fusion.K = k
		return func(r *reference.Ranker) { r.Text = changed.search }
	}
	return append(rrf.ConstantMutants(scores, f.fusion.K, withK), law.Mutant{
		Name: "keyed-by-text", Laws: []string{twins}, Mutate: keyByText, Shows: curedByDistinctTexts,
		Cause:  "Documents are told apart by their text, so two with the same text merge into one.",
		Remedy: "Key the fusion by document id.",
	}, law.SizeLimitIn(scores, ranker.KeepFirstWords))
}

func keyByText(r *reference.Ranker) {
	r.AfterText(func(hits []rank.Hit, docs []rank.Document) []rank.Hit {
		texts, seen := map[string]string{}, map[string]bool{}
		for _, d := range docs {
			texts[d.ID] = d.Title + "\n" + d.Text
		}
		return slices.DeleteFunc(hits, func(hit rank.Hit) bool {
			again := seen[texts[hit.ID]]
			seen[texts[hit.ID]] = true
			return again
		})
	})
}

func curedByDistinctTexts(s *law.Session, f *law.Finding) (bool, error) {
	spaced := f.Counterexample.Fresh()
	for i := range spaced.Docs {
		spaced.Docs[i].Text += strings.Repeat(" ", i)
	}
	return s.CuredBy(law.CheckScores, f, spaced)
}
