package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/project"
)

func newInitCommand() *cobra.Command {
	var host project.CI
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write rankspec.toml, and a CI workflow that runs its gate",
		Long: `Write a commented rankspec.toml here, which passes "verify gate" as it stands. With --ci, also write
a workflow that publishes the report whatever the outcome; run that at the top of the repository.
A file that exists is left as it is.`,
		Example: `  verify init
  verify init --ci github`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			files, err := project.Init(host, version())
			for _, file := range files {
				line := "Wrote " + file.Path + ". " + file.Note
				if file.Kept {
					line = file.Path + " exists, and is left as it is. " + file.Note
				}
				fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSpace(line))
			}
			if err == nil && !files[0].Kept {
				fmt.Fprintln(cmd.OutOrStdout(), "Run 'verify gate', then put your own queries and rankers in "+project.FileName+".")
			}
			return err
		},
	}
	addChoiceFlag(cmd, &host, "ci", "", "also write a workflow for this host", project.GitHub, project.GitLab)
	return cmd
}
