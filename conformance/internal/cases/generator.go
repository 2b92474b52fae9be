package cases

import (
	"iter"
	"math/rand/v2"
	"strconv"

	"pgregory.net/rapid"
)

// Small is the number of documents that a counterexample is kept within, where it can be.
const Small = 4

const large = 12

// Generator draws a case of at most size documents, which is [Small] or more.
type Generator func(t *rapid.T, size int) Case

// Draw returns n cases, the first half of them small. A seed always gives the same cases.
func (g Generator) Draw(seed uint64, n int) iter.Seq[Case] {
	return g.draw(seed, n, (n+1)/2)
}

// DrawSmall returns n cases of at most [Small] documents.
func (g Generator) DrawSmall(seed uint64, n int) iter.Seq[Case] { return g.draw(seed, n, n) }

func (g Generator) draw(seed uint64, n, small int) iter.Seq[Case] {
	return func(yield func(Case) bool) {
		seeds, size := rand.New(rand.NewPCG(seed, 0)), Small //nolint:gosec // Cases must be repeatable.
		generator := rapid.Custom(func(t *rapid.T) Case { return g(t, size) })
		for i := range n {
			if i == small {
				size = large
			}
			if !yield(generator.Example(int(seeds.Int32()))) {
				return
			}
		}
	}
}

// Either draws from one generator or the other.
func Either(a, b Generator) Generator {
	return func(t *rapid.T, size int) Case {
		if oneIn(t, 2) {
			return a(t, size)
		}
		return b(t, size)
	}
}

// Map passes each case that the generator draws through change.
func (g Generator) Map(change func(Case) Case) Generator {
	return func(t *rapid.T, size int) Case { return change(g(t, size)) }
}

// between draws a number, with rapid's liking for the ends of the range.
func between(t *rapid.T, low, high int) int { return rapid.IntRange(low, high).Draw(t, "") }

func oneIn(t *rapid.T, n int) bool { return between(t, 1, n) == n }

func pick[T any](t *rapid.T, from ...T) T { return from[between(t, 0, len(from)-1)] }

func shuffled[T any](t *rapid.T, items []T) []T { return rapid.Permutation(items).Draw(t, "") }

func docID(i int) string { return "d" + strconv.Itoa(i+1) }

func docIDs(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = docID(i)
	}
	return ids
}
