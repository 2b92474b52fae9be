package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/spec/testenv"
)

// TestWalkThroughOnSciFact follows the manual from no judgments to an audited pass, on a real collection.
func TestWalkThroughOnSciFact(t *testing.T) {
	t.Parallel()
	examples := consoleExamples(readPage(t, filepath.Join(testenv.Root(), "docs", "gate-ci.md")))
	examples[0].command = strings.Replace(examples[0].command, "campus", shellescape.Quote(testenv.Data(t, "scifact")), 1)
	last := slices.IndexFunc(examples, func(e example) bool { return strings.Contains(strings.Join(e.output, ""), "by audit") })
	results := runExamples(t, examples[:last+1])
	if got := results[last].output; !shows(squeezed(examples[last].output), squeezed(strings.Split(got, "\n"))) {
		t.Errorf("the walk-through ends in %q; all of it: %q", got, results)
	}
}
