package spec_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	. "github.com/rankspec/rankspec/spec/property"
)

func builtInFixture(name string) *fixtures.Fixture {
	GinkgoHelper()
	fixture, err := fixtures.Load(name, format.Options{})
	Expect(err).NotTo(HaveOccurred())
	return fixture
}

func defaultRunOn(fixture *fixtures.Fixture, rankerName string) *rank.Run {
	GinkgoHelper()
	config, err := retrieve.Configure(rankerName, nil)
	Expect(err).NotTo(HaveOccurred())
	ranker, err := retrieve.New(fixture.Documents, config)
	Expect(err).NotTo(HaveOccurred())
	return ranker.Run(fixture.Queries, 0)
}

// The campus collection is small enough to read, and has what makes real ones hard: duplicates, obsolete
// pages, queries that share an intent, and judgments with gaps.
var _ = Describe("The campus fixture", Label("fixtures"), Ordered, func() {
	var campus *fixtures.Fixture
	BeforeAll(func() { campus = builtInFixture("campus") })

	intents := func(queries []rank.Query) (names []string) {
		for _, query := range queries {
			names = append(names, query.Intent)
		}
		slices.Sort(names)
		return slices.Compact(names)
	}

	It("has 120 documents, and 30 queries in 15 intent families", func() {
		Expect(campus.Documents).To(HaveLen(120))
		Expect(campus.Queries).To(HaveLen(30))
		Expect(intents(campus.Queries)).To(And(HaveLen(15), Not(ContainElement(""))))
	})

	It("holds out half of the queries, and no intent is in both halves", func() {
		Expect(campus.Split("dev")).To(HaveLen(15))
		Expect(campus.Split("test")).To(HaveLen(15))
		for _, intent := range intents(campus.Split("dev")) {
			Expect(intents(campus.Split("test"))).NotTo(ContainElement(intent))
		}
	})

	It("gives 15 pages a near-duplicate and an obsolete version, in one family", func() {
		members := map[string][]string{}
		for _, doc := range campus.Documents {
			members[doc.Family] = append(members[doc.Family], doc.ID)
		}
		families := 0
		for family, ids := range members {
			if len(ids) > 1 {
				families++
				Expect(ids).To(ConsistOf(family, family+"-old", HavePrefix(family+"-")))
			}
		}
		Expect(families).To(Equal(15))
	})

	It("has a full answer to every query, and never rewards an obsolete page", func() {
		for _, query := range campus.Queries {
			Expect(campus.Qrels[query.ID]).To(ContainElement(3.0), query.Text)
			for id, grade := range campus.Qrels[query.ID] {
				Expect(grade > 0 && strings.HasSuffix(id, "-old")).To(BeFalse(), id)
			}
		}
	})

	It("says that its judgments are model-labelled", func() {
		Expect(campus.Description).To(ContainSubstring("model-labelled"))
	})

	It("is incomplete on purpose: its judgments cannot say whether BM25 beats TF-IDF", func() {
		pairs := envelope.NewPairs(defaultRunOn(campus, retrieve.BM25), defaultRunOn(campus, retrieve.TFIDF), campus.Qrels, campus.Queries, 5)
		comparison, err := envelope.Compare(envelope.Options{Measure: measure.Default, Scale: campus.Grades, Pool: envelope.FixedPool}, pairs)
		Expect(err).NotTo(HaveOccurred())
		Expect(comparison.Mean().Verdict()).To(Equal(envelope.Unresolved))
	})
})

// The hybrid collection has three queries, on which BM25 and the embedder each fail in their own way.
var _ = Describe("The hybrid fixture", Label("fixtures"), Ordered, func() {
	const absent = 0
	var hybrid *fixtures.Fixture
	runs := map[string]*rank.Run{}
	BeforeAll(func() {
		hybrid = builtInFixture("hybrid")
		for _, name := range []string{retrieve.BM25, retrieve.Dense, retrieve.Hybrid} {
			runs[name] = defaultRunOn(hybrid, name)
		}
	})

	DescribeTable("shows that fusion recovers what one ranker misses",
		func(intent string, lexical, dense int, fusedScore float64) {
			query := hybrid.Queries[slices.IndexFunc(hybrid.Queries, func(q rank.Query) bool { return q.Intent == intent })].ID
			answerAt := func(ranker string) int {
				return 1 + slices.IndexFunc(runs[ranker].Top(query, 0), func(hit rank.Hit) bool { return hybrid.Qrels[query][hit.ID] > 0 })
			}
			Expect(answerAt(retrieve.BM25)).To(Equal(lexical))
			Expect(answerAt(retrieve.Dense)).To(Equal(dense))
			Expect(answerAt(retrieve.Hybrid)).To(Equal(1))
			Expect(runs[retrieve.Hybrid].Top(query, 1)[0].Score).To(About(fusedScore))
		},
		Entry(`"code E4012": the embedder blurs an identifier that BM25 matches, and 1/61 + 1/63 leads`, "literal-identifier", 1, 3, 0.032266),
		Entry(`"cancelled uploads": BM25 has no token in common with "upload cancellation", and 1/61 leads`, "paraphrase", absent, 1, 0.016393),
		Entry(`"rotate keys": BM25 prefers rotating logs, whose 1/61 + 1/64 loses to 1/63 + 1/61`, "ambiguous", 3, 1, 0.032266),
	)
})

// Seven comparisons of two runs on one query are small enough to work out on paper.
var _ = Describe("The canonical envelope cases", Label("fixtures"), func() {
	// With d = 1/log2(3) = 0.630930, a swap of two documents of which one is relevant is worth 1 − d.
	DescribeTable("have the envelopes worked out by hand",
		func(name string, low, high float64, verdict envelope.Verdict) {
			cases, err := fixtures.Cases()
			Expect(err).NotTo(HaveOccurred())
			c := cases[slices.IndexFunc(cases, func(c fixtures.Case) bool { return c.Name == name })]
			comparison, err := envelope.Compare(envelope.Options{Measure: c.Measure, Scale: c.Grades, Pool: envelope.FixedPool},
				envelope.NewPairs(c.A, c.B, c.Qrels, []rank.Query{{ID: fixtures.CaseQuery}}, c.Measure.Cutoff))
			Expect(err).NotTo(HaveOccurred())
			Expect(comparison.Mean().Min).To(About(low))
			Expect(comparison.Mean().Max).To(About(high))
			Expect(comparison.Mean().Verdict()).To(Equal(verdict))
		},
		Entry("one unjudged: 0 if it is relevant too, else 1 − d", "one-unjudged", 0.0, 0.369070, envelope.Unresolved),
		Entry("both unjudged: 1 − d either way", "both-unjudged", -0.369070, 0.369070, envelope.Unresolved),
		Entry("fully judged: a point", "fully-judged", 0.369070, 0.369070, envelope.AWins),
		Entry("the same ranking: a tie, though a document is unjudged", "same-ranking", 0.0, 0.0, envelope.Tied),
		Entry("a middle grade: the lead is greatest at grade 2 of 3", "middle-grade", 0.090516, 0.132913, envelope.AWins),
		Entry("a short scale: at worst (1 − d)/(1 + d)", "short-scale", 0.226294, 1.0, envelope.AWins),
		Entry("a long scale: at worst (1 − 3d)/(3 + d)", "long-scale", -0.245884, 1.0, envelope.Unresolved),
	)
})
