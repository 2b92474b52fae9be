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
	out := cmd.OutOrStdout()
	switch format {
	case report.JSON:
		return report.WriteJSON(out, result)
	case report.Markdown:
		return view().WriteMarkdown(out)
	case report.JUnit:
		return view().WriteJUnit(out)
	default:
		return view().WriteText(out, isTerminal(out) && os.Getenv("NO_COLOR") == "")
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
