package cli

import (
	"fmt"
	"os"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rankspec/rankspec/impl/experiment"
)

// followUps returns the 'verify next' and 'verify audit' that go with a comparison: each has the flags that it shares with it.
func followUps(cmd *cobra.Command, args []string, c experiment.Config) experiment.Commands {
	shared := &cobra.Command{}
	new(experimentFlags).addComparison(shared)
	new(requirementFlags).add(shared)
	next := sharedWords(cmd, shared, append([]string{"verify", "next"}, args...))
	new(requirementFlags).addEvidence(shared)
	audit := sharedWords(cmd, shared, append([]string{"verify", "audit"}, args...))
	if len(c.Plans) == 0 {
		audit = append(audit, "--plan=audit.json")
	}
	sheet := []string{"-n", "20", "-o", unusedSheetName()}
	return experiment.Commands{Next: shellescape.QuoteCommand(append(next, sheet...)), Audit: shellescape.QuoteCommand(append(audit, sheet...))}
}

func sharedWords(cmd, shared *cobra.Command, words []string) []string {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if shared.Flags().Lookup(flag.Name) == nil {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(interface{ GetSlice() []string }); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			words = append(words, "--"+flag.Name+"="+value)
		}
	})
	return words
}

// unusedSheetName: each round of judging passes one more sheet back, so the next one needs a new name.
func unusedSheetName() string {
	name := "sheet.csv"
	for round := 2; ; round++ {
		if _, err := os.Stat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("sheet-%d.csv", round)
	}
}
