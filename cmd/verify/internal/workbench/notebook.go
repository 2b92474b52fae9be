package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/retrieve"
)

type notebookPage struct {
	Mean           envelope.Envelope
	ScoreA, ScoreB float64
	Commands       string
	Inputs         []input
	Settings       []namedText
	// Disputes holds the latest of the Disputed items.
	Disputes  []dispute
	Disputed  int
	History   []store.Revision
	Revisions int
	Pager     pager
}

type input struct{ Name, Size, Digest string }

type dispute struct {
	store.Item
	Votes []store.Revision
	Grade float64
}

func (w *Workbench) notebook(r request) (p notebookPage, err error) {
	s, err := w.study(r.Selection)
	if err != nil {
		return p, err
	}
	p = notebookPage{Mean: s.Envelope.Mean(), ScoreA: s.A.Mean, ScoreB: s.B.Mean, Revisions: s.revisions}
	if p.Inputs, err = w.inputs(r.Selection, s.evidence); err != nil {
		return p, err
	}
	if p.Settings, err = w.settings(r.Selection); err != nil {
		return p, err
	}
	if p.Commands, err = w.commands(r.Selection); err != nil {
		return p, err
	}
	p.Pager = newPager(r, s.revisions)
	err = w.store.read(func(book *store.Contents) error {
		from, to := p.Pager.bounds(s.revisions)
		p.History = slices.Clone(book.History()[s.revisions-to : s.revisions-from])
		slices.Reverse(p.History)
		items := book.Disagreements()
		p.Disputed = len(items)
		for _, item := range items[:min(pageSize, len(items))] {
			grade, _ := book.Grade(item)
			p.Disputes = append(p.Disputes, dispute{item, book.Votes(item), grade})
		}
		return nil
	})
	return p, err
}

func (w *Workbench) inputs(s Selection, now evidence) ([]input, error) {
	runs, err := w.runs(s)
	if err != nil {
		return nil, err
	}
	judgments := 0
	for _, grades := range now.qrels {
		judgments += len(grades)
	}
	return []input{
		{"Corpus", report.Quantity(len(w.config.Collection.Documents), "document"), cmp.Or(w.catalog.corpusDigest, "none: runs alone")},
		{"Queries", report.Quantity(len(w.catalog.queries), "query"), digest(w.catalog.queries)},
		{"Run A", report.Quantity(len(runs[0].Queries()), "query"), runs[0].digest()},
		{"Run B", report.Quantity(len(runs[1].Queries()), "query"), runs[1].digest()},
		{"Judgments", report.Quantity(judgments, "grade"), digest(now.qrels)},
	}, nil
}

func (w *Workbench) settings(s Selection) ([]namedText, error) {
	rows := []namedText{
		{"Measure", s.Measure.String()}, {"Grades", w.config.Scale.String()}, {"Pool", string(s.Pool)}, {"Split", splitTitle(s.Split)},
		{"Order", "score descending, then document id descending"},
	}
	if w.config.DropSelfHits {
		rows = append(rows, namedText{"Self hits", "dropped: no document answers the query that has its id"})
	}
	for side, ranker := range []Ranker{s.A, s.B} {
		name := "Ranker " + "AB"[side:side+1]
		if run := w.rankers.files[ranker.Name]; run.Run != nil {
			rows = append(rows, namedText{name, "the run " + cmp.Or(run.Path, ranker.Name)})
			continue
		}
		config, err := configure(variant{Ranker: ranker})
		if err != nil {
			return nil, err
		}
		rows = append(rows, namedText{name, describeRanker(config, w.rankers.searchDepth(s.depth()))})
	}
	if !w.rankers.isFile(s.A.Name) || !w.rankers.isFile(s.B.Name) {
		rows = append(rows, namedText{"Tokenizer", "NFKC, lower case, then runs of letters, numbers and combining marks (Unicode " + unicode.Version + ")"})
	}
	return append(rows, namedText{"Store", fmt.Sprintf("%s (format %d)", w.config.Store, store.Version)}, namedText{"verify", w.config.Version}), nil
}

// describeRanker spells out every setting, also those left at their defaults, with a line for each list.
func describeRanker(config retrieve.Config, depth int) string {
	lines := []string{fmt.Sprintf("%s, first %d hits: suppress=%t collapse=%t", config.Ranker, depth, config.Suppress, config.Collapse)}
	if config.Ranker == retrieve.Hybrid {
		lines[0] += " k=" + exact(config.K)
	}
	for _, list := range config.Lists {
		words := describeList(list)
		if config.Ranker == retrieve.Hybrid {
			words = append([]string{list.Name + ":", "weight=" + exact(list.Weight), "depth=" + strconv.Itoa(list.Depth)}, words...)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "\n")
}

func describeList(list retrieve.List) (words []string) {
	if list.Dense {
		return []string{"fields=" + strings.Join(list.Fields, ","), fmt.Sprintf("(the %d-dimension hash embedder, which knows spelling, not meaning)", embed.Dimensions)}
	}
	p := list.Params
	if p.Formula != bm25.TFIDF {
		words = append(words, "k1="+exact(p.K1), "b="+exact(p.B))
	}
	for _, field := range p.Fields() {
		words = append(words, "weight."+field+"="+exact(p.Weight(field)))
		if b, ok := p.FieldB[field]; ok {
			words = append(words, "b."+field+"="+exact(b))
		}
	}
	return append(words, "query_terms="+map[bool]string{false: "count", true: "distinct"}[p.Distinct],
		"stem="+cmp.Or(p.Analyzer.Stemmer, "none"), "stop list: "+cmp.Or(strings.Join(p.Analyzer.Stop, ","), "none"))
}
