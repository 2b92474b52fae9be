package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/report"
)

func newConvertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert",
		Short: "Write a run or judgments in another form",
		Long: `Write a run or judgments in another form. The input may have any form that verify reads.
An output path that ends in .gz, .zst or .xz is compressed.`,
		Example: `  verify convert run bm25.run --to parquet -o bm25.parquet
  verify convert judgments quepid.csv --queries queries.tsv --to trec -o qrels.txt`,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say what the file holds, as some forms can hold either\nUse 'verify convert run FILE' or 'verify convert judgments FILE'")
		},
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
	}
	cmd.AddCommand(newConvertRunCommand(), newConvertJudgmentsCommand())
	return cmd
}

// convertFlags say where the result goes, and in which form.
type convertFlags struct {
	form   format.Form
	output string
}

func (f *convertFlags) add(cmd *cobra.Command, forms []format.Form) {
	addChoiceFlag(cmd, &f.form, "to", format.TREC, "the form to write", forms...)
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write to this `FILE` (default standard output)")
}

func newConvertRunCommand() *cobra.Command {
	var input inputFlags
	var to convertFlags
	cmd := &cobra.Command{
		Use:   "run RUN",
		Short: "Write a run in another form",
		Long: `Write a run in another form. Hits are ordered by score, then by id from last to first, and ranked
from 1. Scores read back exactly; msmarco has none, and keeps only the order.`,
		Example: `  verify convert run bm25.run --to json -o bm25.json
  verify convert run hits.csv --column doc=sku --column score=similarity -o hits.run.gz`,
		Args: cobra.ExactArgs(1),
	}
	input.addColumnFlag(cmd)
	input.addDropSelfHits(cmd)
	to.add(cmd, format.RunForms())
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := checkOutput(to.output, paths); err != nil {
			return err
		}
		runs, err := input.readRuns(cmd, paths)
		if err != nil {
			return err
		}
		noteContradiction(cmd, runs[0])
		return writeRun(cmd, to.output, paths, runs[0], to.form)
	}
	return cmd
}

func newConvertJudgmentsCommand() *cobra.Command {
	var input experimentFlags
	var to convertFlags
	cmd := &cobra.Command{
		Use:     "judgments QRELS...",
		Aliases: []string{"qrels"},
		Short:   "Write judgments in another form, or merge several files",
		Long: `Write judgments in another form, merged and sorted. Each QRELS is a judgments file, a workbench
store, a built-in fixture's name or a folder in BEIR layout. Unjudged documents are left out.

The forms quepid and opensearch are keyed by query text, and the others by id. --queries maps one
to the other, in both directions.`,
		Example: `  verify convert judgments quepid.csv --queries queries.tsv -o qrels.txt
  verify convert judgments qrels.txt sheet.csv --queries queries.tsv --to opensearch`,
		Args: cobra.MinimumNArgs(1),
	}
	input.input.add(cmd)
	addParsedFlag(cmd, &input.config.Queries, "queries", "", "`FILE` of queries, which maps their ids to their text and back", notEmpty)
	to.add(cmd, format.QrelsForms())
	cmd.RunE = func(cmd *cobra.Command, sources []string) error {
		c, err := withFixtures(input.configure(cmd, sources, nil))
		if err = cmp.Or(err, format.CheckStdinOnce(c.Paths())); err != nil {
			return err
		}
		set, err := labels.Load(c.Sources(), c.Input)
		if err != nil {
			return err
		}
		if set.Models != nil {
			return fmt.Errorf("some grades are the labels of %s, and would pass for people's once converted\nGive their file as it is, with --model-labels", report.Names(set.Models))
		}
		qrels := set.People
		if to.form == format.Quepid || to.form == format.OpenSearch {
			if qrels, err = format.KeyByText(qrels, set.Queries); err != nil {
				return err
			}
		}
		return writeOutput(cmd, to.output, c.Paths(), func(w io.Writer) error { return format.WriteQrels(w, qrels, to.form) })
	}
	return cmd
}
