package audit

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
)

// Method is the version of all that decides which question comes next: the guess, the rates, the
// stake and the random numbers. A change to any of them needs a new one.
const Method = 1

// Plan is an audit as it is stored. It holds no purse and no outcome: [Resume] works those out again.
type Plan struct {
	Method  int           `json:"method"`
	Measure string        `json:"measure"`
	Scale   string        `json:"grades"`
	Pool    envelope.Pool `json:"pool"`
	Goal    envelope.Goal `json:"goal"`
	Risk    float64       `json:"risk"`
	Seed    uint64        `json:"seed,string"`
	Digests Digests       `json:"digests"`
	// JudgedAtStart has a bit for each retrieved document, in order of query and document id, deflated.
	JudgedAtStart []byte `json:"judged_at_start"`
	// Answers are those that the audit has used, in the order in which it asked.
	Answers []Answer `json:"answers"`
	// CannotTell lists the documents with no answer that it has not asked for yet.
	CannotTell []Question `json:"cannot_tell,omitempty"`
	// Revised lists the answers that it used and that people then changed, as they were.
	Revised []Answer `json:"revised,omitempty"`
	// Checksum covers all of the above. It shows an edit; it is no signature.
	Checksum string `json:"checksum"`
}

// Answer is a grade for a question, or nil for "cannot tell".
type Answer struct {
	Question
	Grade *float64 `json:"grade"`
}

func newPlan(in Input, start []envelope.Pair) Plan {
	return Plan{
		Method: Method, Measure: in.Measure.String(), Scale: in.Scale.String(), Pool: cmp.Or(in.Pool, envelope.FixedPool),
		Goal: in.Goal, Risk: in.Risk, Seed: in.Seed, Digests: newDigests(in, start), JudgedAtStart: markJudged(start),
	}
}

// Plan returns the audit as it stands, to be stored.
func (a *Audit) Plan() Plan {
	p := a.plan
	p.Answers, p.Revised = append([]Answer{}, p.Answers...), slices.Clone(p.Revised)
	p.CannotTell = slices.SortedFunc(maps.Keys(a.cannotTell), Question.compare)
	p.Checksum = p.checksum()
	return p
}

// Encode returns the plan's file: indented JSON with a line for each answer.
func (p Plan) Encode() []byte {
	answers := p.Answers
	p.Answers = []Answer{}
	head, tail, _ := bytes.Cut(encode(p, "  "), []byte(`"answers": [`))
	file := bytes.NewBuffer(append(slices.Clip(head), `"answers": [`...))
	for i, answer := range answers {
		end := ","
		if i == len(answers)-1 {
			end = "\n  "
		}
		fmt.Fprintf(file, "\n    %s%s", bytes.ReplaceAll(encode(answer, ""), []byte("\n"), nil), end)
	}
	return append(append(file.Bytes(), tail...), '\n')
}

// encode cannot fail: a plan's numbers are finite.
func encode[T Plan | Answer](value T, indent string) []byte {
	text, _ := json.MarshalIndent(value, "", indent)
	return text
}

// ErrEdited is the error for a plan that is not as an audit wrote it.
var ErrEdited = errors.New("the plan was edited or damaged after it was written; restore it from version control")

// DecodePlan reads a plan's file.
func DecodePlan(file []byte) (Plan, error) {
	var p Plan
	err := json.Unmarshal(bytes.TrimPrefix(file, []byte("\uFEFF")), &p)
	switch {
	case err != nil && p.Method <= Method:
		return Plan{}, fmt.Errorf("this is no whole audit plan (%w); restore it from version control", err)
	case p.Method == 0:
		return Plan{}, errors.New(`this is no audit plan: it has no "method"`)
	}
	return p, p.verify()
}

func (p Plan) verify() error {
	if p.Method != Method {
		return fmt.Errorf("the plan follows method %d and this version knows method %d; use the version that wrote it", p.Method, Method)
	}
	if p.Checksum != p.checksum() {
		return ErrEdited
	}
	return nil
}

func (p Plan) checksum() string {
	p.Checksum = ""
	sum := sha256.Sum256(encode(p, ""))
	return hex.EncodeToString(sum[:digestSize])
}

// randomKey mixes the start into the seed. The answers to an earlier audit depend on its random
// numbers, so one that starts from them must not use those numbers again, even with the same seed.
func (p Plan) randomKey() []byte {
	return fmt.Appendf(nil, "%d %s %s ", p.Seed, p.Digests.Pool, p.Digests.Judgments)
}

// stored returns the question as JSON can hold it.
func (q Question) stored() Question {
	return Question{Query: strings.ToValidUTF8(q.Query, "\uFFFD"), Doc: strings.ToValidUTF8(q.Doc, "\uFFFD")}
}

// eachRetrieved visits the documents of either ranking once each, in order of id.
func eachRetrieved(pair *envelope.Pair, visit func(doc string, rankA, rankB int)) {
	type place struct {
		doc   string
		ranks [2]int
	}
	places := make([]place, 0, len(pair.A)+len(pair.B))
	for ranking, hits := range [2][]rank.Hit{pair.A, pair.B} {
		for r, hit := range hits {
			places = append(places, place{doc: hit.ID})
			places[len(places)-1].ranks[ranking] = r + 1
		}
	}
	slices.SortFunc(places, func(x, y place) int { return strings.Compare(x.doc, y.doc) })
	for i := 0; i < len(places); i++ {
		p := places[i]
		if i+1 < len(places) && places[i+1].doc == p.doc {
			i++
			p.ranks = [2]int{p.ranks[0] + places[i].ranks[0], p.ranks[1] + places[i].ranks[1]}
		}
		visit(p.doc, p.ranks[0], p.ranks[1])
	}
}
