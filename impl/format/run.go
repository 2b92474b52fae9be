package format

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// ReadRun reads a run in any form, on all cores. Its name is the file's.
func ReadRun(path string, o Options) (*rank.Run, error) { return readRun(Open, path, o) }

func readRun(open opener, path string, o Options) (*rank.Run, error) {
	var run *rank.Run
	s := newSchema(runKind, o)
	err := readTable(open, path, s, func(rows table) (err error) {
		read := newRunReader(s)
		if err := scan(rows, func() sink { return &runSink{reader: read} }); err != nil {
			return err
		}
		if run, err = read.finish(); err != nil || !read.columns.keyedByText {
			return err
		}
		if warning := describeLookalikes(slices.Values(run.Queries())); warning != "" {
			s.warnings.add(warning)
		}
		if len(o.Queries) > 0 {
			run, err = newQueryKeys(o.Queries).keyByID(run)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	run.Name, run.Source.Warnings = filepath.Base(path), s.warnings.list
	if o.Order == rank.ByRank {
		run = run.InStatedOrder()
	}
	return run, nil
}

// ReadRuns reads runs side by side. Each is named after its file, or its path where two files share a name.
func ReadRuns(paths []string, o Options) ([]*rank.Run, error) {
	if err := CheckStdinOnce(paths); err != nil {
		return nil, err
	}
	runs, errs := make([]*rank.Run, len(paths)), make([]error, len(paths))
	parallel.For(len(paths), func(i int) { runs[i], errs[i] = ReadRun(paths[i], o) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	named := map[string]int{}
	for _, run := range runs {
		named[run.Name]++
	}
	for i, run := range runs {
		if named[run.Name] > 1 {
			run.Name = paths[i]
		}
	}
	return runs, nil
}

// runSink checks one worker's rows, and gathers them into a batch.
type runSink struct {
	reader *runReader
	hits   []byte
	// stretches divides hits wherever the query or the tag changes. Their ids are in queries.
	stretches []stretch
	queries   []byte
	// tag is the last row's.
	tag     tagID
	tagName string
	// layout is the last row's, and columns sums up all so far.
	layout  *layout
	columns runColumns
	// midBlock is set once a row has come since the last flush.
	midBlock bool
	similar  queryHits
	finisher finisher
}

type stretch struct {
	queryStart, hitStart int
	tag                  tagID
}

// runColumns has the first line with and without scores and with ranks, or 0, and the first tag.
type runColumns struct {
	scored, unscored, ranked int
	tag                      string
	assumed                  Role
	keyedByText              bool
}

func (s *runSink) add(r *row) error {
	query, doc := r.cell(QueryColumn), r.cell(DocColumn)
	if cell := r.cell(warningColumn); len(cell) > 0 {
		s.reader.warnings.addCell(cell)
	}
	if tag := r.cell(tagColumn); string(tag) != s.tagName {
		s.tagName = string(tag)
		s.tag = s.reader.tagID(s.tagName)
	}
	if !isID(query) || !isID(doc) {
		if isID(query) && len(doc)+len(r.cell(RankColumn))+len(r.cell(ScoreColumn)) == 0 {
			s.keep(query, nil, 0, 0, r.line) // A query alone records an empty list.
			return nil
		}
		return r.checkIDs(QueryColumn, DocColumn)
	}
	position, err := r.rank()
	score := float64(-position) // For a row that has none.
	if err == nil && r.has(ScoreColumn) {
		if score, err = r.number(ScoreColumn); r.isDistance {
			score = 0 - score
		}
	}
	if err != nil {
		return err
	}
	if r.layout != s.layout {
		s.layout = r.layout
		s.columns.note(r)
	}
	if len(r.similar.text) == 0 || !s.readSimilar(r, score, position) {
		s.keep(query, doc, score, position, r.line)
	}
	s.midBlock = true
	return nil
}

func (s *runSink) keep(query, doc []byte, score float64, position, line int) {
	if len(s.hits) > blockSize {
		s.flush()
	} else if s.hits == nil {
		s.hits = make([]byte, 0, blockSize)
	}
	if n := len(s.stretches); n == 0 || string(query) != string(s.queries[s.stretches[n-1].queryStart:]) || s.tag != s.stretches[n-1].tag {
		s.stretches = append(s.stretches, stretch{queryStart: len(s.queries), hitStart: len(s.hits), tag: s.tag})
		s.queries = append(s.queries, query...)
	}
	s.hits = appendPending(s.hits, doc, score, position, line)
}

func (c *runColumns) note(r *row) {
	c.assumed, c.keyedByText = max(c.assumed, r.assumed), c.keyedByText || r.keyedByText
	if c.scored == 0 && r.has(ScoreColumn) {
		c.scored, c.tag = r.line, string(r.cell(tagColumn))
	}
	if c.unscored == 0 && !r.has(ScoreColumn) {
		c.unscored = r.line
	}
	if c.ranked == 0 && r.has(RankColumn) {
		c.ranked = r.line
	}
}

func (c *runColumns) merge(other runColumns) {
	if other.scored > 0 && (c.scored == 0 || other.scored < c.scored) {
		c.scored, c.tag = other.scored, other.tag
	}
	c.assumed, c.keyedByText = max(c.assumed, other.assumed), c.keyedByText || other.keyedByText
	c.unscored, c.ranked = cmp.Or(c.unscored, other.unscored), cmp.Or(c.ranked, other.ranked)
}

func (s *runSink) flush() {
	s.stretches = append(s.stretches, stretch{queryStart: len(s.queries), hitStart: len(s.hits)})
	s.reader.mu.Lock()
	defer s.reader.mu.Unlock()
	for i, end := range s.stretches[1:] {
		start := s.stretches[i]
		s.reader.add(s.queries[start.queryStart:end.queryStart], s.hits[start.hitStart:end.hitStart], start.tag)
	}
	s.reader.columns.merge(s.columns)
	s.hits, s.stretches, s.queries = s.hits[:0], s.stretches[:0], s.queries[:0]
	s.midBlock = false
}
