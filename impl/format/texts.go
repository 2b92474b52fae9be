package format

import "github.com/rankspec/rankspec/impl/rank"

// ReadCorpus reads documents in any form. Columns without a role become further fields.
func ReadCorpus(path string, o Options) ([]rank.Document, error) { return readCorpus(Open, path, o) }

// ReadQueries reads queries in any form.
func ReadQueries(path string, o Options) ([]rank.Query, error) { return readQueries(Open, path, o) }

func readCorpus(open opener, name string, o Options) ([]rank.Document, error) {
	return readTexts(open, name, schema{corpusKind, o.Columns}, "document", readDocument, func(d *rank.Document) string { return d.ID })
}

func readQueries(open opener, name string, o Options) ([]rank.Query, error) {
	return readTexts(open, name, schema{queriesKind, o.Columns}, "query", readQuery, func(q *rank.Query) string { return q.ID })
}

// readTexts refuses a file with no items, or with two that have one id.
func readTexts[T any](open opener, name string, s schema, noun string, convert func(*row) (T, error), idOf func(*T) string) ([]T, error) {
	var items []T
	err := readTable(open, name, s, func(rows table) error {
		read, err := collect(rows, convert)
		if err != nil {
			return err
		}
		if len(read) == 0 {
			return refuse("Check the program that wrote it.", "the file holds no %s", noun)
		}
		items = make([]T, len(read))
		lines := make(map[string]int, len(read))
		for i := range read {
			items[i] = read[i].item
			id := idOf(&items[i])
			if first, seen := lines[id]; seen {
				return atLine(read[i].line, refuse("Remove one, or give it an id of its own.", "%s id %s appears twice, on lines %d and %d", noun, quote(id), first, read[i].line))
			}
			lines[id] = read[i].line
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return items, nil
}

func readDocument(r *row) (rank.Document, error) {
	doc := rank.Document{ID: string(r.cell(IDColumn)), Title: string(r.cell(TitleColumn)), Text: string(r.cell(TextColumn))}
	for column, key := range r.keys {
		if r.uses(column) || key == "" || len(r.cells[column]) == 0 {
			continue
		}
		switch value := string(r.cells[column]); key {
		case "family":
			doc.Family = value
		case "parent":
			doc.Parent = value
		default:
			if doc.Fields == nil {
				doc.Fields = map[string]string{}
			}
			doc.Fields[r.names[column]] = value
		}
	}
	return doc, r.checkIDs(IDColumn)
}

func readQuery(r *row) (rank.Query, error) {
	query := rank.Query{ID: string(r.cell(IDColumn)), Text: string(r.cell(TextColumn))}
	for column, key := range r.keys {
		switch key {
		case "intent":
			query.Intent = string(r.cells[column])
		case "split":
			if len(r.cells[column]) > 0 {
				query.Splits = []string{string(r.cells[column])}
			}
		case "exposes":
			query.Exposes = string(r.cells[column])
		}
	}
	return query, r.checkIDs(IDColumn)
}
