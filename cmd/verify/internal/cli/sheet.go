package cli

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
)

// sheetFlags are the flags of the judging sheet.
type sheetFlags struct {
	path   string
	seed   uint64
	rubric rubricFlags
}

func (f *sheetFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.path, "output", "o", "", "write a judging sheet to `FILE`: CSV, or a workbook if it ends in .xlsx")
	f.rubric.add(cmd)
}

// check refuses a sheet that would replace an input, or somebody's work.
func (f *sheetFlags) check(c experiment.Config) error {
	if isStdout(f.path) {
		return nil
	}
	if slices.ContainsFunc(c.Plans, func(plan string) bool { return filepath.Clean(plan) == filepath.Clean(f.path) }) {
		return fmt.Errorf("the sheet %s is also the plan\nWrite to another path", f.path)
	}
	if err := checkOutput(f.path, c.Paths()); err != nil {
		return err
	}
	if info, err := os.Stat(f.path); err == nil && info.Mode().IsRegular() {
		qrels, err := format.ReadQrels([]string{f.path}, format.Options{})
		if err != nil || len(qrels.Judged()) > 0 {
			return fmt.Errorf("%s exists and is not a blank sheet, so judgments could be lost\nWrite to another path, and pass a filled-in sheet with --judgments", f.path)
		}
	}
	return nil
}

func (f *sheetFlags) write(cmd *cobra.Command, x *experiment.Experiment, questions []audit.Question) error {
	texts := map[string]string{}
	for _, query := range x.Queries() {
		texts[query.ID] = query.Text
	}
	rows := make([]format.SheetRow, len(questions))
	for i, q := range questions {
		doc := x.Document(q.Doc)
		rows[i] = format.SheetRow{Query: q.Query, Doc: q.Doc, QueryText: texts[q.Query], Title: doc.Title, Text: doc.Text}
	}
	// Sorted first, so that not even the seed gives away the order of the picks.
	slices.SortFunc(rows, func(a, b format.SheetRow) int {
		return cmp.Or(cmp.Compare(a.Query, b.Query), cmp.Compare(a.Doc, b.Doc))
	})
	rand.New(rand.NewPCG(f.seed, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	sheet := format.Sheet{Rows: rows, Scale: x.Labels().Stated} // An inferred scale may lack grades that the assessor needs.
	scale, err := x.Labels().Scale()
	if err != nil {
		return err
	}
	if sheet.Rubric, err = f.rubric.over(x.Labels().Rubric, scale); err != nil {
		return err
	}
	if strings.EqualFold(filepath.Ext(f.path), ".xlsx") {
		return writeOutput(cmd, f.path, nil, sheet.WriteWorkbook)
	}
	return writeOutput(cmd, f.path, nil, sheet.WriteCSV)
}
