// Package vector is the dense contract: search by cosine, inner product or Euclidean distance.
package vector

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
)

// Kind returns the dense contract.
func Kind() law.Kind { return law.Kind{Name: string(contract.Dense), Declare: declare} }

// The values of the embedder setting. A ranker is tested on text, on vectors, or on whichever it offers.
const (
	hashed   = "hash"
	supplied = "supplied"
	offered  = "as-offered"
)

// formula is a metric, with the fields that the hash embedder reads.
type formula struct {
	metric
	fields []string
}

func declare(name string, set *settings.Settings, demand law.Demand) (*law.Claim, error) {
	embedder := set.Choice("embedder", offered, offered, hashed, supplied)
	metricName := set.Choice("metric", cosine, cosine, innerProduct, l2, l2Squared)
	cloud := cases.Cloud{
		Seed:       uint64(set.Int("recall.seed", 1, 0, math.MaxInt32)),
		Documents:  set.Int("recall.documents", 2000, 1, cases.MaxCloudDocuments),
		Dimensions: set.Int("recall.dimensions", 16, 2, 4096),
	}
	declared, err := contract.Declare(name, set, 0)
	if err := cmp.Or(err, cloud.Check()); err != nil {
		return nil, err
	}
	if !set.Has("embedder") {
		declared.Params = append(declared.Params, "embedder="+embedder)
	}
	f := formula{metrics[metricName], declared.Ranker.Lists[0].Fields}
	suite := ranker.TextSuite(demand)
	suite.Vectors, suite.TextOptional, suite.NoText = true, embedder == offered, embedder == supplied
	suite.Examples = append(suite.Examples, cases.Near([]float64{1, 0}, []float64{3, 4}, []float64{3, -4}, []float64{-1, 0}))
	suite.Draw = cases.Either(cases.Vectors, cases.Fractional)
	if !suite.NoText {
		suite.Draw = cases.Either(suite.Draw, cases.Text)
	}
	return &law.Claim{
		Demand: demand, Title: declared.String(), Params: declared.Params,
		Laws: append(suite.Around(f.laws(suite, cloud)...), ranker.RunFileLaws(name)...), Formula: scores,
		Mutants: suite.Mutants(f.mutants()...),
		Covers: func(c cases.Case) bool {
			return c.Form() == cases.VectorForm || c.Form() == cases.CloudForm || c.Form() == cases.TextForm && !suite.NoText
		},
		Oracle: f, LowerIsBetter: f.distance, MayApproximate: true, Reference: f.reference,
		Calibrate: law.CalibrateLists, Coarse: law.CheckListed,
	}, nil
}

func (f formula) reference() *reference.Ranker {
	r := reference.New(f.distance)
	r.Similarity = func(query, doc []float64) float64 { return f.score(query, doc).Value }
	r.Text = func(docs []rank.Document, query string) ([]rank.Hit, error) {
		return r.Near(f.vectorsOf(cases.Case{Docs: docs, Query: query})), nil
	}
	return r
}

func (f formula) vectorsOf(c cases.Case) (docs []protocol.Vector, query []float64) {
	if c.Form() == cases.VectorForm {
		return c.Vectors, c.Vector
	}
	for _, d := range c.Docs {
		docs = append(docs, protocol.Vector{ID: d.ID, Values: embed.Hash(retrieve.Text(d, f.fields))})
	}
	return docs, embed.Hash(c.Query)
}

func (f formula) Expect(c cases.Case, hits []rank.Hit) (agree.List, error) {
	vectors, query := f.vectorsOf(c)
	expected := make([]agree.Score, len(vectors))
	for i, v := range vectors {
		expected[i] = f.score(query, v.Values)
		expected[i].ID = v.ID
	}
	if f.distance {
		return agree.NewAscendingList("", hits, expected), nil
	}
	return agree.NewList("", hits, expected), nil
}

func (f formula) Explain(c cases.Case, id string) ([]string, error) {
	vectors, query := f.vectorsOf(c)
	for _, v := range vectors {
		if v.ID == id {
			return []string{fmt.Sprintf("dot product %s, lengths %s and %s: %s %s", agree.Number(floats.Dot(query, v.Values)),
				agree.Number(floats.Norm(query, 2)), agree.Number(floats.Norm(v.Values, 2)), f.noun, agree.Number(f.score(query, v.Values).Value))}, nil
		}
	}
	return nil, nil
}
