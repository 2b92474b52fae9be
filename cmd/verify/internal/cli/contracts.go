package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/impl/report"
)

func newContractsCommand() *cobra.Command {
	var format report.Format
	cmd := &cobra.Command{
		Use:   "contracts [ID]",
		Short: "List the laws; show one with its formula and a worked example",
		Long: `List the laws that "verify certify" and "verify check" hold a ranker to.

Given a law's id, show its formula, a worked example and the faults that it catches. Given a
contract such as bm25, or a fault's name, list the laws that concern it.`,
		Example: `  verify contracts
  verify contracts dense
  verify contracts bm25/idf-non-negative`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
			for _, entry := range conformance.Laws() {
				if len(args) == 0 {
					ids = append(ids, cobra.CompletionWithDesc(entry.ID, entry.Statement))
				}
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error { return showLaws(cmd, format, args) },
	}
	addChoiceFlag(cmd, &format, "format", report.Text, "report format", report.Text, report.JSON, report.Markdown)
	return cmd
}

// lawEntry is a law with its worked example.
type lawEntry struct {
	conformance.Law `json:",inline"`
	Example         *conformance.Example `json:"example,omitzero"`
}

type lawList struct {
	Laws []conformance.Law `json:"laws"`
}

func showLaws(cmd *cobra.Command, format report.Format, args []string) error {
	list := lawList{Laws: conformance.Laws()}
	if len(args) == 0 {
		return printResult(cmd, format, list, list.report)
	}
	if at := slices.IndexFunc(list.Laws, func(l conformance.Law) bool { return l.ID == args[0] }); at >= 0 {
		example, err := list.Laws[at].Example()
		if err != nil {
			return err
		}
		entry := lawEntry{list.Laws[at], example}
		return printResult(cmd, format, entry, entry.report)
	}
	list.Laws = slices.DeleteFunc(list.Laws, func(l conformance.Law) bool { return !l.Concerns(args[0]) })
	if len(list.Laws) == 0 {
		return fmt.Errorf("no law, contract or fault is called %q\n'verify contracts' lists the laws", args[0])
	}
	return printResult(cmd, format, list, list.report)
}
