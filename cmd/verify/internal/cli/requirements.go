package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/experiment"
)

// requirementFlags say what a gate requires.
type requirementFlags struct {
	// compared is the requirement of --require, and others those of --floor and --pin.
	compared experiment.Requirement
	others   []experiment.Requirement
	missing  string
	plans    []string
}

func (f *requirementFlags) add(cmd *cobra.Command) {
	addChoiceFlag(cmd, &f.compared.Goal, "require", "", "gate on A against B, by each measure", experiment.Better, experiment.NotWorse)
	cmd.Flags().Float64Var(&f.compared.Margin, "margin", 0, "the `DIFFERENCE` that better must exceed, or that not-worse may lose")
	addListFlag(cmd, &f.others, "floor", "require A to reach a score, as `MEASURE=SCORE`", parseFloor)
	addListFlag(cmd, &f.others, "pin", "require a document near the top, as `QUERY,DOC,TOP`", parsePin)
}

// addEvidence adds the flags that only a command which decides the gate has.
func (f *requirementFlags) addEvidence(cmd *cobra.Command) {
	addChoiceFlag(cmd, &f.missing, "missing", "", "what it means where B lacks a query or stops short", "empty")
	addListFlag(cmd, &f.plans, "plan", "an audit's plan, in `FILE`", notEmpty)
}

func (f *requirementFlags) fill(c *experiment.Config) error {
	c.Require, c.MissingEmpty, c.Plans = f.others, f.missing != "", f.plans
	switch {
	case f.compared.Goal != "":
		c.Require = slices.Concat([]experiment.Requirement{f.compared}, f.others)
	case f.compared != experiment.Requirement{}:
		return errors.New("--margin, --min-flip and --alpha need --require better or --require not-worse")
	}
	return nil
}

func parseFloor(text string) (experiment.Requirement, error) {
	i := strings.LastIndex(text, "=")
	floor, err := positiveNumber(text[i+1:])
	if i < 1 || err != nil {
		return experiment.Requirement{}, errors.New("write a measure and a score above 0, as in R@10=0.8")
	}
	return experiment.Requirement{Goal: experiment.AtLeast, Measure: strings.TrimSuffix(text[:i], ">"), Floor: floor}, nil
}

// parsePin splits at the last two commas, since a query's text may have its own.
func parsePin(text string) (experiment.Requirement, error) {
	parts := strings.Split(text, ",")
	last := len(parts) - 1
	top, err := positiveInt(parts[last])
	if last < 2 || err != nil {
		return experiment.Requirement{}, errors.New("write a query, a document and a rank, as in q1,d7,3")
	}
	return experiment.Requirement{Goal: experiment.Pinned, Query: strings.Join(parts[:last-1], ","), Doc: parts[last-1], Top: top}, nil
}

// exitOf returns the status that goes with an outcome.
func exitOf(outcome experiment.Outcome) error {
	switch outcome {
	case experiment.Passed:
		return nil
	case experiment.Undecided:
		return errUndecided
	}
	return errFailed
}
