package workbench

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/rank"
)

// catalog looks up a collection's documents and queries. It never changes once the workbench is open.
type catalog struct {
	// queries is the store's list.
	queries      []rank.Query
	hasFamilies  bool
	corpusDigest string
	documents    map[string]*rank.Document
}

func newCatalog(docs []rank.Document) *catalog {
	c := &catalog{corpusDigest: corpusDigest(docs)}
	c.documents = make(map[string]*rank.Document, len(docs))
	for i := range docs {
		doc := &docs[i]
		c.documents[doc.ID] = doc
		c.hasFamilies = c.hasFamilies || doc.Family != ""
	}
	c.assembleParents(docs)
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

// query returns a bare id for a query that is not listed.
func (c *catalog) query(id string) rank.Query {
	if at := placeOf(c.queries, id); at >= 0 {
		return c.queries[at]
	}
	return rank.Query{ID: id}
}

func placeOf(queries []rank.Query, id string) int {
	return slices.IndexFunc(queries, func(query rank.Query) bool { return query.ID == id })
}

// namedText is a text with a label, such as a document's field.
type namedText struct{ Name, Text string }

// otherFields returns a document's fields beside its title and text.
func otherFields(doc *rank.Document) (fields []namedText) {
	for _, name := range slices.Sorted(maps.Keys(doc.Fields)) {
		fields = append(fields, namedText{name, doc.Fields[name]})
	}
	return fields
}
