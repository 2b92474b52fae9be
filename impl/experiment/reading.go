package experiment

import (
	"sync"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
)

// reading is one way to understand the inputs. For a floor, b is an empty run.
type reading struct {
	a, b    *rank.Run
	queries []rank.Query
	measure measure.Measure
}

var emptyRun = &rank.Run{}

// plainReading takes the inputs as they stand.
func (x *Experiment) plainReading(r rule) reading {
	plain := reading{a: x.runs[0], b: emptyRun, queries: x.queries, measure: r.measure.Measure}
	if r.comparative() {
		plain.b = x.runs[1]
	}
	return plain
}

// answered returns the queries for which either run has a hit.
func (r reading) answered() []rank.Query {
	return keep(r.queries, func(query rank.Query) bool { return r.a.Len(query.ID)+r.b.Len(query.ID) > 0 })
}

// comparison is a reading with its figures.
type comparison struct {
	reading
	// people rests on people's grades alone, and merged on the model's labels too. With no labels they are one.
	people, merged *evaluate.Paired
	// judged is the provisional comparison on the queries that have a grade. The others would each
	// add a difference of 0, and pull a loss inside a margin.
	judged evaluate.Group
	// tests are of people's provisional scores, worked out when first asked for.
	tests func() Tests
	// openPool is people's envelope on the open pool, which a decision and its result both need.
	openPool func() (envelope.Envelope, error)
}

func (x *Experiment) compare(r reading) (*comparison, error) {
	options, err := x.options(r.measure)
	if err != nil {
		return nil, err
	}
	c := &comparison{reading: r}
	if c.people, err = evaluate.Compare(options, r.a, r.b, x.labels.People, r.queries); err != nil {
		return nil, err
	}
	if c.merged = c.people; x.labels.Models != nil {
		if c.merged, err = evaluate.Compare(options, r.a, r.b, x.merged(), r.queries); err != nil {
			return nil, err
		}
	}
	c.judged, c.tests = judgedGroup(c.merged), sync.OnceValue(func() Tests { return newTests(c.people, x.config.Test) })
	c.openPool = sync.OnceValues(c.people.OpenPool)
	return c, nil
}

// judgedGroup is the zero Group when no query has a grade.
func judgedGroup(p *evaluate.Paired) evaluate.Group {
	var members []int
	for i, pair := range p.Pairs {
		if len(pair.Judgments) > 0 {
			members = append(members, i)
		}
	}
	if members == nil {
		return evaluate.Group{}
	}
	return p.Group("judged", members)
}

// Significance tests the judged queries' provisional differences against a threshold.
type Significance struct {
	Passed bool `json:"passed"`
	// Above says that their mean is above the threshold. If not, a small p-value counts against A.
	Above         bool    `json:"above_threshold"`
	TTest         float64 `json:"t_test"`
	Randomisation float64 `json:"randomisation"`
}

// chance tests a decision's difference against 0. Where every query is judged, the comparison's own tests do.
func (x *Experiment) chance(d *Decision) *Significance {
	if c := d.comparison; c.merged == c.people && len(c.judged.Members) == len(c.queries) {
		return &Significance{TTest: c.tests().TTest, Randomisation: c.tests().Randomisation}
	}
	return testAgainst(d.described(), 0, headlineAlpha, x.config.Test)
}

// p is the larger p-value: a difference counts as significant only by both tests.
func (s *Significance) p() float64 { return max(s.TTest, s.Randomisation) }

func testAgainst(p *evaluate.Paired, threshold, alpha float64, test significance.Randomisation) *Significance {
	judged := judgedGroup(p)
	if judged.Members == nil {
		return &Significance{TTest: 1, Randomisation: 1}
	}
	var surplus []float64
	var queries []rank.Query
	for _, i := range judged.Members {
		surplus, queries = append(surplus, p.A.PerQuery[i]-p.B.PerQuery[i]-threshold), append(queries, p.Queries[i])
	}
	surplus = significance.Weigh(surplus, rank.Weights(queries))
	s := &Significance{
		Above: envelope.Exceeds(judged.Envelope.Provisional, threshold),
		TTest: significance.TTest(surplus), Randomisation: test.Test(surplus),
	}
	s.Passed = s.Above && s.p() <= alpha
	return s
}
