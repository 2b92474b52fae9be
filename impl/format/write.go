package format

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rankspec/rankspec/impl/format/internal/codec"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// Form names a way to write a run or judgments.
type Form string

// The forms. [RunForms] and [QrelsForms] say which hold what.
const (
	TREC       Form = "trec"
	MSMARCO    Form = "msmarco"
	BEIR       Form = "beir"
	Quepid     Form = "quepid"
	OpenSearch Form = "opensearch"
	JSON       Form = "json"
	JSONLines  Form = "jsonl"
	CSV        Form = "csv"
	TSV        Form = "tsv"
	Parquet    Form = "parquet"
)

// RunForms lists the forms that [WriteRun] takes.
func RunForms() []Form { return []Form{TREC, MSMARCO, JSON, JSONLines, CSV, TSV, Parquet} }

// QrelsForms lists the forms that [WriteQrels] takes.
func QrelsForms() []Form {
	return []Form{TREC, BEIR, Quepid, OpenSearch, JSON, JSONLines, CSV, TSV, Parquet}
}

// WriteRun writes a run so that it reads back the same; MS MARCO keeps the order alone, and see [LostInWriting].
// If the form cannot carry an id or a score, it returns an error before it writes anything.
func WriteRun(w io.Writer, run *rank.Run, form Form) error {
	if !slices.Contains(RunForms(), form) {
		return fmt.Errorf("a run cannot be written as %s: use one of %v", form, RunForms())
	}
	tag := strings.Join(strings.FieldsFunc(strings.ToValidUTF8(cmp.Or(run.Source.Tag, run.Name), "_"), isBlank), "_")
	return listing{
		queries: run.Queries(), size: run.Len, isRun: true, tag: cmp.Or(tag, "run"), warnings: run.Source.Warnings,
		appendHits: func(buf []rank.Hit, query string) []rank.Hit { return run.AppendTop(buf, query, 0) },
	}.write(w, form)
}

// LostInWriting says what a form has no way to record of a run, or returns "".
func LostInWriting(run *rank.Run, form Form) string {
	empty := slices.DeleteFunc(slices.Clone(run.Queries()), func(query string) bool { return run.Len(query) > 0 })
	switch {
	case form == JSON && len(run.Source.Warnings) > 0:
		return "the json form cannot record the run's warnings, so a gate will not show them; every other form can"
	case len(empty) > 0 && !form.holdsEmptyLists():
		return fmt.Sprintf("the %s form cannot record an empty list, so these queries will read as missing: %s; json, jsonl, csv, tsv and parquet can",
			form, sample(empty, 5))
	}
	return ""
}

func (f Form) holdsEmptyLists() bool { return f != TREC && f != MSMARCO }

// WriteQrels is [WriteRun] for judgments, which it sorts by query and document.
// See [KeyByText] for Quepid and OpenSearch.
func WriteQrels(w io.Writer, qrels rank.Qrels, form Form) error {
	if !slices.Contains(QrelsForms(), form) {
		return fmt.Errorf("judgments cannot be written as %s: use one of %v", form, QrelsForms())
	}
	return listing{
		queries: slices.Sorted(maps.Keys(qrels)), size: func(query string) int { return len(qrels[query]) },
		appendHits: func(buf []rank.Hit, query string) []rank.Hit {
			for _, doc := range slices.Sorted(maps.Keys(qrels[query])) {
				buf = append(buf, rank.Hit{ID: doc, Score: qrels[query][doc]})
			}
			return buf
		},
	}.write(w, form)
}

// warningAt returns the cell of the warnings' column in a query's row i.
func (l listing) warningAt(query string, i int) string {
	if i > 0 || query != l.queries[0] {
		return ""
	}
	return warningCell(l.warnings)
}

// listing is a run, or judgments as hits whose scores are grades.
type listing struct {
	queries    []string
	size       func(query string) int
	appendHits func(buf []rank.Hit, query string) []rank.Hit
	isRun      bool
	tag        string
	warnings   []string
}

func (l listing) write(w io.Writer, form Form) error {
	style := l.style(form)
	batches := l.batches(l.isRun && form.holdsEmptyLists())
	faults := make([]error, len(batches))
	parallel.ForWith(len(batches), func(hits *[]rank.Hit, i int) {
		for _, query := range batches[i] {
			if *hits = l.appendHits((*hits)[:0], query); faults[i] == nil {
				faults[i] = l.check(form, style, query, *hits)
			}
		}
	})
	if err := cmp.Or(faults...); err != nil {
		return err
	}
	if form == Parquet {
		return l.writeParquet(w)
	}
	return l.writeText(w, form, batches)
}

func (l listing) writeParquet(w io.Writer) error {
	if codec.WriteParquet == nil {
		return inFile("output", errNotImported("Parquet", "parquet"))
	}
	return codec.WriteParquet(w, func(yield func(string, []rank.Hit) bool) {
		var hits []rank.Hit
		for _, query := range l.queries {
			if hits = l.appendHits(hits[:0], query); !yield(query, hits) {
				return
			}
		}
	}, l.isRun, warningCell(l.warnings))
}

// batches groups the queries into pieces of work.
func (l listing) batches(keepEmpty bool) [][]string {
	const batchHits = 8 << 10
	var batches [][]string
	size := batchHits
	for _, query := range l.queries {
		if l.size(query) == 0 && !keepEmpty {
			continue
		}
		if size >= batchHits {
			batches, size = append(batches, nil), 0
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], query)
		size += l.size(query)
	}
	return batches
}

func (l listing) check(form Form, style style, query string, hits []rank.Hit) error {
	if why := cmp.Or(unreadable(query), style.unfit(query, QueryColumn)); why != "" {
		return cannotCarry(form, "query", query, why)
	}
	for _, hit := range hits {
		if math.IsNaN(hit.Score) || math.IsInf(hit.Score, 0) {
			return fmt.Errorf("query %s, document %s: %v is not a finite number", quote(query), quote(hit.ID), hit.Score)
		}
		if !l.isRun && (form == TREC || form == BEIR) && !isWhole(hit.Score) {
			return inFile("query "+quote(query), refuse("Write csv, jsonl or parquet, or give whole grades in their place, as in --labels 0.9=9,1=10.",
				"the %s form cannot carry the grade %v: its readers take whole numbers, and trec_eval would read %v", form, hit.Score, math.Trunc(hit.Score)))
		}
		if isPlainID(hit.ID) {
			continue
		}
		if why := cmp.Or(unreadable(hit.ID), style.unfit(hit.ID, DocColumn)); why != "" {
			return cannotCarry(form, "document", hit.ID, why)
		}
	}
	return nil
}

// isPlainID is a quick test for the many document ids that every form carries.
func isPlainID(id string) bool {
	for i := range len(id) {
		if id[i] <= ' ' || id[i] > '~' {
			return false
		}
	}
	return id != "" && len(id) <= maxID && id[0] != '\''
}

// unreadable says why no reader would take an id, if that is so.
func unreadable(id string) string {
	switch {
	case id == "" || len(id) > maxID:
		return "it is empty or too long"
	case !utf8.ValidString(id):
		return "it is not UTF-8"
	}
	return ""
}

func cannotCarry(form Form, noun, id, why string) error {
	return fmt.Errorf("the %s form cannot carry the %s id %s: %s\nChange the id, or write json, jsonl or parquet, which carry any text", form, noun, quote(id), why)
}

// writeText formats the batches on all cores. Each is written when the one before it has been.
func (l listing) writeText(w io.Writer, form Form, batches [][]string) error {
	style := l.style(form)
	turns := make([]chan error, len(batches)+1)
	for i := range turns {
		turns[i] = make(chan error, 1)
	}
	_, err := io.WriteString(w, style.header)
	turns[0] <- err
	type scratch struct {
		appendQuery func([]byte, string, []rank.Hit) []byte
		hits        []rank.Hit
		text        []byte
		err         error
	}
	parallel.ForWith(len(batches), func(s *scratch, i int) {
		if s.text = s.text[:0]; s.appendQuery == nil {
			s.appendQuery = l.style(form).appendQuery
		}
		for j := 0; j < len(batches[i]) && s.err == nil; j++ {
			if i+j > 0 {
				s.text = append(s.text, style.between...)
			}
			s.hits = l.appendHits(s.hits[:0], batches[i][j])
			s.text = s.appendQuery(s.text, batches[i][j], s.hits)
		}
		if s.err = <-turns[i]; s.err == nil {
			_, s.err = w.Write(s.text)
		}
		turns[i+1] <- s.err
	})
	if err := <-turns[len(batches)]; err != nil {
		return err
	}
	_, err = io.WriteString(w, style.footer)
	return err
}
