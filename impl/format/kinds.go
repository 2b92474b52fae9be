package format

import (
	"fmt"
	"slices"
	"strings"
)

// kind is what a file is expected to hold: a run, judgments, or texts.
type kind struct {
	// names has, for each role, tests of a column's key from the best names to the worst.
	names [roleCount][]nameTest
	// checkHeader refuses a header that lacks what the kind needs, or that could mean two things.
	checkHeader func(schema, *layout) error
	// headerless gives the layout of a line without a header. Texts have none: see [textLines].
	headerless func(cells [][]byte) (*layout, error)
	// value is the role of the numbers in {query: {doc: number}}.
	value Role
}

func (k *kind) holdsTexts() bool { return k.headerless == nil }

var runKind = &kind{
	names: [roleCount][]nameTest{
		QueryColumn: queryNames, DocColumn: docNames, ScoreColumn: scoreNames, DistanceColumn: distanceNames, RankColumn: rankNames,
		tagColumn: systemNames, warningColumn: {oneOf(columnKey(warningName))},
	},
	checkHeader: checkRunHeader, headerless: headerlessRun, value: ScoreColumn,
}

var qrelsKind = &kind{
	names:       [roleCount][]nameTest{QueryColumn: queryNames, DocColumn: docNames, GradeColumn: {isGradeName}, ModelColumn: {oneOf("model")}},
	checkHeader: checkQrelsHeader, headerless: headerlessQrels, value: GradeColumn,
}

var corpusKind = &kind{
	names: [roleCount][]nameTest{
		IDColumn: append([]nameTest{oneOf("_id"), oneOf("id")}, docNames[:2]...), TextColumn: textNames, TitleColumn: {oneOf("title")},
	},
	checkHeader: func(s schema, l *layout) error { return s.require(l, IDColumn, TextColumn) },
}

var queriesKind = &kind{
	names: [roleCount][]nameTest{
		IDColumn:     {oneOf("_id"), oneOf("id"), queryIDNames},
		TextColumn:   {oneOf("text"), loggedQueryNames, oneOf("contents"), oneOf("title")},
		WeightColumn: {}, // Only by choice.
	},
	checkHeader: func(s schema, l *layout) error { return s.require(l, TextColumn) },
}

const (
	swapRemedy  = "Check the order of the arguments: the run and the judgments may be swapped."
	orderRemedy = "Name the column that gives the order: --column score=NAME if higher is better, distance=NAME if lower is, or rank=NAME for positions."
)

func checkRunHeader(s schema, l *layout) error {
	if err := s.require(l, QueryColumn, DocColumn); err != nil {
		return err
	}
	switch err := s.settleOrder(l); {
	case err != nil || l.has(ScoreColumn) || l.has(RankColumn):
		return err
	case slices.ContainsFunc(l.keys, isGradeName):
		return refuse(swapRemedy+"\n"+orderRemedy, "expected a run, but these columns hold judgments: %s", sample(l.names, 20))
	}
	return refuse(orderRemedy, "no score or rank column among %s", sample(l.names, 20))
}

// settleOrder leaves the column that orders the hits as the score column, unless that is the rank.
func (s schema) settleOrder(l *layout) error {
	chose := func(role Role) bool { return l.has(role) && len(s.Columns[role]) > 0 }
	switch {
	case chose(ScoreColumn):
		return s.checkChosenScore(l)
	case chose(DistanceColumn):
		l.columns[ScoreColumn], l.isDistance = l.columns[DistanceColumn], true
		return nil
	}
	for _, role := range []Role{ScoreColumn, DistanceColumn, RankColumn} {
		if len(s.Columns[role]) > 0 && !chose(RankColumn) {
			return s.require(l, role)
		}
	}
	if l.has(DistanceColumn) && !l.has(ScoreColumn) {
		l.columns[ScoreColumn], l.isDistance, l.assumed = l.columns[DistanceColumn], true, DistanceColumn
	}
	scores, ranks := l.rivals(mayBeScore, ScoreColumn), l.rivals(mayBeRank, RankColumn)
	switch {
	case len(scores) > 1 && l.has(ScoreColumn):
		return refuse(orderRemedy, "several columns could be the score: %s", sample(scores, 20))
	case chose(RankColumn):
		return nil
	case len(scores) > 0 && !l.has(ScoreColumn), len(ranks) > 1, len(ranks) > 0 && !l.has(RankColumn):
		return refuse(orderRemedy, "these columns could give the order: %s", sample(append(scores, ranks...), 20))
	}
	return nil
}

// checkChosenScore catches a column that was named as the score, although lower is better in it.
func (s schema) checkChosenScore(l *layout) error {
	name := l.name(ScoreColumn)
	switch {
	case strings.HasSuffix(columnKey(name), "position"):
		s.warnings.add(fmt.Sprintf("the column %s holds positions, so it was read as the rank and not as a score", quote(name)))
		l.columns[RankColumn], l.columns[ScoreColumn] = l.columns[ScoreColumn], 0
	case mayBeDistance(name) && s.Order == "":
		return refuse("If lower is better, use --column distance=NAME. If higher is, add --order score.", "the score column %s is named as a distance", quote(name))
	default:
		l.assumed = ScoreColumn
	}
	return nil
}

func checkQrelsHeader(s schema, l *layout) error {
	if len(s.Columns[GradeColumn]) > 0 {
		l.judges = indices(l.names, func(name string) bool { return s.chose(GradeColumn, name) })
		return s.require(l, QueryColumn, DocColumn, GradeColumn)
	}
	hasGrades := l.has(GradeColumn) && columnKey(l.name(GradeColumn)) != "score"
	if !hasGrades && slices.ContainsFunc(l.keys, oneOf("rank", "position", "docposition")) {
		return refuse(swapRemedy+" If they are not, use --column grade=NAME.", "expected judgments, but these columns hold a run: %s", sample(l.names, 20))
	}
	if err := s.require(l, QueryColumn, DocColumn, GradeColumn); err != nil {
		return err
	}
	isGrade := func(name string) bool { return mayBeGrade(name) && !strings.HasSuffix(columnKey(name), "id") }
	if rivals := l.rivals(isGrade, GradeColumn); len(rivals) > 1 {
		return ambiguousColumns(GradeColumn, rivals)
	}
	return nil
}
