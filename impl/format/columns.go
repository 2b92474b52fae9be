package format

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Role is what a table's column holds.
type Role int

// The roles: those of runs and judgments, then those of corpora and queries.
const (
	QueryColumn Role = iota
	DocColumn
	ScoreColumn
	DistanceColumn
	RankColumn
	GradeColumn
	ModelColumn
	IDColumn
	TextColumn
	TitleColumn
	WeightColumn
	// tagColumn names the system, as the last column of a TREC run does.
	tagColumn
	warningColumn
	roleCount
)

var roleNames = [roleCount]string{"query", "doc", "score", "distance", "rank", "grade", "model", "id", "text", "title", "weight", "tag", "warning"}

func (r Role) String() string { return roleNames[r] }

// ParseRole is the inverse of [Role.String].
func ParseRole(name string) (Role, error) {
	roles := roleNames[:tagColumn]
	if i := slices.Index(roles, name); i >= 0 {
		return Role(i), nil
	}
	return 0, fmt.Errorf("unknown role %q: use one of %s", name, strings.Join(roles, ", "))
}

// Columns gives, for a role, the names of the columns to look for. The first that a table has is used,
// except that every grade column is read, as one judge's.
type Columns map[Role][]string

// layout says which cell of a row has which role.
type layout struct {
	// names is the header, if there is one.
	names []string
	// keys are the names without case and punctuation.
	keys []string
	// columns holds each role's index plus one, so that zero means none.
	columns [roleCount]int
	// keyedByText is set when the query column may hold the query's text in place of its id.
	keyedByText bool
	// isDistance is set when lower is better in the score column.
	isDistance bool
	// assumed is the role of the numbers that order a run, where no header vouches for it, and else [QueryColumn].
	assumed Role
	// judges lists the grade columns that the user named.
	judges []int
	// severalJudges is set for a form that records each judge's grade.
	severalJudges bool
	// commaDecimals is set where a number may have a decimal comma.
	commaDecimals *decimalMarks
}

// layoutOf gives the cells of a row without a header their roles, in order.
func layoutOf(roles ...Role) *layout {
	var l layout
	for i, role := range roles {
		l.columns[role] = i + 1
	}
	return &l
}

func (l *layout) has(role Role) bool { return l.columns[role] > 0 }

func (l *layout) name(role Role) string { return l.names[l.columns[role]-1] }

func (l *layout) uses(column int) bool {
	return slices.Contains(l.columns[:], column+1) || slices.Contains(l.judges, column)
}

// rivals names the column that has a role, and those without any role that might have had it.
func (l *layout) rivals(plausible func(name string) bool, role Role) (names []string) {
	for column, name := range l.names {
		isFree := !l.uses(column) || column+1 == l.columns[DistanceColumn]
		if column+1 == l.columns[role] || isFree && plausible(name) {
			names = append(names, name)
		}
	}
	return names
}

// columnKey makes "Query ID", "query_id" and "query-id" one name. BEIR's "_id" stays apart from "id".
func columnKey(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "_id" {
		return name
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
}

// schema is a kind of file together with the user's choice of columns.
type schema struct {
	*kind
	Options
	warnings *warnings
}

func newSchema(k *kind, o Options) schema {
	return schema{kind: k, Options: o, warnings: &warnings{}}
}

// candidates returns the columns that could have a role: those that the user named, or else those with the best of its usual names.
func (s schema) candidates(role Role, names, keys []string) []int {
	for _, name := range s.Columns[role] {
		if found := indices(names, func(column string) bool { return strings.EqualFold(strings.TrimSpace(column), name) }); found != nil {
			return found
		}
	}
	// One flag serves all of a command's files, and their ids seldom share a column name. But a
	// mistyped name must not let another column's values pass for the chosen ones.
	if isID := role == QueryColumn || role == DocColumn || role == IDColumn; !isID && len(s.Columns[role]) > 0 {
		return nil
	}
	for _, usual := range s.names[role] {
		if found := indices(keys, usual); found != nil {
			return found
		}
	}
	return nil
}

func indices(names []string, match func(string) bool) []int {
	var found []int
	for i, name := range names {
		if match(name) {
			found = append(found, i)
		}
	}
	return found
}

func columnKeys(names []string) []string {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = columnKey(name)
	}
	return keys
}

// recognized counts the roles that a line would fill if it were the header.
func (s schema) recognized(names []string) int {
	count, keys := 0, columnKeys(names)
	for role := range roleCount {
		if s.names[role] != nil && role != tagColumn && s.candidates(role, names, keys) != nil {
			count++
		}
	}
	if count == 1 && s.kind == queriesKind && isLogHeader(keys) {
		count++
	}
	return count
}

// resolve finds each role's column in a header.
func (s schema) resolve(names []string) (*layout, error) {
	l := &layout{names: names, keys: columnKeys(names)}
	for role := range roleCount {
		if s.names[role] == nil {
			continue
		}
		found := s.candidates(role, names, l.keys)
		found = slices.DeleteFunc(found, func(column int) bool { return s.chosenForAnother(role, names[column]) })
		if len(found) > 1 && role != tagColumn {
			rivals := make([]string, len(found))
			for i, column := range found {
				rivals[i] = names[column]
			}
			return nil, ambiguousColumns(role, rivals)
		}
		if len(found) > 0 {
			l.columns[role] = found[0] + 1
		}
	}
	if err := s.checkHeader(s, l); err != nil {
		return nil, err
	}
	l.keyedByText = l.has(QueryColumn) && !queryIDNames(l.keys[l.columns[QueryColumn]-1])
	return l, nil
}

func (s schema) chose(role Role, name string) bool {
	return s.names[role] != nil && slices.ContainsFunc(s.Columns[role], func(chosen string) bool { return strings.EqualFold(chosen, strings.TrimSpace(name)) })
}

func (s schema) chosenForAnother(role Role, name string) bool {
	for other := range roleCount {
		if s.chose(other, name) && !s.chose(role, name) {
			return true
		}
	}
	return false
}

// require refuses a header that lacks a role.
func (s schema) require(l *layout, roles ...Role) error {
	for _, role := range roles {
		if l.has(role) {
			continue
		}
		wanted := "no " + role.String() + " column"
		if len(s.Columns[role]) > 0 {
			wanted += " named " + sample(s.Columns[role], 3)
		}
		return refuse(fmt.Sprintf("Name it with --column %s=NAME%s.", role, eachJudgeHint(role)), "%s among %s", wanted, sample(l.names, 20))
	}
	return nil
}

func eachJudgeHint(role Role) string {
	if role == GradeColumn {
		return ", or give that once for each judge's column"
	}
	return ""
}

func ambiguousColumns(role Role, rivals []string) error {
	remedy := fmt.Sprintf("Pick one with --column %s=NAME%s.", role, eachJudgeHint(role))
	if strings.EqualFold(rivals[0], rivals[1]) {
		remedy = "Rename or remove all but one."
	}
	return refuse(remedy, "several columns could be the %s: %s", role, sample(rivals, 20))
}
