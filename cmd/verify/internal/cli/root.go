// Package cli is the verify command: flags in, reports out. It holds no mathematics.
package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// exitStatus ends a command that has already printed its report.
type exitStatus int

const (
	errFailed    exitStatus = 1
	errBadInput  exitStatus = 2
	errUndecided exitStatus = 3
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "verify",
		Short: "Hold a search ranker to its formula, and see what incomplete judgments prove",
		Long: `Hold a search ranker to its formula, and see what incomplete judgments prove.

Exit status: 0 passed, 1 a check or gate failed, 2 bad usage or input, 3 more judgments are needed.`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})
	addGroup(root, "Does it compute the formula?", newCheckCommand(), newCertifyCommand(), newContractsCommand())

	addGroup(root, "Is it better than the baseline?", newInitCommand(), newGateCommand(), newEvalCommand(), newCompareCommand(), newAuditCommand(), newNextCommand(), newJudgeCommand(), newServeCommand())

	addGroup(root, "Reference rankers:", newSearchCommand(), newFuseCommand(), newTuneCommand())

	addGroup(root, "Files:", newExportCommand(), newConvertCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// Main runs the command line and returns its exit status.
func Main() int {
	err := newRoot().Execute()
	var status exitStatus
	if err == nil || errors.As(err, &status) {
		return int(status)
	}
	printMessage(os.Stderr, "verify: ", err.Error())
	return int(errBadInput)
}
