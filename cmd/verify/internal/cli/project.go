package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/project"
	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/report"
)

const projectHelp = "With no arguments, or the name of a .toml file, the inputs are those of rankspec.toml."

// namesProject reports whether a command is to take its inputs from a project file.
func namesProject(args []string) bool {
	return len(args) == 0 || len(args) == 1 && strings.EqualFold(filepath.Ext(args[0]), ".toml")
}

// projectOr allows a project file in place of a command's usual arguments.
func projectOr(usual cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if namesProject(args) {
			return nil
		}
		return usual(cmd, args)
	}
}

// configureOrLoad returns the Config of the arguments [QRELS] A B, or that of a project file with the project.
func (f *experimentFlags) configureOrLoad(cmd *cobra.Command, args []string) (experiment.Config, *project.Project, error) {
	if !namesProject(args) {
		return f.configure(cmd, args[:len(args)-2], args[len(args)-2:]), nil, nil
	}
	p, err := project.Load(append(args, project.FileName)[0])
	if err != nil {
		return experiment.Config{}, nil, fmt.Errorf("%w\nOr name the inputs: %s", err, cmd.UseLine())
	}
	c, err := p.Experiment()
	if err = cmp.Or(err, f.addTo(&c, p)); err != nil {
		return c, nil, err
	}
	c.Progress = progressOf(cmd)
	if err := p.Collect(cmd.Context(), &c, true, feedbackOf(cmd)); err != nil {
		return c, nil, errors.New(project.InKeys(err.Error()))
	}
	return c, p, nil
}

// addTo lets flags add grades and titles to a project's. Any other input could differ from the gate's, and is refused.
func (f *experimentFlags) addTo(c *experiment.Config, p *project.Project) error {
	rest := *f
	given := &rest.config
	c.Judgments, c.ModelLabels = slices.Concat(c.Judgments, given.Judgments), slices.Concat(c.ModelLabels, given.ModelLabels)
	c.Corpus = cmp.Or(given.Corpus, c.Corpus)
	given.Judgments, given.ModelLabels, given.Corpus = nil, nil, ""
	if given.Pool == envelope.FixedPool {
		given.Pool = ""
	}
	switch {
	case len(c.Runs) == 0:
		return fmt.Errorf("%s has no [candidate], so there is nothing to judge", p.Path)
	case !reflect.DeepEqual(rest, experimentFlags{}):
		return fmt.Errorf("%s gives the inputs and the measures; flags can only add --judgments, --model-labels and --corpus\nSet the rest in the file, or name the runs", p.Path)
	}
	return nil
}

// fillWithout is fill where there is no project. A project's requirements stand as they are.
func (f *requirementFlags) fillWithout(p *project.Project, c *experiment.Config) error {
	if p == nil {
		return f.fill(c)
	}
	if !reflect.DeepEqual(*f, requirementFlags{}) {
		return fmt.Errorf("%s gives the requirements and the plan\nSet them there, or name the runs", p.Path)
	}
	return nil
}

// follow takes an audit's terms from the project, if there is one.
func (f *auditFlags) follow(p *project.Project, c *experiment.Config) error {
	switch {
	case p == nil:
	case f.options.Risk != nil || f.options.Seed != nil:
		return fmt.Errorf("set the risk and the seed in the [audit] table of %s", p.Path)
	default:
		c.Plans, f.options.Risk, f.options.Seed = p.Plans(), p.Audit.Risk, p.Audit.Seed
	}
	return nil
}

func withPlanAdvice(err error) error {
	if errors.Is(err, audit.ErrChanged) {
		return fmt.Errorf("%w\nIf that plan was for an earlier change, delete it", err)
	}
	return err
}

// inKeys is a report whose advice names a project's keys.
type inKeys struct{ view *report.Report }

func (r inKeys) Report() *report.Report {
	project.Reword(r.view)
	return r.view
}

// printFor is printWarned for a command that may have taken its inputs from a project.
func printFor[T interface{ Report() *report.Report }](p *project.Project, cmd *cobra.Command, format report.Format, result T, warnings []string) error {
	if p == nil || format == report.JSON {
		return printWarned(cmd, format, result, warnings, false)
	}
	return printWarned(cmd, format, inKeys{result.Report()}, warnings, false)
}
