package cases

import (
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/rank"
)

// Change makes a history out of a plain case. It changes the documents from some place on, never
// the first, so that every operation meets each shape of document that indexing does.
type Change func(c Case, from int) Case

// Drawn applies the change to the cases of a generator.
func (change Change) Drawn(g Generator) Generator {
	return func(t *rapid.T, size int) Case {
		c := g(t, size)
		for len(c.IDs()) < 2 {
			c = g(t, size)
		}
		n := len(c.IDs())
		return change(c.Whole(), n-between(t, 1, n-1))
	}
}

// Halves applies the change to the second half of each case.
func (change Change) Halves(list ...Case) (changed []Case) {
	for _, c := range list {
		changed = append(changed, change(c.Whole(), len(c.IDs())/2))
	}
	return changed
}

// AnyText draws documents of every shape.
var AnyText = Either(Text, Either(Titled, Twins))

// LargeToChange has many documents, most with titles, and among the later ones a very long one.
func LargeToChange() Case {
	texts := LargeTexts()
	c, long := texts[len(texts)-1], texts[1].Docs[0].Text
	c.Docs = slices.Clone(c.Docs)
	for i := range c.Docs {
		c.Docs[i].Title = strings.Join(strings.Fields(c.Docs[i/2].Text)[:i%3], " ")
	}
	c.Docs[len(c.Docs)-1].Text = long
	return c
}

// Replace indexes all the documents, and then only the first ones.
func Replace(c Case, from int) Case {
	c.Earlier, c.Docs = slices.Clone(c.Docs), c.Docs[:from:from]
	c.Earlier[from].Text = c.Query
	return c
}

// Add indexes the first documents, and adds the others.
func Add(c Case, from int) Case {
	if c.Form() == VectorForm {
		c.Vectors, c.AddedVectors = c.Vectors[:from:from], c.Vectors[from:]
	} else {
		c.Docs, c.Added = c.Docs[:from:from], c.Docs[from:]
	}
	return c
}

// Delete indexes the later documents between the first ones, and deletes them.
func Delete(c Case, from int) Case {
	c.Deleted = docIDs(len(c.IDs()))[from:]
	if c.Form() == VectorForm {
		c.Vectors = interleaved(c.Vectors[from:], c.Vectors[:from])
	} else {
		c.Docs = interleaved(c.Docs[from:], c.Docs[:from])
	}
	return c
}

func interleaved[T any](a, b []T) (both []T) {
	for i := range max(len(a), len(b)) {
		both = append(append(both, at(a, []int{i})...), at(b, []int{i})...)
	}
	return both
}

// Edit indexes the later documents with other text, deletes them, and adds them as they are.
func Edit(c Case, from int) Case {
	c.Added, c.Docs = c.Docs[from:], outdated(c.Docs, from)
	return Delete(c, from)
}

// Upsert indexes the later documents with other text, and then upserts them as they are. Where
// there are several, the last is new to the index.
func Upsert(c Case, from int) Case {
	c.Upserted, c.Docs = c.Docs[from:], outdated(c.Docs, from)[:max(from+1, len(c.Docs)-1)]
	return c
}

// outdated gives each document from some place on the words of the one before it, and one more.
func outdated(docs []rank.Document, from int) []rank.Document {
	old := slices.Clone(docs)
	for i := from; i < len(old); i++ {
		old[i].Title, old[i].Text = docs[i-1].Title, strings.TrimSpace(docs[i-1].Text+" "+Filler)
	}
	return old
}

// Reload saves the index and loads it again.
func Reload(c Case, _ int) Case {
	c.Reload = true
	return c
}

// Page asks for two hits after so many.
func Page(c Case, from int) Case {
	c.Offset, c.K = from, 2
	return c
}

// Filter asks for the best two of the later documents.
func Filter(c Case, from int) Case {
	c.Filter, c.K = docIDs(len(c.Docs))[from:], 2
	return c
}
