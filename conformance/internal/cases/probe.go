package cases

import (
	"slices"
	"sync"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/format"
)

// Probe is the fixture that tells formulas apart.
var Probe = sync.OnceValue(func() *fixtures.Fixture {
	fixture, err := fixtures.Load("probe", format.Options{})
	if err != nil {
		panic(err) // It is embedded, and its package tests it.
	}
	return fixture
})

// ProbeQueries asks every nth query of the probe fixture.
func ProbeQueries(nth int) (list []Case) {
	for queries := range slices.Chunk(Probe().Queries, nth) {
		list = append(list, Case{Docs: Probe().Documents, Query: queries[0].Text, K: len(Probe().Documents)})
	}
	return list
}

// OnProbe reports whether the case is one of [ProbeQueries].
func (c Case) OnProbe() bool { return len(c.Docs) > 0 && &c.Docs[0] == &Probe().Documents[0] }
