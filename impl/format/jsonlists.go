package format

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// A ranked list stands under its query's name, or in a record that has the query and perhaps a list of scores.
var (
	listOwnerKind = &kind{
		names:       [roleCount][]nameTest{QueryColumn: {queryIDNames, oneOf("id", "_id"), loggedQueryNames}, tagColumn: systemNames},
		checkHeader: func(s schema, l *layout) error { return s.require(l, QueryColumn) },
	}
	listsKind = &kind{
		names: [roleCount][]nameTest{
			DocColumn: {
				oneOf("docids", "documentids", "passageids", "chunkids", "pids", "ids", "retrievedids", "retrieveddocids", "rankedids"),
				oneOf("docs", "documents", "results", "hits", "ranking", "retrieved", "retrieveddocs"),
			},
			ScoreColumn: {oneOf("scores", "similarities")}, DistanceColumn: {oneOf("distances")},
		},
		checkHeader: checkLists,
	}
	listItemKind = &kind{
		names: [roleCount][]nameTest{
			DocColumn: append(slices.Clone(docNames[:2]), oneOf("_id"), oneOf("id"), docNames[2]), ScoreColumn: scoreNames, DistanceColumn: distanceNames, RankColumn: rankNames,
		},
		checkHeader: checkListItem,
	}
)

func checkListItem(s schema, l *layout) error {
	if err := s.require(l, DocColumn); err != nil {
		return err
	}
	return s.settleOrder(l)
}

func checkLists(s schema, l *layout) error {
	if err := s.require(l, DocColumn); err != nil {
		return err
	}
	isHits := func(name string) bool { return mayBeHits(name) && !mayBeScore(name) }
	if rivals := l.rivals(isHits, DocColumn); len(rivals) > 1 && !s.chose(DocColumn, l.name(DocColumn)) {
		return ambiguousColumns(DocColumn, rivals)
	}
	if len(l.rivals(mayBeScore, ScoreColumn)) == 0 { // Any scores are in the items.
		return nil
	}
	return s.settleOrder(l)
}

// listReader turns a ranked list into rows. An item is an id, a pair of id and score, or an object.
type listReader struct {
	items jsonRecords
	// layouts has the layout of the rows for each that an item or a record has had.
	layouts map[*layout]*layout
	row     row
	text    []byte
}

func newListReader(s schema) *listReader {
	s.kind = listItemKind
	return &listReader{items: jsonRecords{schema: s}, layouts: map[*layout]*layout{}}
}

var (
	bareID  = layoutOf(DocColumn)
	idScore = layoutOf(DocColumn, ScoreColumn)
)

// rankedList is what a list's record says about it. scoring is the layout that scores come from, if any do.
type rankedList struct {
	query, tag []byte
	scores     [][]byte
	scoring    *layout
}

func (r *listReader) read(decoder *jsontext.Decoder, list rankedList, emit func(*row) error) error {
	count := 0
	err := eachItem(decoder, '[', func() error {
		item, err := r.readItem(decoder)
		if err != nil {
			return err
		}
		count++
		r.text = strconv.AppendInt(r.text[:0], int64(count), 10)
		position, score, scoring := r.text, item.cell(ScoreColumn), item.layout
		if item.has(RankColumn) {
			position = item.cell(RankColumn)
		}
		if list.scoring != nil && count <= len(list.scores) {
			score, scoring = list.scores[count-1], list.scoring
		}
		r.row.layout, r.row.cells = r.layoutFor(scoring), append(r.row.cells[:0], list.query, item.cell(DocColumn), position, list.tag, score)
		return emit(&r.row)
	})
	switch {
	case err != nil:
		return err
	case list.scoring != nil && count != len(list.scores):
		return refuse("Give each document one score.", "query %s has %d documents and %d scores", quote(list.query), count, len(list.scores))
	case count == 0:
		r.row.layout, r.row.cells = r.layoutFor(bareID), append(r.row.cells[:0], list.query, nil, nil, list.tag)
		return emit(&r.row)
	}
	return nil
}

func (r *listReader) layoutFor(scoring *layout) *layout {
	l := r.layouts[scoring]
	if l == nil {
		l = layoutOf(QueryColumn, DocColumn, RankColumn, tagColumn, ScoreColumn)
		if l.keyedByText, l.isDistance, l.assumed = true, scoring.isDistance, scoring.assumed; !scoring.has(ScoreColumn) {
			l.columns[ScoreColumn] = 0
		}
		clear(r.layouts) // One is enough, and items of many shapes must not fill it.
		r.layouts[scoring] = l
	}
	return l
}

func (r *listReader) readItem(decoder *jsontext.Decoder) (item row, err error) {
	j := &r.items
	switch decoder.PeekKind() {
	case '{':
		if err = j.readCells(decoder); err == nil {
			err = j.resolve()
		}
		return j.row, err
	case '[':
		item.layout = idScore
		if item.cells, err = readCells(decoder); err == nil && len(item.cells) != 2 {
			err = refuse("Write each hit as an id, as [id, score], or as an object.", "a hit is a list of %d values", len(item.cells))
		}
		return item, err
	}
	j.text = j.text[:0]
	id, err := readCell(decoder, &j.text)
	j.row.cells = append(j.row.cells[:0], id)
	return row{layout: bareID, cells: j.row.cells}, err
}

func readCells(decoder *jsontext.Decoder) (cells [][]byte, err error) {
	var text []byte
	err = eachItem(decoder, '[', func() error {
		cell, err := readCell(decoder, &text)
		cells = append(cells, cell)
		return err
	})
	return cells, err
}

// listRecords reads the records of a run that hold a whole list.
type listRecords struct {
	owner, lists jsonRecords
	reader       *listReader
}

func newListRecords(s schema) *listRecords {
	owner, lists := s, s
	owner.kind, lists.kind = listOwnerKind, listsKind
	return &listRecords{jsonRecords{schema: owner}, jsonRecords{schema: lists}, newListReader(s)}
}

func (l *listRecords) emit(record *jsonRecords, emit func(*row) error) (err error) {
	l.owner.names, l.owner.row.cells, l.lists.names, l.lists.row.cells = record.names, record.row.cells, record.listNames, record.lists
	if err := l.owner.resolve(); err != nil {
		return err
	}
	if err := l.lists.resolve(); err != nil {
		return err
	}
	open := func(role Role) *jsontext.Decoder {
		return jsontext.NewDecoder(bytes.NewBuffer(l.lists.row.cell(role)), jsonOptions)
	}
	list := rankedList{query: l.owner.row.cell(QueryColumn), tag: l.owner.row.cell(tagColumn)}
	if l.lists.row.has(ScoreColumn) {
		list.scoring = l.lists.row.layout
		if list.scores, err = readCells(open(ScoreColumn)); err != nil {
			return err
		}
	}
	return l.reader.read(open(DocColumn), list, emit)
}
