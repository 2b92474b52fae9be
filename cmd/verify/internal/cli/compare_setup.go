package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// contestFlags are the flags that compare and next share.
type contestFlags struct {
	judgments         judgmentFlags
	measure           measureFlags
	pool              envelope.Pool
	judgedQueriesOnly bool
}

func (f *contestFlags) add(cmd *cobra.Command) {
	f.judgments.add(cmd)
	f.measure.add(cmd, "`NAME` of the measure: nDCG, DCG, P, R, RR, Success, RBP or AP")
	addPoolFlag(cmd, &f.pool)
	cmd.Flags().BoolVar(&f.judgedQueriesOnly, "judged-queries-only", false, "leave out the queries that have no judgments")
}

// contest is runs ready to be compared.
type contest struct {
	set     *judgmentSet
	runs    []*rank.Run
	options envelope.Options
	// strays are the runs' queries that have no judgments, where no list says whether they count and
	// no flag excludes them.
	strays []string
	// excluded counts those that --judged-queries-only does exclude.
	excluded    int
	selfDropped bool
}

// prepare reads the judgments and settles what is compared, before the runs take their time.
func (f *contestFlags) prepare(cmd *cobra.Command, sources ...string) (*contest, error) {
	m, err := f.measure.one()
	if err != nil {
		return nil, err
	}
	set, err := f.judgments.load(cmd, sources...)
	if err != nil {
		return nil, err
	}
	if f.judgedQueriesOnly {
		set.queries = slices.DeleteFunc(set.queries, func(query rank.Query) bool { return !set.isJudged(query) })
	}
	scale, err := set.scale()
	return &contest{set: set, options: envelope.Options{Measure: m, Scale: scale, Pool: f.pool}, selfDropped: f.judgments.dropSelfHits}, err
}

func (f *contestFlags) enter(cmd *cobra.Command, c *contest, paths []string) (err error) {
	if c.runs, err = f.judgments.readRunsFor(cmd, c.set, paths); err != nil {
		return err
	}
	strays := c.set.strays(c.runs)
	switch {
	case f.judgedQueriesOnly:
		noteLeftOut(cmd, strays)
		c.excluded = len(strays)
	case !c.set.listed:
		c.strays = strays
	case len(strays) > 0 && !cmd.Flags().Changed("split"):
		notef(cmd, "left out %s of the runs, neither listed nor judged: %s", report.Quantity(len(strays), "query"), report.Names(strays))
	}
	return nil
}

var errNoJudgedQueries = errors.New("no query has a judgment\nName the queries with --queries, and 'verify next' says what to judge first")

// pair compares the two runs, and prints what should be known about them.
func (c *contest) pair(cmd *cobra.Command) (*evaluate.Paired, error) {
	if len(c.set.queries) == 0 {
		return nil, errNoJudgedQueries
	}
	paired, err := evaluate.Compare(c.options, c.runs[0], c.runs[1], c.set.qrels, c.set.queries)
	if err == nil {
		c.note(cmd, c.runs, paired.A, paired.B)
	}
	return paired, err
}

func (c *contest) note(cmd *cobra.Command, runs []*rank.Run, scores ...evaluate.Scores) {
	scored := make([]scoredRun, len(runs))
	for i, run := range runs {
		scored[i] = scoredRun{run, scores[i : i+1]}
	}
	runNotes{c.set, []measure.Measure{c.options.Measure}, c.selfDropped}.print(cmd, scored...)
}

// contestTerms are what a verdict holds for. Every report of one states them.
type contestTerms struct {
	Measure      string        `json:"measure"`
	Queries      int           `json:"queries"`
	Pool         envelope.Pool `json:"pool"`
	Grades       rank.Scale    `json:"grades"`
	GradesStated bool          `json:"grades_stated"`
	Excluded     int           `json:"excluded_queries,omitzero"`
}

func (c *contest) terms() contestTerms {
	return contestTerms{c.options.Measure.String(), len(c.set.queries), c.options.Pool, c.options.Scale, c.set.stated != nil, c.excluded}
}

func (t contestTerms) paragraph() report.Paragraph {
	queries := report.Quantity(t.Queries, "query")
	if t.Excluded > 0 {
		queries += fmt.Sprintf(" (--judged-queries-only excludes %d more)", t.Excluded)
	}
	return report.Paragraph(fmt.Sprintf("%s over %s; %s.", t.Measure, queries, poolAndScale(t.Pool, t.Grades, t.GradesStated)))
}

func poolAndScale(pool envelope.Pool, scale rank.Scale, stated bool) string {
	text := fmt.Sprintf("%s pool, grades %s", pool, scale)
	if !stated {
		text += " (inferred; --grades states them)"
	}
	return text
}
