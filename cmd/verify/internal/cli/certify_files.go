package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/report"
)

// certifyFiles are the files that certify reads and writes.
type certifyFiles struct {
	knownFailures, replay, saveTo string
	inputs                        []string
}

func (f *certifyFiles) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.knownFailures, "known-failures", "", "a `FILE` of law ids that must fail, one a line; any other failure is new")
	flags.StringVar(&f.replay, "replay", "", "try only the counterexamples in a saved `FILE` or a JSON certificate, under its contract")
	flags.StringVar(&f.saveTo, "save", "verify-counterexamples.json", `where a new failure's counterexamples go: a `+"`FILE`"+`, or "" for nowhere`)
	cmd.MarkFlagsMutuallyExclusive("replay", "save")
}

// read puts the files' content into the options, and refuses a place to save that cannot be used.
func (f *certifyFiles) read(cmd *cobra.Command, o *conformance.Options, ranker []string) error {
	if cmd.Flags().Changed("known-failures") {
		text, err := readText(f.knownFailures)
		if err == nil {
			o.KnownFailures, err = conformance.ParseKnownFailures(string(text))
		}
		if err != nil {
			return fmt.Errorf("--known-failures %s: %w", f.knownFailures, err)
		}
	}
	if cmd.Flags().Changed("replay") {
		f.saveTo = ""
		if err := f.readReplay(cmd, o); err != nil {
			return fmt.Errorf("--replay %s: %w", f.replay, err)
		}
	}
	if f.saveTo == format.Stdin {
		return errors.New("--save needs a file\nFor counterexamples on standard output, use --format json")
	}
	f.inputs = append(slices.Clone(ranker), f.knownFailures)
	return checkOutput(f.saveTo, f.inputs)
}

// readReplay takes the saved declaration, but for what the command line declares anew.
func (f *certifyFiles) readReplay(cmd *cobra.Command, o *conformance.Options) error {
	var saved struct {
		Contract  string                     `json:"contract"`
		Settings  []string                   `json:"settings"`
		Level     conformance.Level          `json:"required_level"`
		MinRecall float64                    `json:"min_recall"`
		Findings  []conformance.Finding      `json:"findings"`
		Known     []conformance.KnownFailure `json:"known_failures"`
	}
	text, err := readText(f.replay)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &saved); err != nil {
		return fmt.Errorf("it is not a certificate in JSON: %w", err)
	}
	o.Replay = append([]conformance.Finding{}, saved.Findings...)
	changed := cmd.Flags().Changed
	if changed("contract") && o.Contract != saved.Contract {
		return nil
	}
	o.Contract, o.Level, o.MinRecall = saved.Contract, cmp.Or(o.Level, saved.Level), cmp.Or(o.MinRecall, saved.MinRecall)
	if !changed("set") {
		o.Settings = saved.Settings
	}
	if !changed("known-failures") {
		o.KnownFailures = saved.Known
	}
	return nil
}

// readText reads a small file as an editor or a shell may have saved it.
func readText(path string) ([]byte, error) {
	file, err := format.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), protocol.MaxLine+1))
	if len(text) > protocol.MaxLine {
		return nil, fmt.Errorf("it is over the limit of %d MiB", protocol.MaxLine>>20)
	}
	return text, err
}

// save writes a certificate that has a new failure, and returns where.
func (f *certifyFiles) save(cmd *cobra.Command, certificate *conformance.Certificate) (string, error) {
	if f.saveTo == "" || !slices.ContainsFunc(certificate.Laws, func(o conformance.Outcome) bool { return o.Status == conformance.Failed }) {
		return "", nil
	}
	err := writeOutput(cmd, f.saveTo, f.inputs, func(w io.Writer) error { return report.WriteJSON(w, certificate) })
	if err == nil {
		return f.saveTo, nil
	}
	if cmd.Flags().Changed("save") {
		return "", err
	}
	// A read-only working folder must not turn a verdict into an error.
	notef(cmd, "the counterexamples are not saved: %v", err)
	return "", nil
}
