package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
)

const qrelsHelp = `QRELS is a judgments file or a folder of them, a workbench store, a built-in fixture's name or a
folder in BEIR layout; --judgments adds more.`

// experimentFlags fill an [experiment.Config].
type experimentFlags struct {
	input  inputFlags
	config experiment.Config
}

// addSources adds the flags that, with QRELS, give the judgments, the queries and the scale.
func (f *experimentFlags) addSources(cmd *cobra.Command) {
	c := &f.config
	f.input.add(cmd)
	f.input.addDropSelfHits(cmd)
	addListFlag(cmd, &c.Judgments, "judgments", "further judgments in `FILE`, such as a filled-in sheet", notEmpty)
	addListFlag(cmd, &c.ModelLabels, "model-labels", "a model's grades in `FILE`, which never enter a proof", notEmpty)
	addParsedFlag(cmd, &c.Queries, "queries", "", "`FILE` of queries that count, judged or not", notEmpty)
	addParsedFlag(cmd, &c.Split, "split", "", "keep only the queries of the split `NAME`", notEmpty)
	addParsedFlag(cmd, &c.Grades, "grades", "", "every grade that a document can get, a `LIST` such as 0,1,2,3", rank.ParseScale)
	cmd.Flags().BoolVar(&c.ListedOnly, "listed-queries-only", false, "leave out the judged queries that --queries lacks")
}

// addMeasures adds -m, -l and --pool.
func (f *experimentFlags) addMeasures(cmd *cobra.Command) {
	c := &f.config
	cmd.Flags().StringArrayVarP(&c.Measures, "measure", "m", nil, "`NAME` of a measure (default nDCG@5)")
	common := []string{"nDCG@5", "nDCG@10", "P@10", "R@100", "AP", "RR@10", "Success@5", "RBP"}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("measure", cobra.FixedCompletions(common, cobra.ShellCompDirectiveNoFileComp)))
	addParsedFlag(cmd, &c.Level, "level", "l", "lowest `GRADE` that is relevant (default 1)", positiveNumber)
	addChoiceFlag(cmd, &c.Pool, "pool", envelope.FixedPool, "whether documents that no run retrieved may be relevant", envelope.FixedPool, envelope.OpenPool)
}

// addComparison adds the flags of every command that compares two runs.
func (f *experimentFlags) addComparison(cmd *cobra.Command) {
	f.addSources(cmd)
	f.addMeasures(cmd)
	c := &f.config
	cmd.Flags().BoolVar(&c.JudgedOnly, "judged-queries-only", false, "leave out the queries that have no judgments")
	addParsedFlag(cmd, &c.Corpus, "corpus", "", "`FILE` of documents, for their titles and text", notEmpty)
}

// configure returns the Config for the given sources of judgments and runs.
func (f *experimentFlags) configure(cmd *cobra.Command, qrels, runs []string) experiment.Config {
	c := f.config
	c.Judgments, c.Runs = slices.Concat(qrels, c.Judgments), experiment.Files(runs...)
	c.Input, c.Progress = f.input.options(cmd), progressOf(cmd)
	return c
}

// withFixtures loads the built-in fixtures that a Config names among its judgments.
func withFixtures(c experiment.Config) (experiment.Config, error) {
	for _, name := range c.Judgments {
		if !fixtures.IsBuiltIn(name) {
			continue
		}
		fixture, err := fixtures.Load(name, c.Input)
		if err != nil {
			return c, err
		}
		c.Collections = append(slices.Clip(c.Collections), labels.Collection{Name: name, Collection: fixture.Collection})
	}
	c.Judgments = slices.DeleteFunc(slices.Clone(c.Judgments), fixtures.IsBuiltIn)
	return c, nil
}

// openExperiment is [experiment.Open] with the built-in fixtures, and the garbage collector set to suit it.
func openExperiment(c experiment.Config) (*experiment.Experiment, error) {
	c, err := withFixtures(c)
	if err != nil {
		return nil, err
	}
	defer tuneGC(c.Paths())()
	return experiment.Open(c)
}
