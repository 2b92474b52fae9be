package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/report"
)

var reportFiles = map[report.Format]string{
	report.Markdown: "report.md", report.HTML: "report.html", report.JUnit: "junit.xml", report.JSON: "report.json",
}

// ReportDir is the folder for the reports and runs of the project file at path. The file cannot
// name another: when it is unreadable, the last reports must still be replaced.
func ReportDir(path string) string { return stem(path) + "-report" }

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// makeReportDir keeps a new folder out of git, where an old report could be taken for the current one.
func makeReportDir(project string) error {
	err := os.Mkdir(ReportDir(project), 0o777)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return create(filepath.Join(ReportDir(project), ".gitignore"), "*\n")
}

// Counterexamples returns where the nth [[certify]] table saves what fails. The folder exists, and the file does not.
func Counterexamples(project string, n int) (string, error) {
	path := filepath.Join(ReportDir(project), fmt.Sprintf("counterexamples-%d.json", n))
	return path, errors.Join(makeReportDir(project), remove(path))
}

// RemoveReports deletes the last gate's reports, so that a gate which is cut short leaves no pass behind.
func RemoveReports(project string) (err error) {
	for _, name := range reportFiles {
		err = errors.Join(err, remove(filepath.Join(ReportDir(project), name)))
	}
	return err
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// WriteReports writes a result in every format.
func WriteReports[T any](project string, result T, view *report.Report) error {
	err := makeReportDir(project)
	if err != nil {
		return err
	}
	for form, name := range reportFiles {
		err = errors.Join(err, format.WriteFile(filepath.Join(ReportDir(project), name), func(w io.Writer) error {
			if form == report.JSON {
				return report.WriteJSON(w, result)
			}
			return view.Write(w, form, report.Options{})
		}))
	}
	return err
}
