package format

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
)

// isTopics tells TREC's topics, in SGML or XML, from a table whose first id starts with a bracket.
func isTopics(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) && bytes.Contains(bytes.ToLower(head), []byte("<top"))
}

// topicsTable gives a row for each topic. In SGML a field has no end tag, so each ends at the next tag.
func (s schema) topicsTable(in *input) table {
	return onePart(func(emit func(*row) error) error {
		decoder := xml.NewDecoder(in.text)
		decoder.Strict = false
		decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // Bytes that are not UTF-8 fail later.
		var fields map[string]string
		field, start := "", 0
		for {
			token, err := decoder.RawToken()
			line, _ := decoder.InputPos()
			if line += in.line - 1; errors.Is(err, io.EOF) && fields == nil {
				return nil
			} else if errors.Is(err, io.EOF) {
				return atLine(start, errOpenTopic())
			} else if err != nil {
				return atLine(line, refuse("Mend the markup, and save it as UTF-8.", "%w", err))
			}
			switch tag := token.(type) {
			case xml.StartElement:
				if field = strings.ToLower(tag.Name.Local); isTopicTag(field) && fields != nil {
					return atLine(start, errOpenTopic())
				} else if isTopicTag(field) {
					fields, start = attributes(tag), line
				}
			case xml.CharData:
				if fields != nil {
					fields[field] += " " + string(tag)
				}
			case xml.EndElement:
				if field = ""; isTopicTag(strings.ToLower(tag.Name.Local)) && fields != nil {
					err, fields = s.emitTopic(fields, start, emit), nil
				}
			}
			if err != nil {
				return atLine(start, err)
			}
		}
	})
}

func isTopicTag(name string) bool { return name == "top" || name == "topic" }

func errOpenTopic() error {
	return refuse("Add its end tag. If it is the last, the file may be cut off.", "a topic is not closed")
}

func attributes(tag xml.StartElement) map[string]string {
	fields := map[string]string{}
	for _, attribute := range tag.Attr {
		fields[strings.ToLower(attribute.Name.Local)] = attribute.Value
	}
	return fields
}

func (s schema) emitTopic(fields map[string]string, line int, emit func(*row) error) error {
	cells := make([]string, 2)
	for i, role := range []Role{IDColumn, TextColumn} {
		names := s.Columns[role]
		if role == IDColumn {
			names = slices.Concat(names, []string{"num", "number", "id", "identifier"})
		} else if len(names) == 0 {
			names = []string{"query", "title"}
		}
		found := slices.IndexFunc(names, func(name string) bool { return oneLine(fields[strings.ToLower(name)]) != "" })
		if found < 0 {
			return refuse("Name the field with --column "+role.String()+"=NAME, as in text=desc.", "a topic has none of the fields %s", sample(names, 5))
		}
		cells[i] = withoutCaption(oneLine(fields[strings.ToLower(names[found])]))
	}
	return emitCells(emit, idAndText, line, cells...)
}

// withoutCaption drops the words that open a field in SGML. Topic "Number: 051" is 51 in TREC's judgments.
func withoutCaption(text string) string {
	caption, rest, _ := strings.Cut(text, ":")
	switch rest = strings.TrimSpace(rest); caption {
	case "Number":
		for len(rest) > 1 && rest[0] == '0' {
			rest = rest[1:]
		}
		return rest
	case "Topic", "Description", "Narrative":
		return rest
	}
	return text
}
