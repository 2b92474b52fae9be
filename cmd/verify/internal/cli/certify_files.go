package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/report"
)

const usualCounterexamples = "verify-counterexamples.json"

// readFiles puts the files' content into the options, and refuses a place to save that cannot be used.
func (c *certifyConfig) readFiles() error {
	if c.KnownFailures != "" {
		text, err := format.ReadText(c.KnownFailures, protocol.MaxLine)
		if err == nil {
			c.Options.KnownFailures, err = conformance.ParseKnownFailures(string(text))
		}
		if err != nil {
			return fmt.Errorf("--known-failures %s: %w", c.KnownFailures, err)
		}
	}
	if c.Replay != "" {
		c.Save = ""
		if err := c.readReplay(); err != nil {
			return fmt.Errorf("--replay %s: %w", c.Replay, err)
		}
	}
	if c.Save == format.Stdin {
		return errors.New("--save needs a file\nFor counterexamples on standard output, use --format json")
	}
	return checkOutput(c.Save, append(slices.Clone(c.Command), c.KnownFailures))
}

// readReplay takes the saved declaration, but for what is declared anew.
func (c *certifyConfig) readReplay() error {
	var saved struct {
		Contract  string                     `json:"contract"`
		Settings  []string                   `json:"settings"`
		Level     conformance.Level          `json:"required_level"`
		MinRecall float64                    `json:"min_recall"`
		Findings  []conformance.Finding      `json:"findings"`
		Known     []conformance.KnownFailure `json:"known_failures"`
	}
	text, err := format.ReadText(c.Replay, protocol.MaxLine)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &saved); err != nil {
		return fmt.Errorf("it is not a certificate in JSON: %w", err)
	}
	o := &c.Options
	o.Replay = append([]conformance.Finding{}, saved.Findings...)
	if o.Contract != "" && o.Contract != saved.Contract {
		return nil
	}
	o.Contract, o.Level, o.MinRecall = saved.Contract, cmp.Or(o.Level, saved.Level), cmp.Or(o.MinRecall, saved.MinRecall)
	if o.Settings == nil {
		o.Settings = saved.Settings
	}
	if c.KnownFailures == "" {
		o.KnownFailures = saved.Known
	}
	return nil
}

// save writes a certificate that has a new failure.
func (c certifyConfig) save(result *certifyResult) error {
	if c.Save == "" || !slices.ContainsFunc(result.Laws, func(o conformance.Outcome) bool { return o.Status == conformance.Failed }) {
		return nil
	}
	output := format.NewOutput(c.Save)
	defer exitOnInterrupt(output.Discard)()
	err := output.Write(func(w io.Writer) error { return report.WriteJSON(w, result.Certificate) })
	if err == nil {
		result.saved = c.Save
	} else if c.Save == usualCounterexamples {
		// A read-only working folder must not turn a verdict into an error.
		result.Warnings, err = append(result.Warnings, fmt.Sprintf("the counterexamples are not saved: %v", err)), nil
	}
	return err
}
