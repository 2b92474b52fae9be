package cli

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/report"
)

// sheetSize is how many documents an audit asks about at a time, unless told otherwise.
const sheetSize = 20

type auditFlags struct {
	experimentFlags
	require  requirementFlags
	sheet    sheetFlags
	options  experiment.AuditOptions
	rehearse string
	format   report.Format
}

func newAuditCommand() *cobra.Command {
	var f auditFlags
	cmd := &cobra.Command{
		Use:   "audit QRELS A B --require GOAL --plan FILE",
		Short: "Decide a gate by judging a random sample",
		Long: `Start or continue an audit: people judge a random sample until the evidence suffices, and the
outcome is wrong at most as often as --risk. It exits as a gate does.

Pass every filled-in sheet back with --judgments, or keep them in a folder that is QRELS. Commit the
plan with them: 'verify compare --accept audit --plan FILE' replays it. With no judgments yet, QRELS
may be left out. ` + projectHelp,
		Example: `  verify audit sheets/ new.run old.run --grades 0,1 --require better --plan audit.json -o sheets/1.csv`,
		Args:    projectOr(cobra.RangeArgs(2, 3)),
		RunE:    f.run,
	}
	f.addComparison(cmd)
	f.require.add(cmd)
	f.require.addEvidence(cmd)
	f.sheet.add(cmd)
	addFormatFlag(cmd, &f.format)
	o := &f.options
	addParsedFlag(cmd, &o.Risk, "risk", "", "`CHANCE` of a wrong outcome (default 0.05)", optional(positiveNumber))
	addParsedFlag(cmd, &o.Seed, "seed", "", "seed `N` of a new plan's sample (default 1)", optional(func(text string) (uint64, error) { return strconv.ParseUint(text, 10, 64) }))
	addParsedFlag(cmd, &o.Count, "count", "n", "pick `N` documents at a time (default 20; in a rehearsal, 1)", positiveInt)
	addListFlag(cmd, &o.CannotTell, "cannot-tell", "record that nobody can grade `QUERY,DOC`", parseQuestion)
	cmd.Flags().BoolVar(&o.Revise, "revise", false, "accept corrections to answers that the audit has used")
	addParsedFlag(cmd, &f.rehearse, "rehearse", "", "take each answer from `FILE`, where absent means 0, and write no plan", notEmpty)
	cmd.MarkFlagsMutuallyExclusive("rehearse", "output")
	return cmd
}

func parseQuestion(text string) (audit.Question, error) {
	i := strings.LastIndex(text, ",")
	if i < 0 {
		return audit.Question{}, errors.New("write a query's id and a document's, as in q1,d7")
	}
	return audit.Question{Query: text[:i], Doc: text[i+1:]}, nil
}

func (f *auditFlags) run(cmd *cobra.Command, args []string) error {
	c, p, err := f.configureOrLoad(cmd, args)
	if err != nil {
		return err
	}
	if err := cmp.Or(f.require.fillWithout(p, &c), f.follow(p, &c), f.sheet.check(c)); err != nil {
		return err
	}
	if len(c.Plans) == 0 && f.rehearse == "" {
		return errors.New("an audit needs --plan FILE, which records it, or --rehearse FILE")
	}
	x, err := openExperiment(c)
	if err != nil {
		return err
	}
	result, err := f.audit(x, c.Plans)
	if err != nil {
		return withPlanAdvice(err)
	}
	if f.sheet.path != "" && len(result.Picks) > 0 {
		if err := f.sheet.write(cmd, x, result.Picks); err != nil {
			return err
		}
		result.Sheet = f.sheet.path
	}
	if f.sheet.path == "-" {
		noteAll(cmd, result.Warnings)
	} else if err := printFor(p, cmd, f.format, result, result.Warnings); err != nil {
		return err
	}
	return exitOf(result.Outcome)
}

// audit works on the last of the plans.
func (f *auditFlags) audit(x *experiment.Experiment, plans []string) (*experiment.AuditResult, error) {
	o := f.options
	if f.rehearse != "" {
		o.Count = cmp.Or(o.Count, 1)
		return x.Rehearse(f.rehearse, o)
	}
	o.Plan, o.Count = plans[len(plans)-1], cmp.Or(o.Count, sheetSize)
	return x.Audit(o)
}
