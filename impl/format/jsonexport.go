package format

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// workbenchKey holds the judgments in a file for OpenSearch's Search Relevance Workbench.
const workbenchKey = "judgmentRatings"

// toolExport has the members of every other tool's JSON that is read: Quepid's books, cases, ratings
// and snapshots, Rated Ranking Evaluator's ratings, and the Workbench's judgments or reply.
type toolExport struct {
	ratedNode
	judgmentList
	QueryPlaceholder string `json:"query_placeholder"`
	Hits             struct {
		Hits []struct {
			Source judgmentList `json:"_source"`
		} `json:"hits"`
	} `json:"hits"`
	Pairs []struct {
		Query      jsonCell `json:"query_text"`
		Doc        jsonCell `json:"doc_id"`
		Judgements []struct {
			Rating     jsonCell `json:"rating"`
			Unrateable bool     `json:"unrateable"`
			JudgeLater bool     `json:"judge_later"`
		} `json:"judgements"`
	} `json:"query_doc_pairs"`
	// Docs has a snapshot's hits, by query id.
	Docs map[string][]struct {
		ID        jsonCell `json:"id"`
		RatedOnly bool     `json:"rated_only"`
	} `json:"docs"`
}

type judgmentList struct {
	Type    string      `json:"type"`
	Status  string      `json:"status"`
	Queries []ratedNode `json:"judgmentRatings"`
}

// ratedNode is a query or, for Rated Ranking Evaluator, a group whose queries share its documents.
type ratedNode struct {
	ID           jsonCell            `json:"query_id"`
	Query        jsonCell            `json:"query"`
	QueryText    jsonCell            `json:"query_text"`
	Placeholders map[string]jsonCell `json:"placeholders"`
	Ratings      *ratings            `json:"ratings"`
	Relevant     *ratings            `json:"relevant_documents"`
	Topics       []ratedNode         `json:"topics"`
	Groups       []ratedNode         `json:"query_groups"`
	Members      []ratedNode         `json:"queries"`
}

// jsonCell is a value as a table would have it. Its line is 0 if it was absent.
type jsonCell struct {
	text string
	line int
}

type ratings []struct{ doc, grade jsonCell }

// readToolExport reads the whole value first, as its parts refer to one another in any order.
func (d *jsonDocument) readToolExport() error {
	var file toolExport
	err := json.UnmarshalDecode(d.decoder, &file, json.WithUnmarshalers(json.JoinUnmarshalers(json.UnmarshalFromFunc(d.decodeCell), json.UnmarshalFromFunc(d.decodeRatings))))
	if misfit, ok := errors.AsType[*json.SemanticError](err); ok && misfit.Err == nil {
		return refuse("Export it again, or write a table with named columns.", "this looks like an export of Quepid, Rated Ranking Evaluator or OpenSearch, but %s has another shape", misfit.JSONPointer)
	}
	switch {
	case err != nil:
		return err
	case d.records.schema.kind == qrelsKind:
		return file.emitJudgments(d.emit)
	case file.Docs == nil:
		return refuse(swapRemedy, "this file holds judgments from Quepid, Rated Ranking Evaluator or OpenSearch")
	}
	return file.emitSnapshot(d.emit)
}

func (d *jsonDocument) decodeCell(decoder *jsontext.Decoder, cell *jsonCell) error {
	text, err := readCell(decoder, new([]byte))
	*cell = jsonCell{string(text), d.lines.lineAt(decoder.InputOffset())}
	return err
}

// decodeRatings reads [{doc, rating}], {doc: rating}, {doc: {gain}} and {gain: [doc]}.
func (d *jsonDocument) decodeRatings(decoder *jsontext.Decoder, list *ratings) error {
	readRating := func(doc, grade jsonCell) (err error) {
		var rated struct {
			DocID  jsonCell `json:"docId,case:ignore"`
			Gain   jsonCell `json:"gain"`
			Rating jsonCell `json:"rating"`
		}
		switch {
		case decoder.PeekKind() == '{':
			err = json.UnmarshalDecode(decoder, &rated)
			doc, grade = cmp.Or(doc, rated.DocID), cmp.Or(rated.Gain, rated.Rating)
		case doc.line == 0:
			err = d.decodeCell(decoder, &doc)
		default:
			err = d.decodeCell(decoder, &grade)
		}
		if err == nil && grade.line == 0 {
			return refuse(`Give each document a "rating" or a "gain".`, `document %s has no "rating"`, quote(doc.text))
		}
		*list = append(*list, ratings{{doc, grade}}...)
		return err
	}
	if decoder.PeekKind() == '[' {
		return eachItem(decoder, '[', func() error { return readRating(jsonCell{}, jsonCell{}) })
	}
	return eachItem(decoder, '{', func() error {
		var name jsonCell
		if err := d.decodeCell(decoder, &name); err != nil {
			return err
		}
		if decoder.PeekKind() == '[' {
			return eachItem(decoder, '[', func() error { return readRating(jsonCell{}, name) })
		}
		return readRating(name, jsonCell{})
	})
}

func emitCells(emit func(*row) error, l *layout, line int, cells ...string) error {
	r := row{layout: l, line: line}
	for _, cell := range cells {
		r.cells = append(r.cells, []byte(cell))
	}
	return atLine(line, emit(&r))
}

func (f *toolExport) emitJudgments(emit func(*row) error) error {
	l := layoutOf(QueryColumn, DocColumn, GradeColumn, ModelColumn)
	// Of these tools only Quepid records each judge's grade, in books and cases.
	l.keyedByText, l.severalJudges = true, f.Pairs != nil || slices.ContainsFunc(f.Members, func(q ratedNode) bool { return q.QueryText.line > 0 })
	for _, pair := range f.Pairs {
		for _, j := range pair.Judgements {
			if j.Unrateable || j.JudgeLater {
				continue
			}
			if err := emitCells(emit, l, j.Rating.line, pair.Query.text, pair.Doc.text, j.Rating.text, ""); err != nil {
				return err
			}
		}
	}
	lists := []judgmentList{f.judgmentList, {Queries: slices.Concat(f.Topics, f.Groups, f.Members)}}
	for _, hit := range f.Hits.Hits {
		if lists = append(lists, hit.Source); hit.Source.Queries == nil {
			return refuse("Fetch the judgment list itself, with its _source.", "a hit of this OpenSearch reply has no %q", workbenchKey)
		}
	}
	for _, list := range lists {
		if list.Status != "" && list.Status != "COMPLETED" {
			return refuse("Fetch it again once it is COMPLETED.", "the judgment list's status is %s", quote(list.Status))
		}
		model := ""
		if list.Type == "LLM_JUDGMENT" {
			model = list.Type
		}
		err := eachRating(list.Queries, f.Relevant, cmp.Or(f.QueryPlaceholder, "$query"), func(query string, doc, grade jsonCell) error {
			return emitCells(emit, l, max(doc.line, grade.line), query, doc.text, grade.text, model)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func eachRating(nodes []ratedNode, inherited *ratings, placeholder string, do func(query string, doc, grade jsonCell) error) error {
	for _, node := range nodes {
		rated, query := cmp.Or(node.Ratings, node.Relevant, inherited), cmp.Or(node.Query, node.QueryText, node.Placeholders[placeholder])
		if node.Topics != nil || node.Groups != nil || node.Members != nil {
			if err := eachRating(slices.Concat(node.Topics, node.Groups, node.Members), rated, placeholder, do); err != nil {
				return err
			}
			continue
		}
		if query.line == 0 {
			return refuse(`Give it "query", or name its placeholder in "query_placeholder".`, "a query has neither text nor the placeholder %s", quote(placeholder))
		} else if rated == nil {
			return atLine(query.line, refuse(`Each entry needs "query" and "ratings".`, `query %s has no "ratings"`, quote(query.text)))
		}
		for _, r := range *rated {
			if err := do(query.text, r.doc, r.grade); err != nil {
				return err
			}
		}
	}
	return nil
}

// emitSnapshot leaves out the rated documents that Quepid lists apart, and queries deleted since.
func (f *toolExport) emitSnapshot(emit func(*row) error) error {
	l := layoutOf(QueryColumn, DocColumn, RankColumn)
	l.keyedByText = true
	if f.Members == nil {
		return refuse("Export the snapshot with its queries.", "there are documents for %s, but no queries", sample(slices.Sorted(maps.Keys(f.Docs)), 3))
	}
	for _, query := range f.Members {
		docs, recorded := f.Docs[query.ID.text]
		position := 0
		for _, doc := range docs {
			if doc.RatedOnly {
				continue
			}
			position++
			if err := emitCells(emit, l, doc.ID.line, query.QueryText.text, doc.ID.text, strconv.Itoa(position)); err != nil {
				return err
			}
		}
		if recorded && position == 0 {
			if err := emitCells(emit, l, query.ID.line, query.QueryText.text, "", ""); err != nil {
				return err
			}
		}
	}
	return nil
}
