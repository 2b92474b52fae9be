package runcheck

import (
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// Quality is the run, A, beside the reference BM25 at its defaults, B.
type Quality struct {
	Measure string        `json:"measure"`
	Pool    envelope.Pool `json:"pool"`
	Grades  rank.Scale    `json:"grades"`
	// Splits has a row for each split that the queries name.
	Splits []Row `json:"splits"`
	All    Row   `json:"all"`
	// Paired is the comparison itself.
	Paired *evaluate.Paired `json:"-"`
}

// Row is the quality on some of the queries.
type Row struct {
	Name    string `json:"name"`
	Queries int    `json:"queries"`
	// Mean is the run's provisional score, and Judged the share of its top hits that have a judgment.
	Mean      float64 `json:"mean"`
	Judged    float64 `json:"judged"`
	Reference float64 `json:"reference"`
	// Envelope is that of the run minus the reference.
	envelope.Envelope `json:",inline"`
	Verdict           envelope.Verdict `json:"verdict"`
	// OpenVerdict holds under any later judgment, also of documents that neither retrieved.
	OpenVerdict envelope.Verdict `json:"open_verdict"`
}

// QueryResult is what was found of one query.
type QueryResult struct {
	Hits int `json:"hits"`
	// Fault is the query's first fault against the contract, at the factor of the whole run.
	Fault *agree.Fault `json:"fault,omitzero"`
	// Score and Reference are the run's and the reference's provisional scores, where there are judgments.
	Score     *float64 `json:"score,omitzero"`
	Reference *float64 `json:"reference,omitzero"`
}

func (c *checker) measureQuality() (err error) {
	qrels := c.collection.Qrels
	if !slices.ContainsFunc(c.Queries, func(q rank.Query) bool { return len(qrels[q.ID]) > 0 }) {
		return nil
	}
	options := envelope.Options{Measure: measure.Default, Scale: c.Scale, Pool: envelope.FixedPool}
	if options.Scale == nil {
		if options.Scale, err = rank.InferScale(qrels); err != nil {
			return err
		}
	}
	// The envelope has no meaning for a list that holds a document twice.
	if slices.ContainsFunc(c.result.Findings, func(f Finding) bool { return f.ID == NoDuplicates || f.ID == FiniteScores }) {
		return nil
	}
	reference, err := c.ranker.With(c.reference)
	if err != nil {
		return err
	}
	paired, err := evaluate.Compare(options, c.run, reference.Run(c.Queries, options.Measure.Cutoff), qrels, c.Queries)
	if err != nil {
		return err
	}
	c.result.Quality, err = newQuality(paired)
	return err
}

func newQuality(paired *evaluate.Paired) (*Quality, error) {
	open, err := paired.Envelope.WithPool(envelope.OpenPool)
	if err != nil {
		return nil, err
	}
	row := func(group evaluate.Group) Row {
		r := Row{Name: group.Name, Queries: len(group.Members), Mean: group.A, Reference: group.B, Envelope: group.Envelope}
		var opened []envelope.Envelope
		for _, member := range group.Members {
			r.Judged += paired.A.JudgedPerQuery[member]
			opened = append(opened, open.Queries()[member])
		}
		r.Judged /= float64(r.Queries)
		r.Verdict, r.OpenVerdict = r.Envelope.Verdict(), envelope.Mean(opened).Verdict()
		return r
	}
	o := paired.Options
	quality := &Quality{Measure: o.Measure.String(), Pool: o.Pool, Grades: o.Scale, Paired: paired}
	for _, split := range paired.Splits() {
		quality.Splits = append(quality.Splits, row(split))
	}
	quality.All = row(paired.GroupBy(func(rank.Query) string { return "all" })[0])
	return quality, nil
}

func (c *checker) describeQueries(lists []agree.List) {
	c.result.PerQuery = map[string]QueryResult{}
	for i, answer := range c.answers {
		result := QueryResult{Hits: len(answer.Hits)}
		if quality := c.result.Quality; quality != nil {
			result.Score, result.Reference = &quality.Paired.A.PerQuery[i], &quality.Paired.B.PerQuery[i]
		}
		if lists != nil {
			result.Fault = c.firstFault(lists[i])
		}
		c.result.PerQuery[answer.Query.ID] = result
	}
}

// firstFault holds one list to the factor of the whole run: alone, it could choose its own.
func (c *checker) firstFault(list agree.List) *agree.Fault {
	level := c.Level
	if level == agree.Scaled {
		level, list = agree.SameScores, list.Times(c.factor)
	}
	return agree.Compare([]agree.List{list}, c.Depth, c.precision).Fault(level)
}
