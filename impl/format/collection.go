package format

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/rank"
)

// ReadCollection reads a folder in BEIR layout: corpus.jsonl and, if they are there, queries.jsonl,
// qrels/SPLIT.tsv and a [Manifest]. Each file may have any other form and be compressed.
func ReadCollection(dir string, o Options) (*rank.Collection, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, inFile(dir, err)
	} else if !info.IsDir() {
		return nil, inFile(dir, refuse(layoutRemedy, "not a folder"))
	}
	collection, err := ReadCollectionFS(os.DirFS(dir), o)
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.File = filepath.Join(dir, fault.File)
	}
	return collection, err
}

const layoutRemedy = "A collection is a folder with corpus.jsonl, queries.jsonl and qrels/test.tsv."

// ReadCollectionFS is [ReadCollection] on any file system.
func ReadCollectionFS(fsys fs.FS, o Options) (*rank.Collection, error) {
	open := func(name string) (io.ReadCloser, error) {
		file, err := fsys.Open(name)
		if err != nil {
			return nil, inFile(name, err)
		}
		return decompress(name, file)
	}
	corpus, queries := findFiles(fsys, ".", "corpus"), findFiles(fsys, ".", "queries")
	if len(corpus) == 0 {
		return nil, inFile("corpus.jsonl", refuse(layoutRemedy, "%w", fs.ErrNotExist))
	}
	for _, rivals := range [][]string{corpus, queries} {
		if len(rivals) > 1 {
			return nil, inFile(rivals[0], refuse("Keep one of them in the folder.", "%s could be the same part of the collection", rivals[1]))
		}
	}
	var c rank.Collection
	err := readManifest(open, &c)
	if err != nil {
		return nil, err
	}
	if c.Documents, err = readCorpus(open, corpus[0], o); err != nil {
		return nil, err
	}
	if len(queries) > 0 {
		if c.Queries, err = readQueries(open, queries[0], o); err != nil {
			return nil, err
		}
	}
	if err := readSplits(&c, open, findFiles(fsys, "qrels", ""), o); err != nil {
		return nil, err
	}
	NoteMissingDocuments(&c, o)
	return &c, nil
}

// CollectionFiles lists the files that [ReadCollectionFS] reads.
func CollectionFiles(fsys fs.FS) []string {
	return slices.Concat(findFiles(fsys, ".", "corpus"), findFiles(fsys, ".", "queries"), findFiles(fsys, "qrels", ""))
}

// IsCollection tells a folder in BEIR layout, whole or not, from one that only holds files of judgments.
func IsCollection(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, "qrels"))
	return err == nil && info.IsDir() || len(CollectionFiles(os.DirFS(dir))) > 0
}

// DataFiles lists the paths of the tables in a folder and below it, by their extensions and in order of name.
// It leaves out what is hidden, and the files that a spreadsheet keeps while it is open.
func DataFiles(dir string) (paths []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name != "." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case err != nil || isDataFile(entry): // Reading a folder that cannot be listed will say so.
			paths = append(paths, filepath.Join(dir, name))
		}
		return nil
	})
	return paths
}

// isDataFile is true also of workbooks that cannot be read, so that they are refused and not passed over.
func isDataFile(entry fs.DirEntry) bool {
	stem, extension := splitName(entry.Name())
	extensions := strings.Fields(".jsonl .ndjson .tsv .tab .csv .json .parquet .txt .trec .qrels .xlsx .xlsm .xls .ods .numbers")
	return !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(stem, "~$") && !strings.EqualFold(stem, "readme") &&
		(slices.Contains(extensions, extension) || stem == "qrels")
}

// findFiles lists a folder's data files with the given stem, or with any if that is empty.
func findFiles(fsys fs.FS, dir, wanted string) []string {
	entries, _ := fs.ReadDir(fsys, dir) // A folder that is absent has no files.
	var names []string
	for _, entry := range entries {
		if stem, _ := splitName(entry.Name()); isDataFile(entry) && (wanted == "" || stem == wanted) {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

// splitName parts "dev.tsv.gz" into "dev" and ".tsv".
func splitName(name string) (stem, extension string) {
	if slices.Contains([]string{".gz", ".zst", ".xz", ".bz2"}, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.TrimSuffix(name, path.Ext(name)), strings.ToLower(path.Ext(name))
}

// readSplits reads the judgments, and gives each query without a split that of the file which judges it.
func readSplits(c *rank.Collection, open opener, files []string, o Options) error {
	o.Queries = c.Queries
	reader, splits := newQrelsReader(o), map[string][]string{}
	for _, name := range files {
		judged, err := reader.read(open, name)
		if err != nil {
			return err
		}
		split, _ := splitName(path.Base(name))
		for query := range judged {
			splits[query] = append(splits[query], split)
		}
	}
	for i, query := range c.Queries {
		if judgedIn := slices.Compact(splits[query.ID]); query.Splits == nil {
			c.Queries[i].Splits = judgedIn
		}
	}
	c.Qrels = reader.People
	return nil
}

// NoteMissingDocuments tells o.Note of judged documents that the corpus lacks. [ReadCollection] calls it.
func NoteMissingDocuments(c *rank.Collection, o Options) {
	missing := map[string]bool{}
	for _, judgments := range c.Qrels {
		for doc := range judgments {
			missing[doc] = true
		}
	}
	for i := 0; i < len(c.Documents) && len(missing) > 0; i++ {
		delete(missing, c.Documents[i].ID)
	}
	if len(missing) > 0 {
		o.notef("judged, but not in the corpus: %s", sample(slices.Sorted(maps.Keys(missing)), 5))
	}
}
