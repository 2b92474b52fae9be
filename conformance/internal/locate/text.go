package locate

import (
	"context"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/bm25"
)

// Text returns the parts of a text ranker that differ from a dialect. Of params it uses the analyzer
// and the field weights. It replaces the ranker's index.
func Text(ctx context.Context, ranker protocol.Searcher, declared dialect.Dialect, params bm25.Params, options Options) ([]Difference, error) {
	s := &searcher{prober: prober{Options: options, ctx: ctx}, ranker: ranker}
	if s.locateBehaviour() {
		f := formula{searcher: s, declared: declared, fitted: declared, params: params}
		f.locate()
	}
	return s.result()
}

// Behaviour is [Text] for a ranker that declares no formula: it looks at pruning, updates and analysis.
func Behaviour(ctx context.Context, ranker protocol.Searcher, options Options) ([]Difference, error) {
	s := &searcher{prober: prober{Options: options, ctx: ctx}, ranker: ranker}
	s.locateBehaviour()
	return s.result()
}

// The probes of a formula need this much of a ranker.
const (
	neededHits  = 64
	neededWords = 400
)

// locateBehaviour holds the ranker to its own answers, and reports whether its formula can be measured.
func (s *searcher) locateBehaviour() bool {
	if s.keepsEarlierIndex() {
		return false
	}
	s.locateAnalysis()
	s.locatePruning()
	s.locateUpdates()
	return (s.mostHits == 0 || s.mostHits >= neededHits) && (s.mostWords == 0 || s.mostWords >= neededWords)
}
