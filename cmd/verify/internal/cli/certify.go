package cli

import (
	"errors"
	"math/rand/v2"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/impl/report"
)

type certifyCommand struct {
	certifyConfig
	format report.Format
}

func newCertifyCommand() *cobra.Command {
	var c certifyCommand
	cmd := &cobra.Command{
		Use:   "certify [flags] -- COMMAND…",
		Short: "Test a live ranker against the laws, and shrink what fails",
		Long: `Start a ranker in any language, and hold it to the laws of a contract on fixed and generated cases.
A fault is shrunk to a few documents, traced to a part of the formula, and saved for --replay.
"verify contracts" lists the laws.

The ranker reads one JSON request a line from standard input, and prints and flushes one reply:

  {"op": "index", "docs": [{"id": "d1", "title": "", "text": "…"}]}   {"ok": true}
  {"op": "search", "query": "…", "k": 10}                             {"hits": [{"id": "d1", "score": 1.2}]}
  {"op": "fuse", "rankings": [["a", "b"], ["b"]]}                     {"hits": […]}
  any other, such as add and delete, may get                          {"error": "unsupported"}

Exit status: 0 certified, 1 a law failed or a required one was not tested, 2 the ranker crashed,
hung or printed something that is no reply.

Contracts: ` + strings.Join(conformance.Contracts(), ", ") + `.`,
		Example: `  verify certify -- python3 conformance/adapters/bm25.py
  verify certify --contract bm25 --set k1=1.2 --format junit -- node my-ranker.mjs
  verify certify --contract any -- node my-search.mjs
  verify certify --replay verify-counterexamples.json -- node my-ranker.mjs
  verify certify --contract dense --min-recall 0.9 -- python3 my_index.py
  verify certify --contract lucene --opensearch http://localhost:9200 --shards 3`,
		RunE: c.execute,
	}
	flags, o := cmd.Flags(), &c.Options
	flags.StringVar(&o.Contract, "contract", "", "what the ranker must keep to, by `name` (default bm25)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("contract", cobra.FixedCompletions(conformance.Contracts(), cobra.ShellCompDirectiveNoFileComp)))
	flags.StringArrayVar(&o.Settings, "set", nil, "a setting of the contract, as `key=value`; repeatable")
	addLevelFlag(cmd, &o.Level)
	flags.Uint64Var(&o.Seed, "seed", conformance.DefaultSeed, "seed of the generated cases; 0 picks one at random")
	flags.IntVar(&o.Cases, "cases", conformance.DefaultCases, "generated cases for each law")
	flags.DurationVar(&o.Timeout, "timeout", conformance.DefaultTimeout, "longest wait for one reply, start-up included")
	addParsedFlag(cmd, &o.MinRecall, "min-recall", "", "treat a dense index as approximate, and demand this `share` of the exact top 10", positiveNumber)
	flags.BoolVar(&o.RequireAll, "require-all", false, "fail when an optional law is skipped")
	flags.StringArrayVar(&o.Require, "require", nil, "fail when the ranker lacks the operation of the law `ID`; repeatable")
	addParsedFlag(cmd, &c.KnownFailures, "known-failures", "", "a `FILE` of law ids that must fail, one a line; any other failure is new", notEmpty)
	addParsedFlag(cmd, &c.Replay, "replay", "", "try only the counterexamples in a saved `FILE` or a JSON certificate, under its contract", notEmpty)
	flags.StringVar(&c.Save, "save", usualCounterexamples, `where a new failure's counterexamples go: a `+"`FILE`"+`, or "" for nowhere`)
	cmd.MarkFlagsMutuallyExclusive("replay", "save")
	c.openSearch.add(cmd)
	addFormatFlag(cmd, &c.format)
	return cmd
}

func addLevelFlag(cmd *cobra.Command, level *conformance.Level) {
	addChoiceFlag(cmd, level, "level", "", "the least agreement that passes (default scaled)", conformance.Levels()...)
}

func (c *certifyCommand) execute(cmd *cobra.Command, ranker []string) error {
	switch o := &c.Options; {
	case o.Cases == 0:
		return errors.New("--cases 0 would test nothing")
	case o.Timeout == 0:
		return errors.New("--timeout must be above 0")
	case o.Seed == 0:
		o.Seed = 1 + uint64(rand.Uint32())
	}
	if err := c.openSearch.validate(); err != nil {
		return err
	}
	c.Command, c.Options.Progress = ranker, progressOf(cmd)
	result, err := c.run(cmd.Context())
	if result == nil {
		return err
	}
	if err = errors.Join(printWarned(cmd, c.format, result, result.Warnings, false), err); err != nil || result.Pass {
		return err
	}
	return errFailed
}
