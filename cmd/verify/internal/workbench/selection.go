package workbench

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/report"
)

// Selection is what the rail chooses, and every address holds. A is the candidate and B the baseline.
type Selection struct {
	A, B    Ranker
	Measure string
	// Level is the lowest relevant grade, for a measure whose name states none. 0 is the default.
	Level float64
	// Split is empty for all queries.
	Split   string
	Queries QuerySet
	Pool    envelope.Pool
}

// QuerySet says which queries count.
type QuerySet string

// The sets of queries.
const (
	// DefaultQueries are those of verify compare: the listed and the judged ones.
	DefaultQueries QuerySet = ""
	JudgedQueries  QuerySet = "judged"
	// ListedQueries are those of --queries.
	ListedQueries QuerySet = "listed"
	// AllQueries adds the other queries of the runs.
	AllQueries QuerySet = "all"
)

const maxSettings = 1000

func (s Selection) rankers() [2]Ranker { return [2]Ranker{s.A, s.B} }

func (s Selection) values() url.Values {
	values := url.Values{
		"a": {s.A.Name}, "aset": {s.A.Settings}, "b": {s.B.Name}, "bset": {s.B.Settings}, "measure": {s.Measure},
		"level": {""}, "split": {s.Split}, "queries": {string(s.Queries)}, "pool": {string(s.Pool)},
	}
	if s.Level != 0 {
		values.Set("level", report.Grade(s.Level))
	}
	return values
}

// with returns the selection with the fields that an address gives. After an error it still holds
// what it can, for the rail to show.
func (s Selection) with(address url.Values) (_ Selection, err error) {
	given := s.values()
	for field := range given {
		if address.Has(field) {
			given.Set(field, address.Get(field))
		}
	}
	s.A, s.B = s.A.with(address, "a"), s.B.with(address, "b")
	s.Measure, s.Split = strings.TrimSpace(given.Get("measure")), given.Get("split")
	s.Queries, s.Pool = QuerySet(given.Get("queries")), envelope.Pool(given.Get("pool"))
	s.Level, err = strconv.ParseFloat(cmp.Or(given.Get("level"), "0"), 64)
	if err != nil || !(s.Level >= 0) || math.IsInf(s.Level, 0) {
		s.Level = 0
		return s, badRequestf("the lowest relevant grade must be a number above 0")
	}
	if !slices.Contains([]QuerySet{DefaultQueries, JudgedQueries, ListedQueries, AllQueries}, s.Queries) {
		return s, badRequestf("unknown set of queries %q: use judged, listed or all", s.Queries)
	}
	return s, nil
}

func (s Selection) measure() (measure.Measure, error) {
	measures, err := measure.ParseAll(s.Measure, cmp.Or(s.Level, 1))
	if err == nil && len(measures) > 1 {
		err = fmt.Errorf("measure %q stands for %d measures: name one, such as %s", s.Measure, len(measures), measures[0])
	}
	if err != nil {
		return measure.Measure{}, err
	}
	return measures[0], envelope.Supports(measures[0])
}

// uncutDepth is how deep a ranker is asked to go for a measure with no cutoff, as in verify search.
const uncutDepth = 100

// depth is how many hits the measure needs.
func (s Selection) depth() int {
	m, _ := s.measure() // it is checked before any ranker is asked
	return cmp.Or(m.Cutoff, uncutDepth)
}

// Ranker names one of the user's runs, or a reference ranker, with its settings.
type Ranker struct {
	Name string
	// Settings holds KEY=VALUE pairs, with spaces between.
	Settings string
}

func (r Ranker) String() string { return strings.TrimSpace(r.Name + " " + r.Settings) }

// parameter is a setting that has a control of its own.
type parameter struct {
	Key, Meaning, Value, Default, Step, Max string
}

func parameters() []parameter {
	defaults := bm25.Defaults()
	return []parameter{
		{Key: "k1", Meaning: "How slowly repeats of a term stop counting", Default: report.Grade(defaults.K1), Step: "0.1"},
		{Key: "b", Meaning: "How much a document's length counts against it", Default: report.Grade(defaults.B), Step: "0.05", Max: "1"},
	}
}

// with returns the ranker that an address gives for one side, if it names one.
func (r Ranker) with(address url.Values, side string) Ranker {
	if address.Has(side) {
		r = Ranker{Name: address.Get(side)}
	}
	if address.Has(side + "set") {
		r.Settings = strings.Join(strings.Fields(address.Get(side+"set")), " ")
	}
	for _, p := range parameters() {
		value := strings.Join(strings.Fields(address.Get(side+"."+p.Key)), "")
		if _, typed := r.cut(p.Key); typed == "" && value != "" && value != p.Default {
			r = r.set(p.Key, value)
		}
	}
	return r
}

// cut returns the ranker without a setting, and that setting's value.
func (r Ranker) cut(key string) (rest Ranker, value string) {
	pairs := strings.Fields(r.Settings)
	if i := slices.IndexFunc(pairs, func(pair string) bool { return strings.HasPrefix(pair, key+"=") }); i >= 0 {
		value, pairs = pairs[i][len(key)+1:], slices.Delete(pairs, i, i+1)
	}
	return Ranker{r.Name, strings.Join(pairs, " ")}, value
}

func (r Ranker) set(key, value string) Ranker {
	r, _ = r.cut(key)
	return Ranker{r.Name, strings.TrimSpace(r.Settings + " " + key + "=" + value)}
}
