package rank

// Document is one searchable item.
type Document struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`
	// Family groups near-duplicates and versions of one document.
	Family string `json:"family,omitempty"`
	// Parent is the id of the document that this chunk was cut from.
	Parent string `json:"parent,omitempty"`
	// Fields holds further named text, such as a summary.
	Fields map[string]string `json:"fields,omitempty"`
}

// Field returns the text of "title", "text" or a further field.
func (d Document) Field(name string) string {
	switch name {
	case "title":
		return d.Title
	case "text":
		return d.Text
	}
	return d.Fields[name]
}

// Collection is a corpus with its queries and their judgments.
type Collection struct {
	Documents []Document
	Queries   []Query
	Qrels     Qrels
	// Description, Grades, Rubric and ModelLabelled come from a fixture.json, where there is one.
	Description string
	// Grades is the stated scale of the judgments.
	Grades Scale
	Rubric Rubric
	// ModelLabelled is set when a language model gave the grades.
	ModelLabelled bool
}
