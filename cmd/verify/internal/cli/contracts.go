package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/mutants"
	"github.com/rankspec/rankspec/impl/report"
)

func newContractsCommand() *cobra.Command {
	var format report.Format
	cmd := &cobra.Command{
		Use:   "contracts [ID]",
		Short: "List the laws; show one with its formula and a worked example",
		Long: `List the laws that "verify certify" and "verify check" hold a ranker to.

Given a law's id, show its formula, a worked example and the faults that it catches. Given a
contract (bm25, tfidf, dense, rrf, hybrid or ndcg) or a fault's name, list the laws that concern it.`,
		Example: `  verify contracts
  verify contracts dense
  verify contracts bm25/idf-non-negative`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
			for _, entry := range lawEntries() {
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

// lawEntry is a law of certify, a check of a run file, or both under one id.
type lawEntry struct {
	conformance.Law `json:",inline"`
	Commands        []string `json:"commands"`
	// InRunFile is how check words a law that certify has too.
	InRunFile string               `json:"in_a_run_file,omitempty"`
	Example   *conformance.Example `json:"example,omitzero"`
	Catches   []mutants.Mutant     `json:"catches"`
}

type lawList struct {
	Laws []lawEntry `json:"laws"`
}

func lawEntries() []lawEntry {
	var entries []lawEntry
	faults := mutants.All()
	for _, law := range conformance.Laws() {
		catches := slices.DeleteFunc(slices.Clone(faults), func(m mutants.Mutant) bool { return !slices.Contains(m.Laws, law.ID) })
		entries = append(entries, lawEntry{Law: law, Commands: []string{"certify"}, Catches: catches})
	}
	for _, check := range conformance.Checks() {
		if at := slices.IndexFunc(entries, func(e lawEntry) bool { return e.ID == check.ID }); at >= 0 {
			entries[at].Commands, entries[at].InRunFile = append(entries[at].Commands, "check"), check.Statement
			continue
		}
		law := conformance.Law{ID: check.ID, Statement: check.Statement, Families: contract.Families()}
		if family, _, _ := strings.Cut(check.ID, "/"); family != "run" {
			law.Families = []contract.Family{contract.Family(family)}
		}
		entries = append(entries, lawEntry{Law: law, Commands: []string{"check"}})
	}
	return entries
}

func showLaws(cmd *cobra.Command, format report.Format, args []string) error {
	list := lawList{Laws: lawEntries()}
	if len(args) == 0 {
		return printResult(cmd, format, list, list.report)
	}
	if at := slices.IndexFunc(list.Laws, func(e lawEntry) bool { return e.ID == args[0] }); at >= 0 {
		entry := list.Laws[at]
		example, err := entry.Law.Example()
		if err != nil {
			return err
		}
		entry.Example = example
		return printResult(cmd, format, entry, entry.report)
	}
	if list.Laws = slices.DeleteFunc(list.Laws, func(e lawEntry) bool { return !e.concerns(args[0]) }); len(list.Laws) == 0 {
		return fmt.Errorf("no law, contract or fault is called %q\n'verify contracts' lists the laws", args[0])
	}
	return printResult(cmd, format, list, list.report)
}

func (e lawEntry) concerns(name string) bool {
	return slices.Contains(e.Families, contract.Family(name)) ||
		slices.ContainsFunc(e.Catches, func(m mutants.Mutant) bool { return m.Name == name })
}
