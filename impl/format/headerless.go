package format

import (
	"bytes"
	"math"
	"slices"
)

var (
	trecRun    = &layout{columns: [roleCount]int{QueryColumn: 1, DocColumn: 3, RankColumn: 4, ScoreColumn: 5, tagColumn: 6}}
	trecQrels  = &layout{columns: [roleCount]int{QueryColumn: 1, DocColumn: 3, GradeColumn: 4}}
	msMarco    = &layout{columns: [roleCount]int{QueryColumn: 1, DocColumn: 2, RankColumn: 3}, assumed: RankColumn}
	colbertRun = layoutOf(QueryColumn, DocColumn, RankColumn, ScoreColumn)
	ntcirQrels = layoutOf(QueryColumn, DocColumn, GradeColumn)
)

const (
	spaceRemedy  = "An id with a space in it shifts the columns: such ids need CSV or JSON."
	headerRemedy = "A table needs a header row; name unusual columns with --column ROLE=NAME."
)

// headerlessRun allows columns after the tag, unless a number stands where the tag should: the sign of a shift.
func headerlessRun(cells [][]byte) (*layout, error) {
	switch n := len(cells); {
	case isLETOR(cells):
		return nil, errLETOR()
	case n == 6 || n > 6 && !isNumber(cells[5]):
		return trecRun, nil
	case n == 3:
		return msMarco, nil
	case n == 4 && !isBlankIteration(cells[1]) && string(cells[2]) == "1" && isNumber(cells[3]):
		return colbertRun, nil
	case n == 4 && isIteration(cells[1]) && isNumber(cells[3]):
		return nil, refuse(swapRemedy+"\nA run with four columns needs a header row.", "expected a run, but this line has the 4 columns of judgments")
	}
	return nil, refuse(spaceRemedy+"\n"+headerRemedy, "%s, where a run has 6 (query Q0 doc rank score tag) or 3 (query doc rank)", countColumns(len(cells)))
}

// headerlessQrels allows columns after the grade, unless one is a number, which could be a shifted grade.
func headerlessQrels(cells [][]byte) (*layout, error) {
	switch n := len(cells); {
	case isLETOR(cells):
		return nil, errLETOR()
	case n >= 4 && isIteration(cells[1]) && !slices.ContainsFunc(cells[4:], isNumber):
		return trecQrels, nil
	case n == 6 && isNumber(cells[3]) && isNumber(cells[4]):
		return nil, refuse(swapRemedy, "expected judgments, but this line has the 6 columns of a run")
	case n == 5 && !isBlankIteration(cells[1]) && isNumber(cells[2]) && isNumber(cells[3]) && isNumber(cells[4]):
		return nil, refuse("They are a sample, which needs an estimator such as statAP. To read them as plain judgments, add the header row: query_id doc_id grade method probability",
			"these look like TREC's prels (query doc grade method probability)")
	case n == 3 && !isNumber(cells[2]): // No rank is a word.
		return ntcirQrels, nil
	case n == 3:
		return nil, refuse(swapRemedy+"\nJudgments with three columns need a header row, such as: query doc grade", "3 columns without a header, which is the form of an MS MARCO run")
	case n == 4:
		return nil, refuse(spaceRemedy+"\n"+headerRemedy, "column 2 is %s, where judgments have 0, Q0 or another number", quote(cells[1]))
	}
	return nil, refuse(spaceRemedy+"\n"+headerRemedy, "%s, where judgments have 4 (query 0 doc grade)", countColumns(len(cells)))
}

func isLETOR(cells [][]byte) bool {
	return len(cells) > 1 && isNumber(cells[0]) && bytes.HasPrefix(cells[1], []byte("qid:"))
}

func errLETOR() error {
	return refuse("Write a table with the columns query_id, doc_id and grade, or score.", "this is the LETOR or SVMlight form (grade qid:N features), which has no column of document ids")
}

// isIteration reports whether a cell fits TREC's second column, which nothing reads.
func isIteration(cell []byte) bool { return isBlankIteration(cell) || isNumber(cell) }

func isBlankIteration(cell []byte) bool {
	return string(cell) == "0" || bytes.EqualFold(cell, []byte("Q0"))
}

// checkSecondColumn refuses the layouts that parse as TREC judgments, but have the documents in column 2.
// A round or a subtopic there takes few values, and a document a new one on most lines.
func checkSecondColumn(lines [][][]byte) error {
	const enoughLines = 40
	seconds, lowestThird, highestThird := map[string]bool{}, math.Inf(1), 0.0
	for _, cells := range lines {
		third, ok := parseNumber(cells[2])
		if !ok {
			return nil
		}
		if !isBlankIteration(cells[1]) {
			seconds[string(cells[1])] = true
		}
		lowestThird, highestThird = min(lowestThird, third), max(highestThird, third)
	}
	switch {
	case len(seconds) > 0 && highestThird == 0:
		return refuse("Keep the first two columns, and write each line as: query 0 doc 1", "this is the layout of CISI and CACM (query doc 0 0), where TREC has query 0 doc grade")
	case len(seconds) >= enoughLines*4 || 2*len(seconds) > len(lines) && (lowestThird <= 1 || len(lines) >= enoughLines):
		return refuse(swapRemedy+" If they are not, add a header row that names the columns.", "column 2 seems to hold the documents, as in ColBERT's runs (query doc rank score)")
	}
	return nil
}
