package labels

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// Sources says where judgments come from.
type Sources struct {
	// Judgments are files, folders of them, folders in BEIR layout and workbench stores.
	Judgments []string
	// Collections are in memory.
	Collections []Collection
	// ModelLabels are files, or folders of them, whose every grade is a model's.
	ModelLabels []string
	// Queries is a file of queries.
	Queries string
	// Grades, unless nil, states the scale.
	Grades rank.Scale
}

// Collection is judgments with whatever came with them: documents, a list of queries, a scale.
type Collection struct {
	Name string
	rank.Collection
	// ByModel makes the grades the labels of a model called Name.
	ByModel bool
	// CannotTell lists the documents that people looked at and could not grade.
	CannotTell []store.Item
}

// Source is one part of people's grades, as it was read.
type Source struct {
	Name  string
	Qrels rank.Qrels
	// Default marks a collection's own grades, which any other source may correct.
	Default bool
	// Store is there for a workbench store.
	Store *store.Contents
}

// Load reads and merges the sources. Files and stores must agree with each other, and correct a
// collection's own grades. Rows that name a model are that model's, in whichever file they stand.
func Load(from Sources, o format.Options) (*Set, error) {
	l := &loader{options: o, Set: &Set{Model: rank.Qrels{}}}
	if l.options.Note == nil {
		l.options.Note = func(string) {}
	}
	for _, collection := range from.Collections {
		if err := l.addCollection(collection, Source{Default: true}); err != nil {
			return nil, err
		}
	}
	files, err := l.addFolders(from.Judgments)
	if err != nil {
		return nil, err
	}
	if from.Queries != "" {
		if l.Chosen, err = format.ReadQueries(from.Queries, l.options); err != nil {
			return nil, err
		}
		l.list(l.Chosen)
	}
	if l.Queries != nil {
		l.options.Queries = l.Queries
	}
	if err := l.addFiles(files); err != nil {
		return nil, err
	}
	if err := l.addModelFiles(from.ModelLabels); err != nil {
		return nil, err
	}
	if err := l.mergeSources(); err != nil {
		return nil, err
	}
	if l.Stated, err = StatedScale(from.Grades, l.Stated, l.People); err != nil {
		return nil, err
	}
	return l.Set, l.checkModelScale()
}

type loader struct {
	*Set
	options format.Options
}

// addFolders reads the collections and stores among the paths, and returns the plain files.
func (l *loader) addFolders(paths []string) (files []string, err error) {
	for _, path := range paths {
		switch {
		case isFolder(path) && format.IsCollection(path):
			var collection *rank.Collection
			if collection, err = format.ReadCollection(path, l.options); err == nil {
				err = l.addCollection(Collection{Name: path, Collection: *collection}, Source{Default: true})
			}
		case store.Is(path):
			var contents *store.Contents
			if contents, err = store.Read(path); err == nil {
				stored := rank.Collection{Qrels: contents.Qrels(), Queries: contents.Queries, Grades: contents.Scale}
				err = l.addCollection(Collection{Name: path, Collection: stored, CannotTell: contents.CannotTell()}, Source{Store: contents})
			}
		default:
			files = append(files, filesOf(path)...)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func filesOf(path string) []string {
	if isFolder(path) {
		return format.DataFiles(path)
	}
	return []string{path}
}

func (l *loader) addCollection(c Collection, source Source) error {
	if c.ByModel {
		return l.addModel(c.Name, c.Name, c.Qrels)
	}
	if c.Grades != nil {
		if l.Stated != nil && !slices.Equal(l.Stated, c.Grades) {
			return fmt.Errorf("%s is graded %s, but an earlier source %s\nUse judgments on one scale", c.Name, c.Grades, l.Stated)
		}
		l.Stated = c.Grades
	}
	if c.ModelLabelled {
		l.ModelLabelled = append(l.ModelLabelled, c.Name)
	}
	if c.Documents != nil {
		l.Documents = c.Documents
	}
	if c.Rubric.Meanings != nil || c.Rubric.Instructions != "" {
		l.Rubric = c.Rubric
	}
	l.list(c.Queries)
	l.CannotTell = append(l.CannotTell, c.CannotTell...)
	source.Name, source.Qrels = c.Name, c.Qrels
	l.Sources = append(l.Sources, source)
	return nil
}

// list adds queries. Of one that is known, it takes whatever the later source says.
func (l *loader) list(queries []rank.Query) {
	places := make(map[string]int, len(l.Queries))
	for i, query := range l.Queries {
		places[query.ID] = i
	}
	for _, query := range queries {
		i, known := places[query.ID]
		if !known {
			l.Queries = append(l.Queries, query)
			continue
		}
		was := &l.Queries[i]
		was.Text, was.Intent, was.Weight = cmp.Or(query.Text, was.Text), cmp.Or(query.Intent, was.Intent), cmp.Or(query.Weight, was.Weight)
		if query.Splits != nil {
			was.Splits = query.Splits
		}
	}
}

func (l *loader) addFiles(files []string) error {
	if len(files) == 0 {
		return nil
	}
	read, err := format.ReadJudgments(files, l.options)
	if err != nil {
		return err
	}
	l.Sources = append(l.Sources, Source{Name: report.Names(files), Qrels: read.People})
	return l.addModels(report.Names(files), read.Models)
}

// addModelFiles names a model after its file where the rows do not name it.
func (l *loader) addModelFiles(paths []string) error {
	for _, path := range paths {
		for _, file := range filesOf(path) {
			read, err := format.ReadJudgments([]string{file}, l.options)
			if err != nil {
				return err
			}
			if err := cmp.Or(l.addModel(filepath.Base(path), file, read.People), l.addModels(file, read.Models)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) addModels(source string, models map[string]rank.Qrels) error {
	for _, name := range slices.Sorted(maps.Keys(models)) {
		if err := l.addModel(name, source, models[name]); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) addModel(name, source string, labels rank.Qrels) error {
	if len(labels.Judged()) == 0 {
		return nil
	}
	if !slices.Contains(l.Models, name) {
		l.Models = append(l.Models, name)
	}
	return merge(l.Model, source, labels)
}

func (l *loader) mergeSources() error {
	defaults, given := rank.Qrels{}, rank.Qrels{}
	for _, source := range l.Sources {
		into := given
		if source.Default {
			into = defaults
		}
		if err := merge(into, source.Name, l.withoutOverridden(source)); err != nil {
			return err
		}
	}
	var corrected []string
	l.People, corrected = overlay(defaults, given)
	if len(corrected) > 0 {
		l.options.Note(fmt.Sprintf("further judgments correct %s of the collection: %s", report.Quantity(len(corrected), "grade"), report.Names(corrected)))
	}
	return nil
}

// withoutOverridden leaves out the grades of a file that a store imported, and that its assessors then overrode.
func (l *loader) withoutOverridden(file Source) rank.Qrels {
	qrels := file.Qrels
	for _, other := range l.Sources {
		if other.Store == nil || file.Store != nil || file.Default {
			continue
		}
		kept := rank.Qrels{}
		for query, grades := range qrels {
			for doc, grade := range grades {
				imported := other.Store.Latest(store.Item{Query: query, Doc: doc}, store.Imported)
				if imported.Answer != store.Graded || imported.Grade != grade {
					kept.Set(query, doc, grade)
				}
			}
		}
		qrels = kept
	}
	return qrels
}

func (l *loader) checkModelScale() error {
	if l.Stated == nil {
		return nil
	}
	if err := l.Stated.Check(l.Model); err != nil {
		return fmt.Errorf("the labels of %s: %w", report.Names(l.Models), err)
	}
	return nil
}
