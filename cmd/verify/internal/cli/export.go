package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/report"
)

// casesName stands for all the envelope cases.
const casesName = "envelope"

type exportCommand struct {
	input  inputFlags
	format report.Format
}

func newExportCommand() *cobra.Command {
	var e exportCommand
	cmd := &cobra.Command{
		Use:   "export FIXTURE DIR",
		Short: "Write a fixture in BEIR layout, for another engine to index",
		Long: `Write a fixture in BEIR layout: corpus.jsonl, queries.jsonl and qrels/SPLIT.tsv, with a fixture.json
that gives its version and digest. FIXTURE is ` + fixtureChoices() + `.

"` + casesName + `" writes the canonical envelope cases, each in a folder with its two runs, and prints the
command that compares them.

No file is ever replaced by a different one.`,
		Example: `  verify export probe probe-files
  verify export envelope cases`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || args[1] == "" || args[1] == format.Stdin {
				return fmt.Errorf("export takes a FIXTURE and a folder to write\nFIXTURE is %s, %s", casesName, fixtureChoices())
			}
			return nil
		},
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveFilterDirs
			}
			return completeFrom(append(fixtures.Names(), casesName))(cmd, args, typed)
		},
		RunE: e.run,
	}
	e.input.add(cmd)
	addChoiceFlag(cmd, &e.format, "format", report.Text, "report format", report.Text, report.JSON, report.Markdown)
	return cmd
}

func (e *exportCommand) run(cmd *cobra.Command, args []string) error {
	exports, err := e.plan(cmd, args[0], args[1])
	if err != nil {
		return err
	}
	// Every folder is checked before any is written, so that a refusal leaves nothing behind.
	for _, export := range exports {
		if err := checkExport(export.Dir, export.files); err != nil {
			return fmt.Errorf("%w\nExport to a new folder", err)
		}
	}
	for _, export := range exports {
		if err := writeExport(cmd, export.Dir, export.files); err != nil {
			return err
		}
	}
	return printResult(cmd, e.format, exportResult{exports}, func() *report.Report { return exportReport(exports) })
}

func (e *exportCommand) plan(cmd *cobra.Command, name, dir string) ([]export, error) {
	if name == casesName {
		return planCases(dir)
	}
	fixture, err := fixtures.Load(name, e.input.options(cmd))
	if err != nil {
		return nil, err
	}
	files, err := fixture.Files()
	return []export{describeExport(fixture, dir, files)}, err
}

func planCases(dir string) ([]export, error) {
	cases, err := fixtures.Cases()
	if err != nil {
		return nil, err
	}
	exports := make([]export, len(cases))
	for i, c := range cases {
		files, err := c.Files()
		if err != nil {
			return nil, err
		}
		// With "./" before it, a folder's name cannot pass for a flag.
		folder := path.Join(filepath.ToSlash(dir), c.Name)
		if folder[0] == '-' {
			folder = "./" + folder
		}
		exports[i] = describeExport(&c.Fixture, folder, files)
		exports[i].Compare = compareCommandOf(c, folder)
	}
	return exports, nil
}

// checkExport refuses to change a file, or to mix the fixture with parts of another collection.
func checkExport(dir string, files fixtures.Files) error {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(files)), format.CollectionFiles(os.DirFS(dir))) {
		target := filepath.Join(dir, name)
		info, err := os.Stat(target)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if content, ours := files[name]; !ours || info.Size() != int64(len(content)) || !holds(target, content) {
			return fmt.Errorf("%s is there already, and is not the fixture's", target)
		}
	}
	return nil
}

func holds(path string, content []byte) bool {
	found, err := os.ReadFile(path)
	return err == nil && bytes.Equal(found, content)
}

func writeExport(cmd *cobra.Command, dir string, files fixtures.Files) error {
	for name, content := range files {
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		err := writeOutput(cmd, target, nil, func(w io.Writer) error {
			_, err := w.Write(content)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
