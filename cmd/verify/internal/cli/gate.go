package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/project"
	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/runcheck"
	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/report"
)

func newGateCommand() *cobra.Command {
	var format report.Format
	var detail bool
	cmd := &cobra.Command{
		Use:   "gate [FILE]",
		Short: "Run all that rankspec.toml declares, and write every report",
		Long: `Run all that rankspec.toml, or FILE, declares. The reports and the runs go to rankspec-report/ beside
it, also when the input is bad. The exit status is the worst outcome: 2, then 1, then 3.`,
		Example: "  verify gate\n  verify gate nightly.toml --format markdown",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := append(args, project.FileName)[0]
			result, err := runGate(cmd, path, detail)
			if err != nil {
				return err
			}
			view := result.Report()
			err = project.WriteReports(path, result, view)
			if format == report.JSON {
				err = errors.Join(err, report.WriteJSON(cmd.OutOrStdout(), result))
			} else {
				err = errors.Join(err, printReport(cmd, format, view, detail))
			}
			if err != nil {
				return err
			}
			notef(cmd, "the reports are in %s", project.ReportDir(path))
			return result.exit()
		},
	}
	addFormatFlag(cmd, &format)
	cmd.Flags().BoolVarP(&detail, "per-query", "q", false, "add every table and each query")
	return cmd
}

// runGate runs every part of a project, whatever becomes of the others. It fails only if there is nowhere to report.
func runGate(cmd *cobra.Command, path string, perQuery bool) (*gateResult, error) {
	if !namesProject([]string{path}) {
		return nil, fmt.Errorf("%s is not a .toml file\nTo gate runs with no project file, use 'verify compare --require'", path)
	}
	if err := project.RemoveReports(path); err != nil {
		return nil, err
	}
	result := &gateResult{}
	p, err := project.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, err
	} else if err != nil {
		result.addError("project", err)
		return result, nil
	}
	if len(p.Require) > 0 {
		if result.Comparison, err = compareProject(cmd, p, perQuery); err != nil {
			result.addError("gate", err)
		} else {
			result.add("gate", result.Comparison.Gate.Outcome, result.Comparison.Report())
		}
	}
	for i := range p.Certify {
		result.certify(cmd, p, i)
	}
	for i, check := range p.Check {
		result.check(cmd, fmt.Sprint("check-", i+1), check)
	}
	return result, nil
}

func (r *gateResult) certify(cmd *cobra.Command, p *project.Project, i int) {
	c, name := p.Certify[i], fmt.Sprint("certify-", i+1)
	save, err := project.Counterexamples(p.Path, i+1)
	if err != nil {
		r.addError(name, err)
		return
	}
	certified, err := certifyConfig{
		Command: c.Command, Dir: p.Dir(), KnownFailures: c.KnownFailures, Save: save,
		Options: conformance.Options{
			Contract: c.Contract, Settings: c.Set, Level: c.Level, Seed: c.Seed, Cases: c.Cases, Timeout: c.Timeout.Duration,
			MinRecall: c.MinRecall, RequireAll: c.RequireAll, Require: c.Require, Progress: progressOf(cmd),
		},
	}.run(cmd.Context())
	if err != nil {
		r.addError(name, err)
		return
	}
	r.Certify = append(r.Certify, certified)
	r.add(name, outcomeOf(certified.Pass), certified.Report())
}

func (r *gateResult) check(cmd *cobra.Command, name string, c project.Check) {
	checked, err := checkConfig{
		Run: c.Run, Fixture: c.Fixture, Contract: c.Contract, Settings: c.Set, Inputs: c.Input, Split: c.Split,
		Options: runcheck.Options{Level: c.Level, Depth: int(c.Depth), Decimals: int(c.Decimals), Progress: progressOf(cmd)},
	}.run(cmd.Context())
	if err != nil {
		r.addError(name, err)
		return
	}
	r.Check = append(r.Check, checked)
	r.add(name, outcomeOf(checked.Pass), checked.Report())
}

func outcomeOf(pass bool) experiment.Outcome {
	if pass {
		return experiment.Passed
	}
	return experiment.Failed
}

func compareProject(cmd *cobra.Command, p *project.Project, perQuery bool) (*experiment.Result, error) {
	c, err := p.Experiment()
	if err != nil {
		return nil, err
	}
	c.PerQuery, c.Progress = perQuery, progressOf(cmd)
	if err := p.Collect(cmd.Context(), &c, false, feedbackOf(cmd)); err != nil {
		return nil, err
	}
	compare := func() (*experiment.Result, error) {
		x, err := openExperiment(c)
		if err != nil {
			return nil, err
		}
		return x.Compare()
	}
	result, err := compare()
	if errors.Is(err, audit.ErrChanged) && p.NeedsJudgments() {
		// The plan of an earlier change is still committed. Without it the gate can only lack evidence.
		c.Plans, c.Warnings = nil, append(c.Warnings, "no audit counts here; "+withPlanAdvice(err).Error())
		return compare()
	}
	return result, withPlanAdvice(err)
}
