package format

import (
	"bytes"
	"encoding/csv"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rankspec/rankspec/impl/internal/spreadsheet"
	"github.com/rankspec/rankspec/impl/rank"
)

// style is how one form spells a listing. appendQuery serves one goroutine.
type style struct {
	// between stands between two queries.
	header, between, footer string
	appendQuery             func(text []byte, query string, hits []rank.Hit) []byte
	// unfit says why an id would not read back, if that is so.
	unfit func(id string, role Role) string
}

func (l listing) style(form Form) style {
	switch form {
	case TREC, MSMARCO:
		return style{header: warningComments(l.warnings), appendQuery: l.spacedLines(form), unfit: unfitForSpaces}
	case BEIR:
		return l.tableStyle('\t', []string{"query-id", "corpus-id", "score"}, func(id string) string { return id })
	case Quepid:
		return l.tableStyle(',', []string{"query", "docid", "rating"}, guardForQuepid)
	case CSV:
		return l.tableStyle(',', l.columnNames(), spreadsheet.Guard)
	case TSV:
		return l.tableStyle('\t', l.columnNames(), spreadsheet.Guard)
	case JSON:
		return style{header: "{\n", between: ",\n", footer: "\n}\n", appendQuery: appendNested, unfit: fitsAll}
	case OpenSearch:
		const header = `{"name": "rankspec", "type": "IMPORT_JUDGMENT", "` + workbenchKey + `": [` + "\n"
		return style{header: header, between: ",\n", footer: "\n]}\n", appendQuery: appendRatedQuery, unfit: fitsAll}
	}
	return style{appendQuery: l.appendJSONLines, unfit: fitsAll}
}

func (l listing) columnNames() []string {
	if len(l.warnings) > 0 {
		return []string{"query_id", "doc_id", "rank", "score", warningName}
	} else if l.isRun {
		return []string{"query_id", "doc_id", "rank", "score"}
	}
	return []string{"query_id", "doc_id", "grade"}
}

// appendNumber writes the fewest digits that read back as the same float64.
func appendNumber(text []byte, value float64) []byte { return jsontext.AppendFloat(text, value, 64) }

// numberCache is appendNumber for numbers that recur, as those of a fused run do in every query.
type numberCache [1 << 12]struct {
	bits   uint64
	length uint8
	text   [23]byte
}

func (c *numberCache) append(text []byte, value float64) []byte {
	const goldenRatio = 0x9e3779b97f4a7c15
	bits := math.Float64bits(value)
	entry := &c[bits*goldenRatio>>52]
	if entry.bits == bits && entry.length > 0 {
		return append(text, entry.text[:entry.length]...)
	}
	start := len(text)
	if text = appendNumber(text, value); len(text)-start <= len(entry.text) {
		entry.bits, entry.length = bits, uint8(copy(entry.text[:], text[start:]))
	}
	return text
}

func appendRank(text []byte, index int) []byte { return strconv.AppendInt(text, int64(index+1), 10) }

func fitsAll(string, Role) string { return "" }

func isBlank(r rune) bool { return r <= ' ' }

func unfitForSpaces(id string, role Role) string {
	for i := range len(id) {
		if id[i] <= ' ' {
			return "it holds a space or a control character"
		}
	}
	if role == QueryColumn && (id[0] == '#' || trimBlanks(id) != id || isJSON([]byte(id))) {
		return "at the start of a line, it would read as a comment, a blank or JSON"
	}
	return ""
}

func (l listing) spacedLines(form Form) func([]byte, string, []rank.Hit) []byte {
	scores := new(numberCache)
	return func(text []byte, query string, hits []rank.Hit) []byte {
		for i, hit := range hits {
			text = append(text, query...)
			switch {
			case form == MSMARCO:
				text = appendRank(append(append(append(text, '\t'), hit.ID...), '\t'), i)
			case l.isRun:
				text = appendRank(append(append(append(text, " Q0 "...), hit.ID...), ' '), i)
				text = append(append(scores.append(append(text, ' '), hit.Score), ' '), l.tag...)
			default:
				text = appendNumber(append(append(append(text, " 0 "...), hit.ID...), ' '), hit.Score)
			}
			text = append(text, '\n')
		}
		return text
	}
}

// guardForQuepid keeps a formula from running as Quepid's own export does, with a space. An
// apostrophe would become part of the query there.
func guardForQuepid(cell string) string {
	if spreadsheet.IsFormula(cell) || strings.HasPrefix(cell, "#") {
		return " " + cell
	}
	return cell
}

func (l listing) tableStyle(separator byte, names []string, protect func(string) string) style {
	appendQuery := func(text []byte, query string, hits []rank.Hit) []byte {
		buffer := bytes.NewBuffer(text)
		table := csv.NewWriter(buffer)
		table.Comma = rune(separator)
		record := make([]string, len(names))
		record[0] = protect(query)
		for i := range max(1, len(hits)) { // A query alone records an empty list.
			if i < len(hits) {
				record[1], record[2] = protect(hits[i].ID), strconv.Itoa(i+1)
				record[min(3, len(names)-1)] = string(appendNumber(make([]byte, 0, 32), hits[i].Score))
			}
			if len(l.warnings) > 0 {
				record[4] = protect(l.warningAt(query, i))
			}
			_ = table.Write(record) // A buffer takes anything.
		}
		table.Flush()
		return buffer.Bytes()
	}
	unfit := func(id string, role Role) string {
		if role == QueryColumn && isComment([]byte(id)) && protect(id) == id {
			return "it would read as a comment"
		}
		return unfitForTable(id, protect)
	}
	return style{header: strings.Join(names, string(separator)) + "\n", appendQuery: appendQuery, unfit: unfit}
}

func unfitForTable(id string, protect func(string) string) string {
	switch {
	case strings.ContainsFunc(id, func(r rune) bool { return r < ' ' }):
		return "it holds a control character"
	case trimBlanks(id) != id:
		return "it starts or ends with a blank"
	case spreadsheet.Unguard(id) != id && protect(id) == id:
		return "its apostrophe would read as a spreadsheet's mark for text"
	}
	return ""
}

func appendString(text []byte, s string) []byte {
	text, _ = jsontext.AppendQuote(text, s) // It fails only on invalid UTF-8, which has been refused.
	return text
}

func appendNested(text []byte, query string, hits []rank.Hit) []byte {
	text = append(appendString(append(text, "  "...), query), ": {"...)
	for i, hit := range hits {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = appendNumber(append(appendString(text, hit.ID), ": "...), hit.Score)
	}
	return append(text, '}')
}

// appendRatedQuery writes ratings as strings, as OpenSearch's documentation has them.
func appendRatedQuery(text []byte, query string, hits []rank.Hit) []byte {
	text = append(appendString(append(text, `  {"query": `...), query), `, "ratings": [`...)
	for i, hit := range hits {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendString(append(text, "\n"+`    {"docId": `...), hit.ID)
		text = append(appendNumber(append(text, `, "rating": "`...), hit.Score), `"}`...)
	}
	return append(text, "]}"...)
}

func (l listing) appendJSONLines(text []byte, query string, hits []rank.Hit) []byte {
	if len(hits) == 0 {
		text = append(appendString(append(text, `{"query_id":`...), query), `,"doc_id":null,"rank":null,"score":null`...)
		return l.endJSONLine(text, query, 0)
	}
	for i, hit := range hits {
		text = appendString(append(text, `{"query_id":`...), query)
		text = appendString(append(text, `,"doc_id":`...), hit.ID)
		if l.isRun {
			text = append(appendRank(append(text, `,"rank":`...), i), `,"score":`...)
		} else {
			text = append(text, `,"grade":`...)
		}
		text = l.endJSONLine(appendNumber(text, hit.Score), query, i)
	}
	return text
}

func (l listing) endJSONLine(text []byte, query string, i int) []byte {
	if cell := l.warningAt(query, i); cell != "" {
		text = appendString(append(text, `,"`+warningName+`":`...), cell)
	}
	return append(text, "}\n"...)
}
