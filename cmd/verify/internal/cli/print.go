package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/rankspec/rankspec/impl/report"
)

// addFormatFlag adds --format, with the four usual formats and any extra ones.
func addFormatFlag(cmd *cobra.Command, format *report.Format, extra ...report.Format) {
	formats := append([]report.Format{report.Text, report.JSON, report.Markdown, report.JUnit}, extra...)
	addChoiceFlag(cmd, format, "format", report.Text, "report format", formats...)
}

// printResult writes a result to standard output: as JSON, or else as the report that view makes of it.
func printResult[T any](cmd *cobra.Command, format report.Format, result T, view func() *report.Report) error {
	if format == report.JSON {
		return report.WriteJSON(cmd.OutOrStdout(), result)
	}
	return printReport(cmd, format, view(), false)
}

func printReport(cmd *cobra.Command, format report.Format, r *report.Report, detail bool) error {
	out := cmd.OutOrStdout()
	return r.Write(out, format, report.Options{Colour: isTerminal(out) && os.Getenv("NO_COLOR") == "", Detail: detail})
}

// printWarned writes a result that carries warnings, and repeats them on standard error unless that shows the same text.
func printWarned[T interface{ Report() *report.Report }](cmd *cobra.Command, format report.Format, result T, warnings []string, detail bool) error {
	if format != report.Text || !sameDestination(cmd.OutOrStdout(), cmd.ErrOrStderr()) {
		noteAll(cmd, warnings)
	}
	if format == report.JSON {
		return report.WriteJSON(cmd.OutOrStdout(), result)
	}
	return printReport(cmd, format, result.Report(), detail)
}

func sameDestination(a, b io.Writer) bool {
	stat := func(w io.Writer) (info os.FileInfo) {
		if file, ok := w.(*os.File); ok {
			info, _ = file.Stat() // Without it, nothing is the same.
		}
		return info
	}
	return os.SameFile(stat(a), stat(b))
}

func noteAll(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		notef(cmd, "%s", warning)
	}
}

// notef tells the user something on standard error.
func notef(cmd *cobra.Command, format string, args ...any) {
	printMessage(cmd.ErrOrStderr(), "note: ", fmt.Sprintf(format, args...))
}

// printMessage indents the lines after the first, so that quoted input cannot pass for a message.
func printMessage(w io.Writer, prefix, message string) {
	for line := range strings.Lines(message) {
		_, _ = io.WriteString(w, prefix+report.Printable(strings.TrimSuffix(line, "\n"))+"\n")
		prefix = "  "
	}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
