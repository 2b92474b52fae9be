package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/measure"
)

// defaultDepth is the number of hits that "verify search" asks for.
const defaultDepth = 100

const maxInstructions = 1 << 20

// Reading returns how to read the project's files.
func (p *Project) Reading() (o format.Options, err error) {
	o = format.Options{Columns: format.Columns{}, DropSelfHits: p.DropSelfHits, Order: p.Order, Labels: p.Labels, Combine: p.Combine}
	for _, word := range slices.Sorted(maps.Keys(p.Column)) {
		role, err := format.ParseRole(word)
		if err != nil {
			return o, fmt.Errorf("%s: column: %w", p.Path, err)
		}
		o.Columns[role] = p.Column[word]
	}
	if p.Collapse != "" {
		if o.Collapse, err = regexp.Compile(p.Collapse); err != nil {
			return o, fmt.Errorf("%s: collapse: %w", p.Path, err)
		}
	}
	return o, nil
}

// Experiment returns the comparison that the file declares. A ranker's run is in the report folder,
// where [Project.Collect] puts it.
func (p *Project) Experiment() (c experiment.Config, err error) {
	c = experiment.Config{
		Judgments: p.Judgments, ModelLabels: p.ModelLabels, Grades: p.Grades, Level: p.Level, Corpus: p.Corpus,
		Queries: p.Queries, Split: p.Split, ListedOnly: p.ListedOnly, JudgedOnly: p.JudgedOnly, MissingEmpty: p.Missing != "",
		Require: p.Requirements(), Accept: p.Accept, Pool: p.Pool,
		Commands: experiment.Commands{Next: p.command("next"), Audit: p.command("audit")},
	}
	if c.Input, err = p.Reading(); err != nil {
		return c, err
	}
	for _, path := range p.Judgments {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return c, fmt.Errorf("%s: the judgments %q do not exist\nWith none yet, make that a folder; git keeps one only if it has a file, such as .gitkeep", p.Path, path)
		}
	}
	for role, r := range p.Rankers() {
		c.Runs = append(c.Runs, experiment.Run{Path: cmp.Or(r.Run, runFile(p.Path, role)), Name: cmp.Or(r.Name, r.Run, usualNames[role])})
	}
	// A plan is named before its audit starts.
	c.Plans = slices.DeleteFunc(slices.Clone(p.Plans()), func(plan string) bool {
		_, err := os.Stat(plan)
		return errors.Is(err, fs.ErrNotExist)
	})
	if c.Collections, err = p.collections(c.Input); err != nil {
		return c, err
	}
	return c, p.checkRisk(c.Plans)
}

// NeedsJudgments reports whether only a proof or an audit can pass the gate.
func (p *Project) NeedsJudgments() bool {
	return p.Accept != experiment.Model && p.Accept != experiment.Provisional &&
		!slices.ContainsFunc(p.Require, func(r Requirement) bool { return r.MinFlip != 0 })
}

// checkRisk refuses a plan that takes a greater risk than the file allows.
func (p *Project) checkRisk(plans []string) error {
	allowed := *cmp.Or(p.Audit.Risk, new(float64(audit.DefaultRisk)))
	for _, path := range plans {
		plan, err := experiment.ReadPlan(path)
		if err != nil {
			return err
		}
		if !(plan.Risk <= allowed) {
			return fmt.Errorf("%s was started with a risk of %g, and %s allows %g\nSet risk in its [audit] table, or start another plan", path, plan.Risk, p.Path, allowed)
		}
	}
	return nil
}

var usualNames = map[string]string{"candidate": "new", "baseline": "old"}

// Plans returns the files of the audits' plans, which may not exist yet.
func (p *Project) Plans() []string {
	if len(p.Audit.Plan) > 0 {
		return p.Audit.Plan
	}
	return []string{stem(p.Path) + "-audit.json"}
}

// command is the command line that writes a judging sheet for this project.
func (p *Project) command(name string) string {
	words := []string{"verify", name, "-n", "20", "-o", p.newSheet()}
	if p.Path != FileName {
		words = slices.Insert(words, 2, p.Path)
	}
	return shellescape.QuoteCommand(words)
}

// newSheet names a file that does not exist yet, in a folder of sheets if the judgments have one.
func (p *Project) newSheet() string {
	folder := ""
	for _, path := range p.Judgments {
		if info, err := os.Stat(path); err == nil && info.IsDir() && !format.IsCollection(path) {
			folder = path
		}
	}
	for n := 1; ; n++ {
		path := filepath.Join(folder, fmt.Sprintf("sheet-%d.csv", n))
		if _, err := os.Stat(path); err != nil {
			return path
		}
	}
}

// Requirements returns one requirement for each measure of each table.
func (p *Project) Requirements() (all []experiment.Requirement) {
	for _, r := range p.Require {
		one := experiment.Requirement{Goal: r.goal(), Margin: r.Margin, MinFlip: r.MinFlip, Query: r.Query, Doc: r.Doc, Top: r.Top}
		one.Alpha, one.Floor = *cmp.Or(r.Alpha, new(float64)), *cmp.Or(r.AtLeast, new(float64))
		if len(r.Measure) == 0 {
			all = append(all, one)
		}
		for _, one.Measure = range r.Measure {
			all = append(all, one)
		}
	}
	return all
}

// Depth returns the number of hits to ask a ranker for, which reaches every cutoff and pin.
func (p *Project) Depth() (int, error) {
	deepest := 0
	for _, r := range p.Requirements() {
		deepest = max(deepest, r.Top)
		if r.Goal == experiment.Pinned {
			continue
		}
		measures, err := measure.ParseAll(cmp.Or(r.Measure, measure.Default.String()), 1)
		if err != nil {
			return 0, err
		}
		for _, m := range measures {
			deepest = max(deepest, m.Cutoff)
		}
	}
	if p.K != 0 && p.K < max(deepest, 1) {
		return 0, fmt.Errorf("k is %d, but the requirements look at the top %d\nRaise k or, if the rankers give no more, lower the cutoff", p.K, max(deepest, 1))
	}
	return cmp.Or(p.K, max(defaultDepth, deepest)), nil
}

// collections returns the fixture with the file's rubric over its own, or the rubric alone.
func (p *Project) collections(o format.Options) ([]labels.Collection, error) {
	if p.Fixture == "" && p.Instructions == "" && len(p.Meaning) == 0 {
		return nil, nil
	}
	c := labels.Collection{Name: p.Path}
	if p.Fixture != "" {
		fixture, err := fixtures.Load(p.Fixture, o)
		if err != nil {
			return nil, err
		}
		c = labels.Collection{Name: fixture.Name, Collection: fixture.Collection}
	}
	meanings := map[float64]string{}
	maps.Copy(meanings, c.Rubric.Meanings)
	for text, meaning := range p.Meaning {
		grade, err := strconv.ParseFloat(text, 64)
		if err != nil || !slices.Contains(p.Grades, grade) && !slices.Contains(c.Grades, grade) {
			return nil, fmt.Errorf("%s: meaning.%s is not one of the grades", p.Path, text)
		}
		meanings[grade] = meaning
	}
	if c.Rubric.Meanings = meanings; p.Instructions != "" {
		text, err := format.ReadText(p.Instructions, maxInstructions)
		if err != nil {
			return nil, err
		}
		c.Rubric.Instructions = strings.TrimSpace(string(text))
	}
	return []labels.Collection{c}, nil
}
