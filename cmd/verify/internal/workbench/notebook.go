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
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/retrieve"
)

type notebookPage struct {
	Mean           envelope.Envelope
	ScoreA, ScoreB float64
	Commands       string
	Inputs         []input
	Settings       []namedText
	// Disputes is a page of the Disputed items, and History one of the Revisions.
	Disputes            []dispute
	History             []store.Revision
	Disputed, Revisions int
	DisputePager, Pager pager
}

type input struct{ Name, Size, Digest string }

type dispute struct {
	store.Item
	Votes []store.Revision
	Grade float64
}

func (w *Workbench) notebook(r request) (p notebookPage, err error) {
	p = notebookPage{Mean: r.paired.Envelope.Mean(), ScoreA: r.paired.A.Mean, ScoreB: r.paired.B.Mean, Revisions: r.revisions, Inputs: w.inputs(r.comparison), Commands: w.commands(r)}
	if p.Settings, err = w.settings(r); err != nil {
		return p, err
	}
	p.Pager = r.pager("page", "list", r.revisions)
	err = w.store.use(func(stored *store.Store) error {
		older := stored.History()[:r.revisions-(p.Pager.Number-1)*pageSize]
		p.History = slices.Clone(older[max(0, len(older)-pageSize):])
		slices.Reverse(p.History)
		items := stored.Disagreements()
		p.Disputed, p.DisputePager = len(items), r.pager("disagreements", "disagreements", len(items))
		for _, item := range onPage(p.DisputePager, items) {
			grade, _ := stored.Grade(item)
			p.Disputes = append(p.Disputes, dispute{item, stored.Votes(item), grade})
		}
		return nil
	})
	return p, err
}

func (w *Workbench) inputs(c *comparison) []input {
	labels := &w.config.Labels
	inputs := []input{
		{"Corpus", report.Quantity(len(labels.Documents), "document"), cmp.Or(w.catalog.corpusDigest, "none: runs alone")},
		{"Queries", report.Quantity(len(c.paired.Queries), "query"), digest(c.paired.Queries)},
		{"Run A", report.Quantity(len(c.runs[0].Queries()), "query"), c.runDigests()[0]},
		{"Run B", report.Quantity(len(c.runs[1].Queries()), "query"), c.runDigests()[1]},
		{"Judgments", report.Quantity(countGrades(c.qrels), "grade"), digest(c.qrels)},
	}
	if labels.Models != nil {
		size := report.Quantity(countGrades(labels.Model), "label") + " by " + report.Names(labels.Models) + ", in no export"
		inputs = append(inputs, input{"Model labels", size, digest(labels.Model)})
	}
	return inputs
}

func countGrades(qrels rank.Qrels) (n int) {
	for _, grades := range qrels {
		n += len(grades)
	}
	return n
}

func (w *Workbench) settings(r request) ([]namedText, error) {
	order := "score descending, then document id descending"
	if w.config.Input.Order == rank.ByRank {
		order = "a run file's ranks, or else its lines"
	}
	rows := []namedText{
		{"Measure", r.paired.Options.Measure.String()}, {"Grades", r.paired.Options.Scale.String()}, {"Pool", string(r.paired.Options.Pool)},
		{"Split", splitTitle(r.Split)}, {"Order", order},
	}
	if w.config.Input.DropSelfHits {
		rows = append(rows, namedText{"Self hits", "dropped: no document answers the query that has its id"})
	}
	for side, ranker := range r.rankers() {
		description, err := w.describe(ranker, r.depth())
		if err != nil {
			return nil, err
		}
		rows = append(rows, namedText{"Ranker " + "AB"[side:side+1], description})
	}
	if w.rankers.isReference(r.A.Name) || w.rankers.isReference(r.B.Name) {
		rows = append(rows, namedText{"Tokenizer", "NFKC, lower case, then runs of letters, numbers and combining marks (Unicode " + unicode.Version + ")"})
	}
	return append(rows, namedText{"Store", fmt.Sprintf("%s (format %d)", w.config.Store, store.Version)}, namedText{"verify", w.config.Version}), nil
}

func (w *Workbench) describe(ranker Ranker, depth int) (string, error) {
	if file := w.rankers.files[ranker.Name]; file != nil {
		return "the run " + Ranker{cmp.Or(file.path, ranker.Name), ranker.Settings}.String(), nil
	}
	if ranker.Name == serviceName {
		return strings.TrimSpace("the service of --url, as it answered when first asked " + ranker.Settings), nil
	}
	config, err := configure(ranker)
	return describeRanker(config, w.rankers.searchDepth(depth)), err
}

// describeRanker spells out every setting, also those left at their defaults, with a line for each list.
func describeRanker(config retrieve.Config, depth int) string {
	lines := []string{fmt.Sprintf("%s, first %d hits: suppress=%t collapse=%t", config.Ranker, depth, config.Suppress, config.Collapse)}
	if config.Ranker == retrieve.Hybrid {
		lines[0] += " k=" + report.Grade(config.K)
	}
	for _, list := range config.Lists {
		words := describeList(list)
		if config.Ranker == retrieve.Hybrid {
			words = append([]string{list.Name + ":", "weight=" + report.Grade(list.Weight), "depth=" + strconv.Itoa(list.Depth)}, words...)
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
		words = append(words, "k1="+report.Grade(p.K1), "b="+report.Grade(p.B))
	}
	for _, field := range p.Fields() {
		words = append(words, "weight."+field+"="+report.Grade(p.Weight(field)))
		if b, ok := p.FieldB[field]; ok {
			words = append(words, "b."+field+"="+report.Grade(b))
		}
	}
	return append(words, "query_terms="+map[bool]string{false: "count", true: "distinct"}[p.Distinct],
		"stem="+cmp.Or(p.Analyzer.Stemmer, "none"), "stop list: "+cmp.Or(strings.Join(p.Analyzer.Stop, ","), "none"))
}
