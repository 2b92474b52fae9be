package cli

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/project"
	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/labels/store"
)

// usesProject is false for no arguments if there is no project file, or if a flag names a collection.
func (f *serveInputs) usesProject(args []string) bool {
	if len(args) > 0 {
		return namesProject(args)
	}
	_, err := os.Stat(project.FileName)
	return err == nil && f.fixture+f.envelopeCase+f.config.Queries == ""
}

// fromProject starts the workbench on what the project's gate compares.
func (f *serveInputs) fromProject(cmd *cobra.Command, c *workbench.Config, args []string) (experiment.Config, error) {
	if f.fixture+f.envelopeCase != "" {
		return experiment.Config{}, errors.New("a project file names its own collection: leave out --fixture and --case")
	}
	given, p, err := f.configureOrLoad(cmd, args)
	if err != nil {
		return given, err
	}
	c.Name, c.Warnings, c.SearchFlags = filepath.Base(absolute(p.Dir())), given.Warnings, searchFlags(p.Fixture, given)
	c.Store = filepath.Join(p.Dir(), storeSuffix)
	if at := slices.IndexFunc(given.Judgments, func(path string) bool { _, err := store.ReadHeader(path); return err == nil }); at >= 0 {
		c.Store = given.Judgments[at]
	}
	c.Store = absolute(cmp.Or(f.store, c.Store))
	imports := slices.DeleteFunc(slices.Clone(given.Judgments), func(path string) bool { return absolute(path) == c.Store })
	if len(imports) == len(given.Judgments) {
		c.Warnings = append(c.Warnings, "the gate does not read the desk's answers until "+p.Path+" names "+c.Store+" under judgments")
	}
	given.Judgments, given.CountUnjudged = imports, true
	if len(given.Plans) > 0 {
		f.plan = cmp.Or(f.plan, given.Plans[len(given.Plans)-1])
	}
	if at := slices.IndexFunc(given.Require, func(r experiment.Requirement) bool { return r.Measure != "" }); at >= 0 && f.plan == "" {
		given.Measures = []string{given.Require[at].Measure}
	}
	// The saved runs answer no typed query, so the first remote ranker is on offer too.
	for _, declared := range p.Rankers() {
		if config, err := p.Ranker(declared); err == nil && config.IsRemote() && !c.Service.IsRemote() {
			c.Service = config
		}
	}
	return given, nil
}
