package workbench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/rank"
)

// catalog looks up a collection's documents and queries. It never changes.
type catalog struct {
	queries      []rank.Query
	splits       []string
	hasFamilies  bool
	corpusDigest string
	documents    map[string]*rank.Document
}

func newCatalog(collection rank.Collection) *catalog {
	c := &catalog{queries: collection.Queries, corpusDigest: corpusDigest(collection.Documents)}
	c.documents = make(map[string]*rank.Document, len(collection.Documents))
	for i := range collection.Documents {
		doc := &collection.Documents[i]
		c.documents[doc.ID] = doc
		c.hasFamilies = c.hasFamilies || doc.Family != ""
	}
	c.assembleParents(collection.Documents)
	c.splits = slices.Sorted(slices.Values(rank.Splits(collection.Queries)))
	return c
}

// assembleParents lets an assessor read a parent that the corpus holds only as chunks.
func (c *catalog) assembleParents(docs []rank.Document) {
	texts := map[string][]string{}
	for _, chunk := range docs {
		if chunk.Parent == "" || c.documents[chunk.Parent] != nil && texts[chunk.Parent] == nil {
			continue
		}
		if texts[chunk.Parent] == nil {
			c.documents[chunk.Parent] = &rank.Document{ID: chunk.Parent, Title: chunk.Title, Family: chunk.Family}
		}
		texts[chunk.Parent] = append(texts[chunk.Parent], chunk.Text)
	}
	for parent, parts := range texts {
		c.documents[parent].Text = strings.Join(parts, "\n\n")
	}
}

// document returns an empty one for an id that the corpus lacks.
func (c *catalog) document(id string) *rank.Document {
	return cmp.Or(c.documents[id], &rank.Document{})
}

func (c *catalog) familyOf(id string) string { return c.document(id).Family }

// caption names a document in a line.
func (c *catalog) caption(id string) string {
	return excerpt(cmp.Or(c.document(id).Title, c.document(id).Text, id))
}

// split returns the queries of a split, or all of them for "".
func (c *catalog) split(name string) []rank.Query {
	return rank.InSplit(c.queries, name)
}

func placeOf(queries []rank.Query, id string) int {
	return slices.IndexFunc(queries, func(query rank.Query) bool { return query.ID == id })
}

func splitTitle(split string) string {
	return cmp.Or(map[string]string{"dev": "Development", "test": "Held out", "train": "Training", "": "All queries"}[split], split)
}
