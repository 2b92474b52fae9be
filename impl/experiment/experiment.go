package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// Experiment is a [Config] with its files read. Nothing changes it, so its methods may run concurrently.
type Experiment struct {
	config   Config
	labels   *labels.Set
	merged   func() rank.Qrels
	runs     []*rank.Run
	measures []namedMeasure
	rules    []rule
	// queries are those that count.
	queries []rank.Query
	// unjudged are the runs' queries that are neither listed nor judged, where no list or flag excludes them.
	unjudged []string
	// excluded counts the queries that JudgedOnly leaves out.
	excluded  int
	warnings  []string
	documents func() map[string]*rank.Document
	// hindsight, in a rehearsal, has all the answers, to check a pass by.
	hindsight *Experiment
}

// Open reads all that a Config names.
func Open(c Config) (*Experiment, error) {
	c, err := c.withDefaults()
	if err != nil {
		return nil, err
	}
	x := &Experiment{config: c, warnings: slices.Clone(c.Warnings)}
	if x.measures, err = c.parseMeasures(c.Measures...); err != nil {
		return nil, err
	}
	if x.rules, err = c.rules(x.measures); err != nil {
		return nil, err
	}
	if err := format.CheckStdinOnce(c.Paths()); err != nil {
		return nil, err
	}
	var notes sync.Mutex
	input := c.Input
	input.Note = func(note string) {
		notes.Lock()
		defer notes.Unlock()
		x.warnings = append(x.warnings, note)
	}
	// The judgments come first, so that a fault in them is found before large runs take their time.
	if err := x.loadLabels(input); err != nil {
		return nil, err
	}
	if err := x.loadRuns(input); err != nil {
		return nil, err
	}
	x.addRunQueries()
	return x, x.loadDocuments(input)
}

// Paths returns the files and folders that the Config reads.
func (c Config) Paths() []string {
	paths := slices.Concat(c.Judgments, c.ModelLabels, c.Plans, []string{c.Queries, c.Corpus})
	for _, run := range c.Runs {
		paths = append(paths, run.Path)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Sources returns the part of the Config that gives the judgments.
func (c Config) Sources() labels.Sources {
	return labels.Sources{Judgments: c.Judgments, Collections: c.Collections, ModelLabels: c.ModelLabels, Queries: c.Queries, Grades: c.Grades}
}

func (x *Experiment) loadLabels(input format.Options) (err error) {
	if x.labels, err = labels.Load(x.config.Sources(), input); err != nil {
		return err
	}
	x.merged = sync.OnceValue(x.labels.Merged)
	for _, name := range x.labels.ModelLabelled {
		x.warnf("the judgments of %s are model-labelled, and stand in for people's here", name)
	}
	if x.labels.Stated == nil && slices.ContainsFunc(x.rules, func(r rule) bool { return r.Goal != Pinned }) {
		suggested, err := x.labels.Scale()
		if err != nil {
			return err
		}
		return fmt.Errorf("a gate needs the grade scale stated: one inferred from the judgments may be too short, and prove too much\n"+
			"List every grade that a document can get; the judgments suggest at least --grades %s", suggested)
	}
	if x.config.Input.Columns[format.WeightColumn] != nil && !slices.ContainsFunc(x.labels.Queries, func(q rank.Query) bool { return q.Weight != 0 }) {
		return errors.New("--column weight needs --queries, the file that has the weights")
	}
	return x.chooseQueries()
}

func (x *Experiment) loadRuns(input format.Options) error {
	var paths []string
	for _, run := range x.config.Runs {
		if run.Hits == nil {
			paths = append(paths, run.Path)
		}
	}
	input.Queries = x.labels.Queries // A run may be keyed by query text.
	read, err := format.ReadRuns(paths, input)
	if err != nil {
		return err
	}
	for i, given := range x.config.Runs {
		if given.Hits == nil {
			read[0].Name = cmp.Or(given.Name, read[0].Name)
			x.runs, read = append(x.runs, read[0]), read[1:]
			continue
		}
		run := *given.Hits
		run.Name = cmp.Or(given.Name, run.Name, fmt.Sprint("run ", i+1))
		if input.Order == rank.ByRank {
			run = *run.InStatedOrder()
		}
		x.runs = append(x.runs, &run)
	}
	return x.checkOverlap()
}

func (x *Experiment) loadDocuments(input format.Options) (err error) {
	corpus := x.labels.Documents
	if x.config.Corpus != "" {
		corpus, err = format.ReadCorpus(x.config.Corpus, input)
	}
	x.documents = sync.OnceValue(func() map[string]*rank.Document {
		byID := make(map[string]*rank.Document, len(corpus))
		for i := range corpus {
			byID[corpus[i].ID] = &corpus[i]
		}
		return byID
	})
	return err
}

// Document returns a document of the corpus, or one with no id if there is none such.
func (x *Experiment) Document(id string) rank.Document {
	return *cmp.Or(x.documents()[id], &rank.Document{})
}

// Labels returns the judgments, with the documents and the rubric that came with them.
func (x *Experiment) Labels() *labels.Set { return x.labels }

// Runs returns the runs, in the order of the Config.
func (x *Experiment) Runs() []*rank.Run { return x.runs }

// Queries returns the queries that count.
func (x *Experiment) Queries() []rank.Query { return x.queries }

// Measure returns the measure that a comparison reports on: the first one.
func (x *Experiment) Measure() measure.Measure { return x.measures[0].Measure }

// Terms are what a verdict holds for. Every report of one states them.
type Terms struct {
	Measure      string        `json:"measure"`
	Queries      int           `json:"queries"`
	Weighted     bool          `json:"weighted,omitzero"`
	Pool         envelope.Pool `json:"pool"`
	Grades       rank.Scale    `json:"grades"`
	GradesStated bool          `json:"grades_stated"`
	Excluded     int           `json:"excluded_queries,omitzero"`
	// UnjudgedQueries are the runs' queries that are neither listed nor judged. A gate counts them.
	UnjudgedQueries []string `json:"unjudged_queries,omitempty"`
}

// checkOneMeasure refuses a second measure that nothing would look at.
func (x *Experiment) checkOneMeasure() error {
	shared := slices.ContainsFunc(x.config.Require, func(r Requirement) bool { return r.Goal != Pinned && r.Measure == "" })
	if len(x.measures) > 1 && !shared {
		return fmt.Errorf("a comparison takes one measure, not %v\nRun the command once for each, or gate on all of them with --require", x.config.Measures)
	}
	return nil
}

func (x *Experiment) options(m measure.Measure) (envelope.Options, error) {
	if err := envelope.Supports(m); err != nil {
		return envelope.Options{}, err
	}
	if len(x.queries) == 0 {
		return envelope.Options{}, errNoQueries
	}
	scale, err := x.labels.Scale()
	return envelope.Options{Measure: m, Scale: scale, Pool: x.config.Pool}, err
}

func (x *Experiment) terms(o envelope.Options) Terms {
	return Terms{
		Measure: o.Measure.String(), Queries: len(x.queries), Weighted: rank.Weights(x.queries) != nil, Pool: o.Pool,
		Grades: o.Scale, GradesStated: x.labels.Stated != nil, Excluded: x.excluded, UnjudgedQueries: x.unjudged,
	}
}
