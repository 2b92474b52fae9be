package format

import "github.com/rankspec/rankspec/impl/rank"

// ReadCorpus reads documents in any form. Columns without a role become further fields.
func ReadCorpus(path string, o Options) ([]rank.Document, error) { return readCorpus(Open, path, o) }

// readCorpus refuses a file with no documents, or with two that have one id.
func readCorpus(open opener, name string, o Options) ([]rank.Document, error) {
	var docs []rank.Document
	err := readTable(open, name, newSchema(corpusKind, o), func(rows table) error {
		read, err := collect(rows, readDocument)
		if err != nil {
			return err
		}
		if len(read) == 0 {
			return errNoItems("document")
		}
		docs = make([]rank.Document, len(read))
		lines := make(map[string]int, len(read))
		for i, doc := range read {
			if first, seen := lines[doc.item.ID]; seen {
				return errRepeatedID("document", doc.item.ID, first, doc.line)
			}
			docs[i], lines[doc.item.ID] = doc.item, doc.line
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return docs, nil
}

func errNoItems(noun string) error {
	return refuse("Check the program that wrote it.", "the file holds no %s", noun)
}

func errRepeatedID(noun, id string, first, line int) error {
	return atLine(line, refuse("Remove one, or give it an id of its own.", "%s id %s appears twice, on lines %d and %d", noun, quote(id), first, line))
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
