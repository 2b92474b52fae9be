package format

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Judgments keeps people's grades apart from those of each model.
type Judgments struct {
	People rank.Qrels
	// Models holds the rows that name a model, by that name.
	Models map[string]rank.Qrels
}

// of returns the grades of a model, or of people for "".
func (j Judgments) of(model string) rank.Qrels {
	if model == "" {
		return j.People
	}
	if j.Models[model] == nil {
		j.Models[model] = rank.Qrels{}
	}
	return j.Models[model]
}

// ReadJudgments reads judgments in any form, from any number of files. People must not disagree with
// one another, nor a model with itself. A grade that is empty or −1 leaves its document unjudged; any
// other negative grade counts as 0.
func ReadJudgments(paths []string, o Options) (Judgments, error) {
	reader := newQrelsReader(o)
	reader.takesModels = true
	return reader.readAll(paths)
}

// ReadQrels is [ReadJudgments] for people's grades. It refuses a row that names a model.
func ReadQrels(paths []string, o Options) (rank.Qrels, error) {
	judgments, err := newQrelsReader(o).readAll(paths)
	return judgments.People, err
}

func (q *qrelsReader) readAll(paths []string) (Judgments, error) {
	for _, path := range paths {
		judged, err := q.read(Open, path)
		if err != nil {
			return Judgments{}, err
		}
		if len(judged) == 0 && len(paths) > 1 {
			q.options.notef("%s holds no judgments", displayName(path))
		}
	}
	return q.Judgments, nil
}

type judgment struct {
	query, doc, model          string
	grade                      float64
	judged                     bool
	keyedByText, severalJudges bool
}

func (l Labels) readJudgment(r *row) (judgment, error) {
	if len(r.cell(GradeColumn)) == 0 {
		return judgment{}, nil
	}
	if err := r.checkIDs(QueryColumn, DocColumn); err != nil {
		return judgment{}, err
	}
	grade, err := l.grade(r)
	return judgment{
		query: string(r.cell(QueryColumn)), doc: string(r.cell(DocColumn)), model: string(r.cell(ModelColumn)),
		grade: max(grade, 0), judged: grade != unjudgedGrade, keyedByText: r.keyedByText, severalJudges: r.severalJudges,
	}, err
}

// qrelsReader merges files of judgments.
type qrelsReader struct {
	options Options
	Judgments
	takesModels bool
	keys        queryKeys
	// files is kept to say where the first of two grades is.
	files []qrelsFile
}

type qrelsFile struct {
	name      string
	judgments []lined[judgment]
}

func newQrelsReader(o Options) *qrelsReader {
	return &qrelsReader{options: o, Judgments: Judgments{rank.Qrels{}, map[string]rank.Qrels{}}, keys: newQueryKeys(o.Queries)}
}

// read adds a file, and returns the ids of the queries that it judges.
func (q *qrelsReader) read(open opener, name string) (map[string]bool, error) {
	judged := map[string]bool{}
	err := readTable(open, name, newSchema(qrelsKind, q.options), func(rows table) error {
		judgments, err := collect(eachJudge(rows), q.options.Labels.readJudgment)
		if err != nil {
			return err
		}
		q.settle(displayName(name), judgments)
		q.files = append(q.files, qrelsFile{displayName(name), judgments})
		for _, j := range judgments {
			if err := q.add(j.item, judged); err != nil {
				return atLine(j.line, err)
			}
		}
		if len(judgments) > 0 && judgments[0].item.keyedByText {
			if note := describeLookalikes(maps.Keys(judged)); note != "" {
				q.options.notef("%s: %s", displayName(name), note)
			}
		}
		return nil
	})
	if err == nil {
		q.noteUnmatched(name)
	}
	return judged, err
}

// settle combines a file's several grades for one document, and says what became of those and of −1.
func (q *qrelsReader) settle(name string, judgments []lined[judgment]) {
	combine, unjudged := q.options.Combine, 0
	for _, j := range judgments {
		if j.item.severalJudges {
			combine = cmp.Or(combine, MedianGrade)
		}
		if !j.item.judged && j.item.doc != "" {
			unjudged++
		}
	}
	if unjudged > 0 {
		q.options.notef("%s: grade -1 is read as unjudged, as in TREC (rows: %d); if it means not relevant, give --labels=-1=0", name, unjudged)
	}
	if combine == "" {
		return
	}
	if disputed := combine.apply(judgments); disputed > 0 {
		q.options.notef("%s: where judges disagree, the %s of their grades stands (documents: %d); see --combine", name, combine, disputed)
	}
}

func (q *qrelsReader) add(j judgment, judged map[string]bool) error {
	if !j.judged {
		return nil
	}
	if j.model != "" && !q.takesModels {
		return refuse("Give a model's grades with --model-labels. If the column means something else, rename it.", "this grade is from the model %s, and only people's can stand here", quote(j.model))
	}
	qrels := q.of(j.model)
	if q.keys.isAmbiguous(j) {
		return refuse("If the column holds ids, name it query_id. If it holds text, rename that query's id.", "%s is the id of one query and the text of another", quote(j.query))
	}
	for id := range q.keys.ids(j) {
		if first, ok := qrels[id][j.doc]; ok && first != j.grade {
			return refuse("Keep one of them. Within one file, --combine min, median or max settles it.", "query %s, document %s has two grades: %v here and %v at %s", quote(j.query), quote(j.doc), j.grade, first, q.find(id, j.doc, j.model))
		}
		qrels.Set(id, j.doc, j.grade)
		judged[id] = true
	}
	return nil
}

// find returns the file and line that first judged a pair.
func (q *qrelsReader) find(query, doc, model string) string {
	for _, file := range q.files {
		for _, j := range file.judgments {
			if j.item.judged && j.item.doc == doc && j.item.model == model && slices.Contains(slices.Collect(q.keys.ids(j.item)), query) {
				return fmt.Sprintf("%s:%d", file.name, j.line)
			}
		}
	}
	return ""
}

// noteUnmatched names the texts in the last file that belong to none of the given queries.
func (q *qrelsReader) noteUnmatched(name string) {
	unmatched := map[string]bool{}
	for _, j := range q.files[len(q.files)-1].judgments {
		if j.item.judged && q.keys.isUnmatched(j.item) {
			unmatched[j.item.query] = true
		}
	}
	if len(unmatched) > 0 {
		q.options.notef("%s: judged, but neither the id nor the text of a listed query: %s", displayName(name), sample(slices.Sorted(maps.Keys(unmatched)), 5))
	}
}
