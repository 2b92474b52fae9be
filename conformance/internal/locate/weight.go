package locate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/dialect"
)

// The weight of a term is a function of its frequency and the document's length. One set of documents
// measures both. Each word has its own frequency, and the first document has every word once: within
// a query, the ratio to that document cancels the IDF and any factor of the query.

// frequencies are those of the words, by number. All but the last two are in most documents.
var frequencies = []int{1, 2, 3, 5, 9, 40, 300}

// The documents with a purpose of their own.
const (
	anchorDoc    = iota
	plainDoc     // The next four and twinDoc have as many tokens as this one.
	rareWordsDoc // Its other words are in no other document.
	longWordsDoc // So are these, and they have more characters.
	fewWordsDoc  // It has fewer distinct words.
	oneRepeatDoc // It has as few distinct words, and one of them very often.
	frequentDoc  // It has every word at its frequency.
	firstLengthDoc
)

// lengths are those of the documents from firstLengthDoc on.
var lengths = []int{1, 2, 5, 10, 20, 27, 39, 61, 100, 250, 251}

var twinDoc = firstLengthDoc + len(lengths)

func weightCorpus() texts {
	var once, usual, all []string
	for j, tf := range frequencies {
		once, all = append(once, word(j)), append(all, times(tf, word(j))...)
		if j < len(frequencies)-2 {
			usual = all
		}
	}
	const size = 44
	rest := padded(size - len(usual))
	long := strings.Fields(strings.Join(rest, "kumbapdintok ") + "kumbapdintok")
	corpus := texts{
		padded(size, once...), slices.Concat(usual, rest), slices.Concat(usual, unique(0, len(rest))), slices.Concat(usual, long),
		slices.Concat(usual, slices.Repeat(rest[:4], len(rest)/4)), slices.Concat(usual, rest[:3], times(len(rest)-3, rest[3])),
		padded(len(all)+10, all...),
	}
	for _, length := range lengths {
		if length < len(usual) {
			corpus = append(corpus, padded(length, word(0)))
		} else {
			corpus = append(corpus, padded(length, usual...))
		}
	}
	// The twin comes last, and the others keep every word in under half of the documents.
	return append(corpus, corpus[plainDoc]).with(24, 7)
}

// weights is the scores of each word in one corpus.
type weights struct {
	corpus  texts
	counted *dialect.Corpus
	// byWord starts each word's readings with anchorDoc.
	byWord []readings
}

func (f *formula) readWeights(corpus texts, words int) weights {
	w := weights{corpus: corpus, counted: f.load(corpus)}
	for j := range words {
		var holders []int
		for doc, text := range corpus {
			if slices.Contains(text, word(j)) {
				holders = append(holders, doc)
			}
		}
		w.byWord = append(w.byWord, f.read(w.counted, "", []string{word(j)}, holders...))
	}
	return w
}

// row is one document's scores as tf varies, each over the anchor's.
func (w weights) row(d dialect.Dialect, doc int) (s series) {
	for j, all := range w.byWord {
		at := slices.IndexFunc(all, func(r reading) bool { return r.doc == doc })
		if at < 0 {
			continue
		}
		pair := readings{all[0], all[at]}.under(d)
		if !pair[:1].blank() {
			s = append(s, ratio(fmt.Sprint(frequencies[j]), pair[1], pair[0]))
		}
	}
	return s
}

// column is some documents' scores for the word that each has once.
func (w weights) column(d dialect.Dialect, docs ...int) (s series) {
	for _, doc := range docs {
		r := w.byWord[0][slices.IndexFunc(w.byWord[0], func(r reading) bool { return r.doc == doc })]
		r.label = fmt.Sprint(len(w.corpus[doc]))
		s = append(s, readings{r}.under(d)...)
	}
	return s
}

func (w weights) byLength(d dialect.Dialect) series {
	var docs []int
	for doc := range w.corpus {
		if doc >= firstLengthDoc && doc != twinDoc && slices.Contains(w.corpus[doc], word(0)) {
			docs = append(docs, doc)
		}
	}
	return w.column(d, docs...)
}

func (f *formula) locateWeight() {
	base := weightCorpus()
	all := []weights{
		f.readWeights(base, len(frequencies)),
		f.readWeights(append(slices.Clone(base), padded(min(3000, cmp.Or(f.mostWords, 3000)), word(0))), 2),
		f.readWeights(base.with(13, 0), 2),
	}
	var measured []readings
	for _, w := range all {
		measured = append(measured, w.byWord...)
	}
	if slices.ContainsFunc(measured, func(r readings) bool { return r == nil }) || allAgree(allUnder(f.declared, measured)) {
		return
	}
	var tf, length explanation
	if f.declared.TermWeight(2, 1) == f.declared.TermWeight(2, 2) {
		tf, length = f.explainApart(all)
	} else {
		tf, length = f.explainTogether(all)
	}
	if tf.summary != "" {
		rows := []series{all[0].row(f.declared, plainDoc), all[0].row(f.declared, frequentDoc)}
		f.report(TF, tf, firstDiffering(rows).relative("tf", "score in one document"))
	}
	if length.summary != "" {
		f.report(Length, length, f.lengthTable(all))
	}
}

// explainApart serves a formula in which length does not bend the curve of tf, as in TF-IDF.
func (f *formula) explainApart(all []weights) (tf, length explanation) {
	if row := all[0].row(f.declared, frequentDoc); !row.agrees() {
		tf = f.nameCurve(all, row)
	}
	s := all[0].byLength(f.declared)
	_, depends := f.lengthInvariants(all)
	switch {
	case depends.summary != "":
		length = depends
	case !s.agrees() && (!s.varies() || tf.summary == "" && !f.differs(IDF)):
		// A vector's norm is made of tf and idf, and is not to blame for them.
		length = says("changes the score otherwise than declared")
	}
	if tf.summary == "" && length.summary == "" && !f.differs(IDF) {
		tf = says("changes the score otherwise than declared in some documents")
	}
	return tf, length
}

// lengthPair is two documents that differ in one respect.
type lengthPair struct {
	docs         [2]int
	label        string
	then, unless string
}

var lengthPairs = []lengthPair{
	{[2]int{plainDoc, twinDoc}, "the same words, indexed later", "differs between two copies of a document, so it depends on when each was indexed", ""},
	{
		[2]int{plainDoc, rareWordsDoc}, "as many tokens, rarer words", "changes when the other words are rarer, as the norm of a TF-IDF vector does",
		"stays the same when the other words are rarer, so it is not the norm of a TF-IDF vector",
	},
	{[2]int{rareWordsDoc, longWordsDoc}, "as many tokens, more characters", "changes when the other words get longer, so it counts characters", ""},
	{
		[2]int{plainDoc, fewWordsDoc}, "as many tokens, fewer distinct", "changes when the other words repeat, so it counts distinct words",
		"stays the same when the other words repeat, so it does not count distinct words",
	},
	{[2]int{firstLengthDoc + 1, twinDoc - 1}, "", "changes the score, which the declared formula does not", "does not change the score"},
	{[2]int{twinDoc - 2, twinDoc - 1}, "", "is not rounded as declared", "gives 250 and 251 tokens one score, so it is rounded or capped"},
}

// lengthInvariants finds what the score depends on and should not, or the reverse, whatever the curve of tf.
func (f *formula) lengthInvariants(all []weights) (series, explanation) {
	for _, pair := range lengthPairs {
		s := all[0].column(f.declared, pair.docs[:]...)
		if s.agrees() || s.varies() != s.flat() {
			continue
		}
		if pair.label != "" {
			s[1].label += " (" + pair.label + ")"
		}
		if s.varies() {
			return s, says("%s", pair.unless)
		}
		return s, says("%s", pair.then)
	}
	before, after := all[0].column(f.declared, firstLengthDoc, twinDoc-1), all[1].column(f.declared, firstLengthDoc, twinDoc-1)
	s := series{ratio("as they are", before[1], before[0]), ratio("and a long one", after[1], after[0])}
	if s.varies() && s.flat() && !s.blank() {
		return nil, says("does not change when other documents grow, so it is not measured against their mean")
	}
	return nil, explanation{}
}

func (f *formula) lengthTable(all []weights) Table {
	if s, _ := f.lengthInvariants(all); s != nil {
		return s.relative("length", "score")
	}
	for i, note := range []string{"", " (beside a very long document)", " (beside empty documents)"} {
		if s := all[i].byLength(f.declared); !s.agrees() {
			return s.relative("length"+note, "score")
		}
	}
	return all[0].byLength(f.declared).relative("length", "score")
}

// locateCosine comes first in a TF-IDF, since a vector's norm changes what every other probe must expect.
// The words of a document all have one df, so that its norm follows from their number whatever the IDF.
func (f *formula) locateCosine() {
	if f.declared.TF.Saturates() {
		return
	}
	short, long := append(unique(0, 3), word(0)), append(unique(3, 15), word(0))
	corpus := texts{short, short[:3], short[:3], long, long[:15], long[:15], append(unique(18, 3), word(0))}
	all := f.read(f.load(corpus.with(9, 4)), "", []string{word(0)}, 0, 3, 6)
	other := f.declared
	if other.Norm = dialect.Cosine; f.declared.Norm == dialect.Cosine {
		other.Norm = ""
	}
	if s := all.under(other); s.blank() || !s[:2].agrees() || s.pick(0, 2).flat() == (other.Norm == dialect.Cosine) {
		return
	}
	all[0].label, all[1].label = "4", "16"
	e := explanation{summary: "divides the score by the norm of the document's TF-IDF vector, as a cosine does", declare: []string{"norm=cosine"}}
	if other.Norm == "" {
		e = explanation{summary: "does not change the score, so the document's vector is not normalised", declare: []string{"norm=none"}}
	}
	f.report(Length, e, all[:2].under(f.declared).relative("length", "score"))
	f.declared, f.fitted = other, other
}
