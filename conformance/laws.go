package conformance

import (
	"slices"
	"strings"
	"sync"

	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/kind"
	"github.com/rankspec/rankspec/conformance/internal/law"
)

// Law is something that holds for every correct ranker of some contracts, or for every run of one.
type Law struct {
	// ID is stable: known-failures files and CI dashboards refer to it.
	ID        string `json:"id"`
	Statement string `json:"statement"`
	// Formula is the mathematics, a line at a time.
	Formula []string `json:"formula"`
	// Contracts are the kinds that it belongs to. Their settings can exempt a ranker from it.
	Contracts []string `json:"contracts"`
	// Commands are those that test it: certify, check or both.
	Commands []string `json:"commands"`
	// Operation is the further operation that a ranker must offer to be held to it, if any.
	Operation string `json:"operation,omitempty"`
	// Catches lists faults that break it.
	Catches []law.Mutant `json:"catches"`

	law law.Law
}

// Laws lists every law: those of a live ranker, and then those of a run file alone.
func Laws() []Law { return slices.Clone(laws()) }

var laws = sync.OnceValue(func() (all []Law) {
	for _, k := range kind.All() {
		claim := atDefaults(k.Name)
		for _, l := range claim.Laws {
			at := slices.IndexFunc(all, func(known Law) bool { return known.ID == l.ID })
			if at < 0 {
				at, all = len(all), append(all, Law{ID: l.ID, Statement: l.Statement, Formula: l.Formula, Operation: l.Extension, law: l})
			}
			all[at].join(k.Name, l, claim.Mutants)
		}
	}
	// The shared laws come first, then each kind's own, and last those that only a run file meets.
	section := func(l Law) int {
		return slices.Index([]bool{strings.HasPrefix(l.ID, "ranker/"), l.law.Check != nil, !strings.HasPrefix(l.ID, "run/"), true}, true)
	}
	slices.SortStableFunc(all, func(a, b Law) int { return section(a) - section(b) })
	return all
})

func atDefaults(name string) *law.Claim {
	claim, err := kind.Declare(name, nil, law.Demand{})
	if err != nil {
		panic(err) // Every contract has defaults, and a test declares each.
	}
	return claim
}

// join adds what one kind of contract says of the law.
func (l *Law) join(contract string, own law.Law, mutants []law.Mutant) {
	add := func(list *[]string, word string, needed bool) {
		if needed && !slices.Contains(*list, word) {
			*list = append(*list, word)
		}
	}
	add(&l.Contracts, contract, true)
	add(&l.Commands, "certify", own.Check != nil)
	add(&l.Commands, "check", own.InRunFile)
	for _, m := range mutants {
		if slices.Contains(m.Laws, l.ID) && !slices.ContainsFunc(l.Catches, func(known law.Mutant) bool { return known.Name == m.Name }) {
			l.Catches = append(l.Catches, m)
		}
	}
}

// Concerns reports whether the law belongs to a contract of that name, or catches a fault of it.
func (l Law) Concerns(name string) bool {
	return slices.Contains(l.Contracts, name) || slices.ContainsFunc(l.Catches, func(m law.Mutant) bool { return m.Name == name })
}

// Example is a law's first case with the right answer, worked out.
type Example struct {
	// Contract is the one in force, with its main settings.
	Contract string       `json:"contract"`
	Case     Case         `json:"case"`
	Answer   []law.Worked `json:"answer"`
}

// Example works out the law's first case under the defaults of its first contract. It is nil for a
// law that has no case small enough to follow.
func (l Law) Example() (*Example, error) {
	if l.law.Examples == nil || l.law.Examples[0].Form() == cases.CloudForm {
		return nil, nil
	}
	claim := atDefaults(l.Contracts[0])
	answer, err := claim.Solve(l.law.Examples[0])
	return &Example{Contract: claim.Title, Case: l.law.Examples[0], Answer: answer}, err
}
