package cli

import (
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

// inputFlags are the flags that say how to read files.
type inputFlags struct {
	columns      columnFlag
	dropSelfHits bool
	order        rank.Order
	collapse     regexpFlag
	labels       labelsFlag
	combine      format.Combine
}

// addColumnFlag is add for a command that reads no judgments.
func (f *inputFlags) addColumnFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&f.columns, "column", "read a table's column in a role, such as grade=final_rating; repeatable")
}

func (f *inputFlags) add(cmd *cobra.Command) {
	f.addColumnFlag(cmd)
	cmd.Flags().Var(&f.labels, "labels", "grades that are words, as in Exact=2,Partial=1,Irrelevant=0")
	addChoiceFlag(cmd, &f.combine, "combine", "", "which grade stands where one file has several", format.LowestGrade, format.MedianGrade, format.HighestGrade)
}

// addRunFlags adds the flags of every command that reads a run.
func (f *inputFlags) addRunFlags(cmd *cobra.Command) {
	addChoiceFlag(cmd, &f.order, "order", "", "what orders a run whose ranks, or else lines, differ from its scores", rank.ByScore, rank.ByRank)
	cmd.Flags().Var(&f.collapse, "collapse", "delete this from each id of a run, and keep each document's best chunk")
}

// addDropSelfHits is addRunFlags, and the flag for commands that score runs.
func (f *inputFlags) addDropSelfHits(cmd *cobra.Command) {
	f.addRunFlags(cmd)
	cmd.Flags().BoolVar(&f.dropSelfHits, "drop-self-hits", false, "leave out each document whose id is its query's id, as BEIR does")
}

func (f *inputFlags) options(cmd *cobra.Command) format.Options {
	return format.Options{
		Columns:      format.Columns(f.columns),
		Labels:       f.labels.Labels,
		Combine:      f.combine,
		DropSelfHits: f.dropSelfHits,
		Order:        f.order,
		Collapse:     f.collapse.Regexp,
		Note:         func(note string) { notef(cmd, "%s", note) },
	}
}

// readRuns is [format.ReadRuns], with the garbage collector set to suit it.
func (f *inputFlags) readRuns(cmd *cobra.Command, paths []string) ([]*rank.Run, error) {
	defer tuneGC(paths)()
	return format.ReadRuns(paths, f.options(cmd))
}

// noteContradiction is for commands that write a run anew, and so replace its ranks.
func noteContradiction(cmd *cobra.Command, run *rank.Run) {
	if warning := contradiction(run); warning != "" {
		notef(cmd, "%s", warning)
	}
}

// contradiction says where a run's ranks or lines contradict its scores, if they do.
func contradiction(run *rank.Run) string {
	stating := "ranks"
	if run.Source.ScoreOnly {
		stating = "lines"
	}
	for _, query := range run.Queries() {
		if run.Source.Stated[query].Contradicts {
			return fmt.Sprintf("the %s of %s contradict its scores, as in query %q; the scores decide, highest first, unless you give --order rank", stating, run.Name, query)
		}
	}
	return ""
}

// writeRun writes a run to a file, or to standard output for "", and says what the form cannot hold.
func writeRun(cmd *cobra.Command, path string, inputs []string, run *rank.Run, form format.Form) error {
	if lost := format.LostInWriting(run, form); lost != "" {
		notef(cmd, "%s", lost)
	}
	return writeOutput(cmd, path, inputs, func(w io.Writer) error { return format.WriteRun(w, run, form) })
}

// labelsFlag adds up its values.
type labelsFlag struct {
	format.Labels
	text string
}

func (l *labelsFlag) Type() string   { return "LIST" }
func (l *labelsFlag) String() string { return l.text }

func (l *labelsFlag) Set(text string) (err error) {
	l.text = strings.TrimPrefix(l.text+","+text, ",")
	l.Labels, err = format.ParseLabels(l.text)
	return err
}

type regexpFlag struct{ *regexp.Regexp }

func (r *regexpFlag) Type() string { return "REGEXP" }

func (r *regexpFlag) String() string {
	if r.Regexp == nil {
		return ""
	}
	return r.Regexp.String()
}

func (r *regexpFlag) Set(pattern string) (err error) {
	r.Regexp, err = regexp.Compile(pattern)
	return err
}

// columnFlag collects --column ROLE=NAME.
type columnFlag format.Columns

func (c *columnFlag) String() string { return "" }
func (c *columnFlag) Type() string   { return "ROLE=NAME" }

func (c *columnFlag) Set(pair string) error {
	word, name, _ := strings.Cut(pair, "=")
	role, err := format.ParseRole(word)
	if err != nil {
		return err
	}
	if name == "" {
		return fmt.Errorf("write %s=NAME", role)
	}
	if *c == nil {
		*c = columnFlag{}
	}
	(*c)[role] = append((*c)[role], name)
	return nil
}

// GetSlice returns the flag's values as they were given, like pflag's own repeatable flags.
func (c *columnFlag) GetSlice() []string {
	var pairs []string
	for _, role := range slices.Sorted(maps.Keys(*c)) {
		for _, name := range (*c)[role] {
			pairs = append(pairs, role.String()+"="+name)
		}
	}
	return pairs
}
