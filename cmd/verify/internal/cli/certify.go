package cli

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/report"
)

type certifyCommand struct {
	options    conformance.Options
	files      certifyFiles
	openSearch openSearchSubjectFlags
	format     report.Format
}

func newCertifyCommand() *cobra.Command {
	var c certifyCommand
	cmd := &cobra.Command{
		Use:   "certify [flags] -- COMMAND…",
		Short: "Test a live ranker against the laws, and shrink what fails",
		Long: `Start a ranker in any language, and hold it to the laws of a contract on fixed and generated cases.
A fault is shrunk to a few documents, named if it is a known one, and saved for --replay.
"verify contracts" lists the laws.

The ranker reads one JSON request a line from standard input, and prints and flushes one reply:

  {"op": "index", "docs": [{"id": "d1", "title": "", "text": "…"}]}   {"ok": true}
  {"op": "search", "query": "…", "k": 10}                             {"hits": [{"id": "d1", "score": 1.2}]}
  {"op": "fuse", "rankings": [["a", "b"], ["b"]]}                     {"hits": […]}
  any other, such as add and delete, may get                          {"error": "unsupported"}

Exit status: 0 certified, 1 a law failed or a required one was not tested, 2 the ranker crashed,
hung or printed something that is no reply.

Contracts: ` + strings.Join(claim.Names(), ", ") + `.`,
		Example: `  verify certify -- python3 conformance/adapters/bm25.py
  verify certify --contract bm25 --set k1=1.2 --format junit -- node my-ranker.mjs
  verify certify --replay verify-counterexamples.json -- node my-ranker.mjs
  verify certify --contract dense --min-recall 0.9 -- python3 my_index.py
  verify certify --contract lucene --opensearch http://localhost:9200 --shards 3`,
		RunE: c.run,
	}
	flags, o := cmd.Flags(), &c.options
	flags.StringVar(&o.Contract, "contract", "bm25", "the formula that the ranker must compute, by `name`")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("contract", cobra.FixedCompletions(claim.Names(), cobra.ShellCompDirectiveNoFileComp)))
	flags.StringArrayVar(&o.Settings, "set", nil, "a setting of the contract, as `key=value`; repeatable")
	addChoiceFlag(cmd, &o.Level, "level", conformance.Scaled, "the least agreement that passes", conformance.Levels()...)
	flags.Uint64Var(&o.Seed, "seed", conformance.DefaultSeed, "seed of the generated cases; 0 picks one at random")
	flags.IntVar(&o.Cases, "cases", conformance.DefaultCases, "generated cases for each law")
	flags.DurationVar(&o.Timeout, "timeout", conformance.DefaultTimeout, "longest wait for one reply, start-up included")
	flags.Float64Var(&o.MinRecall, "min-recall", 0, "treat a dense index as approximate, and demand this `share` of the exact top 10")
	flags.BoolVar(&o.RequireAll, "require-all", false, "fail when an optional law is skipped")
	c.files.add(cmd)
	c.openSearch.add(cmd)
	addFormatFlag(cmd, &c.format)
	return cmd
}

func (c *certifyCommand) run(cmd *cobra.Command, ranker []string) error {
	plan, err := c.plan(cmd, ranker)
	if err != nil {
		return err
	}
	certificate, err := c.certify(cmd.Context(), plan, ranker)
	if err != nil {
		return err
	}
	certificate.Version, certificate.Command = version(), c.command(certificate, ranker)
	view := certificateView{Certificate: certificate, ranker: shellescape.QuoteCommand(c.subjectArgs(ranker))}
	view.saved, err = c.files.save(cmd, certificate)
	if err = errors.Join(printResult(cmd, c.format, certificate, view.report), err); err != nil || certificate.Pass {
		return err
	}
	return errFailed
}

func (c *certifyCommand) plan(cmd *cobra.Command, ranker []string) (*conformance.Plan, error) {
	o, changed := &c.options, cmd.Flags().Changed
	switch {
	case c.openSearch.chosen() == (len(ranker) > 0):
		return nil, errors.New("name one ranker: a command after --, or a cluster with --opensearch\nFor example: verify certify -- python3 my_ranker.py")
	case o.Cases == 0:
		return nil, errors.New("--cases 0 would test nothing")
	case o.Timeout == 0:
		return nil, errors.New("--timeout must be above 0")
	case changed("min-recall") && o.MinRecall == 0:
		return nil, errors.New("--min-recall 0 would demand nothing")
	}
	if o.Seed == 0 {
		o.Seed = 1 + uint64(rand.Uint32())
	}
	if !changed("level") {
		o.Level = ""
	}
	o.Progress = progressOf(cmd)
	if err := errors.Join(c.openSearch.validate(), c.files.read(cmd, o, ranker)); err != nil {
		return nil, err
	}
	return conformance.NewPlan(*o)
}

// certify starts the ranker and ends it again, also when this program is told to stop.
func (c *certifyCommand) certify(ctx context.Context, plan *conformance.Plan, ranker []string) (*conformance.Certificate, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	closed := make(chan struct{})
	defer close(closed)
	defer exitOnInterrupt(func() { cancel(); <-closed })()

	subject, closeSubject, err := c.open(ctx, ranker)
	if err != nil {
		return nil, err
	}
	certificate, err := plan.Certify(ctx, subject)
	if err = errors.Join(err, closeSubject()); ctx.Err() != nil {
		return nil, exitStatus(interruptedStatus)
	}
	return certificate, err
}

func (c *certifyCommand) open(ctx context.Context, ranker []string) (subject protocol.Subject, closeSubject func() error, err error) {
	if c.openSearch.chosen() {
		return c.openSearch.open(ctx)
	}
	process, err := protocol.Start(ranker[0], ranker[1:]...)
	if err != nil {
		return nil, nil, err
	}
	return process, process.Close, nil
}

func (c *certifyCommand) subjectArgs(ranker []string) []string {
	if c.openSearch.chosen() {
		return c.openSearch.args()
	}
	return ranker
}

// command is the command line that gives the same certificate.
func (c *certifyCommand) command(certificate *conformance.Certificate, ranker []string) string {
	words := []string{"verify", "certify", "--contract", certificate.Contract}
	add := func(needed bool, more ...string) {
		if needed {
			words = append(words, more...)
		}
	}
	for _, pair := range certificate.Settings {
		add(true, "--set", pair)
	}
	add(true, "--level", string(certificate.RequiredLevel), "--seed", strconv.FormatUint(certificate.Seed, 10))
	add(certificate.Cases != conformance.DefaultCases, "--cases", strconv.Itoa(certificate.Cases))
	add(c.options.Timeout != conformance.DefaultTimeout, "--timeout", certificate.Timeout)
	add(certificate.MinRecall > 0, "--min-recall", strconv.FormatFloat(certificate.MinRecall, 'g', -1, 64))
	add(certificate.RequireAll, "--require-all")
	add(c.files.knownFailures != "", "--known-failures", c.files.knownFailures)
	add(certificate.Replay, "--replay", c.files.replay)
	add(!c.openSearch.chosen(), "--")
	return shellescape.QuoteCommand(append(words, c.subjectArgs(ranker)...))
}
