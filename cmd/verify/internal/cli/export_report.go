package cli

import (
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/report"
)

type exportResult struct {
	Fixtures []export `json:"fixtures"`
}

// export is one folder that export writes.
type export struct {
	Name        string   `json:"name"`
	Version     string   `json:"version,omitempty"`
	Digest      string   `json:"digest"`
	Description string   `json:"description,omitempty"`
	Documents   int      `json:"documents"`
	Queries     int      `json:"queries"`
	Dir         string   `json:"dir"`
	Files       []string `json:"files"`
	// Compare is the command that compares an envelope case's runs.
	Compare string `json:"compare,omitempty"`
	files   fixtures.Files
}

func describeExport(f *fixtures.Fixture, dir string, files fixtures.Files) export {
	return export{
		Name: f.Name, Version: f.Version, Digest: f.Digest, Description: f.Description,
		Documents: len(f.Documents), Queries: len(f.Queries), Dir: dir, Files: slices.Sorted(maps.Keys(files)), files: files,
	}
}

func compareCommandOf(c fixtures.Case, dir string) string {
	return shellescape.QuoteCommand([]string{
		"verify", "compare", dir, dir + "/a.run", dir + "/b.run", "-m", c.Measure.String(), "--grades", c.Grades.String(),
	})
}

func exportReport(exports []export) *report.Report {
	r := &report.Report{}
	for _, e := range exports {
		if e.Compare != "" {
			r.Add(report.Heading(e.Name), report.Paragraph(e.Description), report.Code{e.Compare})
			continue
		}
		name := e.Name
		if e.Version != "" {
			name += " version " + e.Version
			r.Add(report.Paragraph(e.Description))
		}
		r.Addf("Wrote %s to %s: %s, %s.", name, e.Dir, report.Quantity(e.Documents, "document"), report.Quantity(e.Queries, "query"))
		r.Add(report.List{"Files: " + strings.Join(e.Files, ", "), "Digest: " + e.Digest})
	}
	return r
}
