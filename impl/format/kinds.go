package format

import (
	"bytes"
	"slices"
	"strings"
)

// kind is what a file is expected to hold: a run, judgments, or texts.
type kind struct {
	// names has, for each role, tests of a column's key from the best names to the worst.
	names [roleCount][]func(key string) bool
	// checkHeader refuses a header that lacks what the kind needs.
	checkHeader func(schema, *layout) error
	// headerless gives the layout of a line without a header. Texts have none: see [splitText].
	headerless func(cells [][]byte) (*layout, error)
	// value is the role of the numbers in {query: {doc: number}}.
	value Role
}

func (k *kind) holdsTexts() bool { return k.headerless == nil }

func oneOf(keys ...string) func(string) bool {
	return func(key string) bool { return slices.Contains(keys, key) }
}

var (
	queryIDNames = oneOf("queryid", "qid", "topicid", "topic", "questionid")
	queryNames   = []func(string) bool{queryIDNames, oneOf("query", "querytext")}
	// PyTerrier's tables have the id in docno, and the index's own number in docid.
	docNames = []func(string) bool{
		oneOf("docno"),
		oneOf("docid", "corpusid", "documentid", "passageid", "productid", "pid", "did"),
		oneOf("doc", "document"),
	}
	textNames = []func(string) bool{oneOf("text"), oneOf("contents", "content", "body", "passage", "abstract")}
)

// isGradeName also accepts names such as "final_rating" and "label2", so that rivals are noticed.
func isGradeName(key string) bool {
	stem := strings.TrimRight(key, "0123456789")
	return key == "score" || key == "rel" || slices.ContainsFunc([]string{"grade", "rating", "relevance", "label", "judgment", "judgement"},
		func(word string) bool { return strings.HasSuffix(stem, word) })
}

var runKind = &kind{
	names: [roleCount][]func(string) bool{
		QueryColumn: queryNames, DocColumn: docNames,
		ScoreColumn: {oneOf("score", "sim")}, RankColumn: {oneOf("rank"), oneOf("position")},
		warningColumn: {oneOf(columnKey(warningName))},
	},
	checkHeader: checkRunHeader, headerless: headerlessRun, value: ScoreColumn,
}

var qrelsKind = &kind{
	names:       [roleCount][]func(string) bool{QueryColumn: queryNames, DocColumn: docNames, GradeColumn: {isGradeName}, ModelColumn: {oneOf("model")}},
	checkHeader: checkQrelsHeader, headerless: headerlessQrels, value: GradeColumn,
}

var corpusKind = &kind{
	names: [roleCount][]func(string) bool{
		IDColumn: append([]func(string) bool{oneOf("_id"), oneOf("id")}, docNames[:2]...), TextColumn: textNames, TitleColumn: {oneOf("title")},
	},
	checkHeader: func(s schema, l *layout) error { return s.require(l, IDColumn, TextColumn) },
}

var queriesKind = &kind{
	names: [roleCount][]func(string) bool{
		IDColumn:     {oneOf("_id"), oneOf("id"), queryIDNames},
		TextColumn:   {oneOf("text"), loggedQueryNames, oneOf("contents"), oneOf("title")},
		WeightColumn: {}, // Only by choice.
	},
	checkHeader: func(s schema, l *layout) error { return s.require(l, TextColumn) },
}

var (
	loggedQueryNames = oneOf("query", "querytext", "question", "searchterm", "searchquery", "keyword")
	countNames       = oneOf("count", "weight", "frequency", "freq", "searches", "volume")
)

// isLogHeader reports whether a line that names no id is a header still. The line "q1, query" is not.
func isLogHeader(keys []string) bool {
	return loggedQueryNames(keys[0]) || slices.ContainsFunc(keys, loggedQueryNames) && (len(keys) > 2 || slices.ContainsFunc(keys, countNames))
}

const swapRemedy = "Check the order of the arguments: the run and the judgments may be swapped."

func checkRunHeader(s schema, l *layout) error {
	if err := s.require(l, QueryColumn, DocColumn); err != nil {
		return err
	}
	for _, role := range []Role{ScoreColumn, RankColumn} {
		if len(s.chosen[role]) > 0 && !l.has(role) {
			return s.require(l, role)
		}
	}
	switch {
	case l.has(ScoreColumn) || l.has(RankColumn):
		return nil
	case slices.ContainsFunc(l.keys, isGradeName):
		return refuse(swapRemedy+" If they are not, use --column score=NAME.", "expected a run, but these columns hold judgments: %s", sample(l.names, 20))
	}
	return s.require(l, ScoreColumn)
}

func checkQrelsHeader(s schema, l *layout) error {
	hasGrades := l.has(GradeColumn) && l.keys[l.columns[GradeColumn]-1] != "score"
	if !hasGrades && len(s.chosen[GradeColumn]) == 0 && slices.Contains(l.keys, "rank") {
		return refuse(swapRemedy+" If they are not, use --column grade=NAME.", "expected judgments, but these columns hold a run: %s", sample(l.names, 20))
	}
	return s.require(l, QueryColumn, DocColumn, GradeColumn)
}

var (
	trecRun   = &layout{columns: [roleCount]int{QueryColumn: 1, DocColumn: 3, RankColumn: 4, ScoreColumn: 5, tagColumn: 6}}
	trecQrels = &layout{columns: [roleCount]int{QueryColumn: 1, DocColumn: 3, GradeColumn: 4}}
	msMarco   = layoutOf(QueryColumn, DocColumn, RankColumn)
)

const (
	spaceRemedy  = "An id with a space in it shifts the columns: such ids need CSV or JSON."
	headerRemedy = "A table needs a header row; name unusual columns with --column ROLE=NAME."
)

// headerlessRun allows columns after the tag, unless a number stands where the tag should: the sign of a shift.
func headerlessRun(cells [][]byte) (*layout, error) {
	switch n := len(cells); {
	case n == 6 || n > 6 && !isNumber(cells[5]):
		return trecRun, nil
	case n == 3:
		return msMarco, nil
	case n == 4 && isIteration(cells[1]) && isNumber(cells[3]):
		return nil, refuse(swapRemedy+"\nA run with four columns needs a header row.", "expected a run, but this line has the 4 columns of judgments")
	}
	return nil, refuse(spaceRemedy+"\n"+headerRemedy, "%s, where a run has 6 (query Q0 doc rank score tag) or 3 (query doc rank)", countColumns(len(cells)))
}

// headerlessQrels allows columns after the grade, unless one is a number, which could be a shifted grade.
func headerlessQrels(cells [][]byte) (*layout, error) {
	switch n := len(cells); {
	case n >= 4 && isIteration(cells[1]) && !slices.ContainsFunc(cells[4:], isNumber):
		return trecQrels, nil
	case n == 6 && isNumber(cells[3]) && isNumber(cells[4]):
		return nil, refuse(swapRemedy, "expected judgments, but this line has the 6 columns of a run")
	case n == 3:
		return nil, refuse(swapRemedy+"\nJudgments with three columns need a header row, such as: query doc grade", "3 columns without a header, which is the form of an MS MARCO run")
	case n == 4:
		return nil, refuse(spaceRemedy+"\n"+headerRemedy, "column 2 is %s, where judgments have 0, Q0 or another number", quote(cells[1]))
	}
	return nil, refuse(spaceRemedy+"\n"+headerRemedy, "%s, where judgments have 4 (query 0 doc grade)", countColumns(len(cells)))
}

// isIteration reports whether a cell fits TREC's second column, which nothing reads.
func isIteration(cell []byte) bool { return bytes.EqualFold(cell, []byte("Q0")) || isNumber(cell) }
