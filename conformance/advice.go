package conformance

import (
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/kind"
	"github.com/rankspec/rankspec/conformance/internal/law"
)

// reviewFormula follows up on a formula that fails. It looks for settings that the ranker passes under
// and, where the failure is a known one, for a further fault that only large cases show.
func (c *certification) reviewFormula() error {
	if !slices.ContainsFunc(c.Findings, func(f Finding) bool { return c.OfFormula(c.Law(f.ID)) }) {
		return nil
	}
	f := c.Finding(c.Formula)
	hides := f != nil && c.known.excuses(*f) && !f.Counterexample.Sizeable()
	var onLarge *Finding
	for _, flags := range c.candidates() {
		claim, err := kind.Declare(flags.contract, flags.settings, c.Demand)
		if err != nil {
			continue // What was fitted need not be in range.
		}
		violation, large, err := c.Retry(claim)
		if err != nil {
			return err
		}
		if violation == nil {
			c.declaration, hides = flags.words(), false
			break
		}
		if large && onLarge == nil {
			onLarge = violation
			onLarge.Details = append(onLarge.Details, "That is under "+claim.Title+", which holds on every small case.")
		}
	}
	if found := c.Fit.Identified; found != nil {
		found.Declaration = c.declaration
	}
	if !hides || slices.Contains(c.known, KnownFailure{Law: c.Formula, Fault: law.SizeLimit}) {
		return nil
	}
	return c.exposeSizeLimit(onLarge)
}

func (c *certification) exposeSizeLimit(onLarge *Finding) (err error) {
	if onLarge == nil {
		onLarge, err = c.CheckCoarsely()
	}
	if onLarge != nil {
		limit := law.SizeLimitIn(c.Formula, nil)
		onLarge.ID, onLarge.Fault, onLarge.Remedy = c.Formula, limit.Name, limit.Remedy
		onLarge.Cause = "Beside the known failure, a large case goes wrong in a way that small ones do not."
		c.hidden = onLarge
	}
	return err
}

// declared is a contract with its settings.
type declared struct {
	contract string
	settings []string
}

func (d declared) words() []string {
	words := []string{"--contract", d.contract}
	for _, pair := range d.settings {
		words = append(words, "--set", pair)
	}
	return words
}

func (d declared) has(key string) bool {
	return slices.ContainsFunc(d.settings, func(pair string) bool { return strings.HasPrefix(pair, key+"=") })
}

// with returns the declaration with further settings, each in the place of any with its key.
func (d declared) with(settings []string) declared {
	d.settings = slices.Clone(d.settings)
	for _, pair := range settings {
		key, _, _ := strings.Cut(pair, "=")
		d.settings = append(slices.DeleteFunc(d.settings, func(old string) bool { return strings.HasPrefix(old, key+"=") }), pair)
	}
	return d
}

// candidates lists what the ranker may compute: the formula that fits the survey, and the one that the faults suggest.
func (c *certification) candidates() (list []declared) {
	given := declared{c.options.Contract, c.options.Settings}
	if found := c.Fit.Identified; found != nil && !c.Reached.Meets(c.Level) {
		fitted := declared{contract: found.Declaration[1]}
		for flag := range slices.Chunk(found.Declaration[2:], 2) {
			// Weights of 1 say nothing, but would fix the number of lists where that was free.
			if flag[1] != "weights=1,1" || given.has("weights") {
				fitted.settings = append(fitted.settings, flag[1])
			}
		}
		if found.Dialect != nil {
			fitted = fitted.with(contract.TextParams(given.settings))
		}
		list = append(list, fitted)
	}
	if suggested := c.Suggested(); suggested != nil {
		list = append(list, given.with(suggested))
	}
	return list
}
