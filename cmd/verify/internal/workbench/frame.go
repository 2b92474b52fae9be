package workbench

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// frame is what every page but the desk shows around its body.
type frame struct {
	Selection
	// Root leads from the page's address to the workbench's.
	Root, View        string
	Collection, About string
	Rankers           []rankerOption
	Splits            []string
	// HasList says that the store lists its queries, so that the runs have no say in them.
	HasList, HasQueryFile bool
	Warnings              []string
	// Kept holds the view's own parameters, which survive a change in the rail.
	Kept url.Values
}

type rankerOption struct {
	Name                                   string
	IsFile, TakesSettings, TakesParameters bool
}

func (w *Workbench) newFrame(view string, s Selection) frame {
	f := frame{
		Selection: s, View: view, Collection: w.config.Name, About: w.config.About,
		HasList: len(w.catalog.queries) > 0, HasQueryFile: w.config.QueryFile != "",
		Splits: slices.Sorted(slices.Values(rank.Splits(w.catalog.queries))),
	}
	for _, name := range w.rankers.names() {
		isReference := w.rankers.isReference(name)
		f.Rankers = append(f.Rankers, rankerOption{
			Name: name, IsFile: w.rankers.files[name] != nil, TakesSettings: isReference || w.catalog.hasFamilies,
			TakesParameters: isReference && slices.Contains([]string{retrieve.BM25, retrieve.BM25F, retrieve.Hybrid}, name),
		})
	}
	return f
}

type tab struct{ View, Title string }

// Tabs lists the views.
func (frame) Tabs() []tab {
	return []tab{{"duel", "Duel"}, {"envelope", "Envelope"}, {"judging", "Desk"}, {"regressions", "Regressions"}, {"notebook", "Notebook"}}
}

// Title names the view.
func (f frame) Title() string {
	return f.Tabs()[slices.IndexFunc(f.Tabs(), func(t tab) bool { return t.View == f.View })].Title
}

// MeasureName is the measure with its relevance level.
func (f frame) MeasureName() string {
	if m, err := f.measure(); err == nil {
		return m.String()
	}
	return f.Measure
}

// Link returns the address of a view of the same comparison, with further names and values by turns.
func (f frame) Link(view string, pairs ...string) string { return f.Root + f.link(view, pairs...) }

func (s Selection) link(view string, pairs ...string) string {
	return view + "?" + withPairs(s.values(), pairs).Encode()
}

func withPairs(values url.Values, pairs []string) url.Values {
	for pair := range slices.Chunk(pairs, 2) {
		values.Set(pair[0], pair[1])
	}
	return values
}

// HasReferences reports whether the reference rankers are on offer.
func (f frame) HasReferences() bool {
	return slices.ContainsFunc(f.Rankers, func(option rankerOption) bool { return option.TakesParameters })
}

// rankerControl is the rail's control for one ranker.
type rankerControl struct {
	rankerOption
	Field, Letter, Role string
	// Settings are all of them, and OtherSettings those that are not among the Parameters.
	Settings, OtherSettings string
	Parameters              []parameter
}

// Sides returns the controls for A and B.
func (f frame) Sides() []rankerControl {
	sides := []rankerControl{{Field: "a", Letter: "A", Role: "Candidate"}, {Field: "b", Letter: "B", Role: "Baseline"}}
	for i, ranker := range f.rankers() {
		side := &sides[i]
		if at := slices.IndexFunc(f.Rankers, func(option rankerOption) bool { return option.Name == ranker.Name }); at >= 0 {
			side.rankerOption = f.Rankers[at]
		}
		side.Settings, side.Parameters = ranker.Settings, parameters()
		for j, p := range side.Parameters {
			rest, value := ranker.cut(p.Key)
			// What a number's control cannot show stays with the text, where it can be mended.
			if side.TakesParameters && isNumber(value) {
				ranker, p.Value = rest, value
			}
			side.Parameters[j].Value = cmp.Or(p.Value, p.Default)
		}
		side.OtherSettings = ranker.Settings
	}
	return sides
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}
