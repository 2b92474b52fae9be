// Package text is the contracts of BM25, its dialects, and TF-IDF.
package text

import (
	"context"
	"errors"
	"slices"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
)

// Kinds returns BM25 and TF-IDF. A setting can turn either into the other.
func Kinds() []law.Kind {
	return []law.Kind{
		{Name: string(contract.BM25), Presets: contract.Names()[len(contract.Families()):], Declare: declare},
		{Name: string(contract.TFIDF), Declare: declare},
	}
}

// formula is a dialect with the fields and the analysis that it counts.
type formula struct {
	dialect dialect.Dialect
	*counter
}

func declare(name string, set *settings.Settings, demand law.Demand) (*law.Claim, error) {
	declared, err := contract.Declare(name, set, 0)
	if err != nil {
		return nil, err
	}
	if declared.Text().Weight("text") == 0 {
		return nil, errors.New("the text field must be searched, since the cases have their words there\nHave the adapter index it as the field that the ranker searches")
	}
	f, suite := formula{declared.Dialect, &counter{params: declared.Text()}}, ranker.TextSuite(demand)
	laws, mutants := f.bm25Laws(demand), f.bm25Mutants()
	if declared.Family == contract.TFIDF {
		laws, mutants = tfidfLaws(), f.tfidfMutants()
	}
	return &law.Claim{
		Demand: demand, Title: declared.String(), Params: declared.Params,
		Laws: append(suite.Around(laws...), ranker.RunFileLaws(string(declared.Family))...), Formula: laws[0].ID,
		Mutants: suite.Mutants(mutants...),
		Covers:  func(c cases.Case) bool { return c.Form() == cases.TextForm },
		Oracle:  f, LowerIsBetter: f.dialect.Factor < 0, Reference: f.reference,
		Calibrate: law.CalibrateLists, Identify: f.identify, Coarse: law.CheckListed,
		Locate: func(ctx context.Context, subject protocol.Func, options locate.Options) ([]locate.Difference, error) {
			return locate.Text(ctx, subject, f.dialect, f.params, options)
		},
	}, nil
}

// Reference returns a ranker that computes a dialect on titles and texts alike.
func Reference(d dialect.Dialect) *reference.Ranker {
	return formula{d, &counter{params: bm25.Defaults()}}.reference()
}

func (f formula) reference() *reference.Ranker {
	r := reference.New(f.dialect.Factor < 0)
	r.Text = f.search
	return r
}

func (f formula) search(docs []rank.Document, query string) ([]rank.Hit, error) {
	corpus, err := f.count(docs)
	if err != nil {
		return nil, err
	}
	return f.dialect.Search(corpus, query), nil
}

func (f formula) Expect(c cases.Case, hits []rank.Hit) (agree.List, error) {
	corpus, err := f.count(c.Docs)
	if err != nil {
		return agree.List{}, err
	}
	return f.dialect.List(corpus, rank.Query{Text: c.Query}, hits, c.K), nil
}

func (f formula) Explain(c cases.Case, id string) ([]string, error) {
	corpus, err := f.count(c.Docs)
	if err != nil {
		return nil, err
	}
	if e, known := f.dialect.Explain(corpus, c.Query, id); known {
		return e.Lines(), nil
	}
	return nil, nil
}

func (f formula) identify(s *law.Session) (identify.Result, error) {
	var answers []identify.Answer
	for _, o := range s.Surveyed {
		if o.OnProbe() {
			answers = append(answers, identify.Answer{Query: rank.Query{ID: o.Query, Text: o.Query}, Hits: o.Hits})
		}
	}
	corpus, err := f.count(cases.Probe().Documents)
	if err != nil || answers == nil {
		return s.Fit, err
	}
	return identify.Lexical(corpus, answers, s.Printed), nil
}

// counter counts documents. It remembers the last, since case after case has the same.
type counter struct {
	params bm25.Params
	docs   []rank.Document
	corpus *dialect.Corpus
}

func (c *counter) count(docs []rank.Document) (*dialect.Corpus, error) {
	if c.corpus != nil && cases.SameDocuments(c.docs, docs) {
		return c.corpus, nil
	}
	docs = slices.Clone(docs)
	corpus, err := dialect.NewCorpus(docs, c.params)
	c.docs, c.corpus = docs, corpus
	return corpus, err
}
