package retrieve_test

import (
	"errors"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

func TestContracts(t *testing.T) { RunContracts(t, "retrieve") }

var _ = Describe("A reference ranker", func() {
	It("gives the same hits one query at a time, in a run, and with an explanation", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			docs, _ := sample.DrawRelatedDocuments(t)
			name, pairs := drawRankerSettings(t)
			ranker, k := sample.Ranker(docs, name, pairs...), rapid.IntRange(0, 4).Draw(t, "k")
			queries := []rank.Query{{ID: "q1", Text: sample.DrawWords(t, "q1", 3)}, {ID: "q2", Text: sample.DrawWords(t, "q2", 3)}}
			run := ranker.Run(queries, k)
			for _, query := range queries {
				want := rank.Top(ranker.Search(query.Text, 0), k)
				explanation, err := ranker.Explain(query.Text, k)
				g.Expect(err).NotTo(HaveOccurred())
				var explained []rank.Hit
				for _, hit := range explanation.Hits {
					explained = append(explained, hit.Hit)
					sum := 0.0
					for _, vote := range hit.Votes {
						sum += vote.Contribution
						g.Expect(vote.Lexical).To(Or(BeNil(), HaveField("Score", vote.Score)))
					}
					if hit.SuppressedBy == "" {
						g.Expect(sum).To(CloseTo(hit.Score))
					}
				}
				g.Expect([][]rank.Hit{ranker.Search(query.Text, k), run.Top(query.ID, 0), explained}).To(HaveEach(CloseTo(want)))
				g.Expect(run.Has(query.ID)).To(Equal(len(want) > 0))
			}
		})
	})

	It("says which list voted for each hit, through which chunk, and which terms a list lacks", func() {
		docs := sample.Documents("cat | dog", "dog | cat newt", "dog | cat")
		docs[0].Parent, docs[1].Parent = "guide", "guide"
		explanation, err := sample.Ranker(docs, "hybrid", "lists=bm25:title,bm25:text", "collapse=true", "bm25:text.weight=2").Explain("cat", 1)
		Expect(err).NotTo(HaveOccurred())
		Expect(explanation.Hits).To(HaveExactElements(And(HaveField("ID", "guide"), HaveField("Votes", HaveExactElements(
			And(HaveField("List", "bm25:title"), HaveField("Rank", 1), HaveField("Chunk", "d1"), HaveField("Contribution", About(1.0/61))),
			And(HaveField("List", "bm25:text"), HaveField("Rank", 2), HaveField("Chunk", "d2"), HaveField("Contribution", About(2.0/62))),
		)))))
		Expect(explanation.Lists[1].Hits).To(HaveExactElements(HaveField("ID", "d3")))
		explanation, err = sample.Ranker(docs, "hybrid", "lists=bm25:title,bm25:text").Explain("newt", 1)
		Expect(err).NotTo(HaveOccurred())
		Expect(explanation.Lists).To(HaveExactElements(HaveField("Missing", []string{"newt"}), HaveField("Missing", BeEmpty())))
	})

	It("names the duplicates that suppression took from among the hits, and none from further down", func() {
		docs := sample.Documents("cat cat cat cat", "cat cat cat", "cat cat", "cat")
		docs[0].Family, docs[1].Family, docs[3].Family = "f", "f", "f"
		for k, want := range map[int][]string{1: nil, 2: {"d2"}, 3: {"d2", "d4"}} {
			explanation, err := sample.Ranker(docs, "tfidf", "suppress=true").Explain("cat", k)
			Expect(err).NotTo(HaveOccurred())
			Expect(explanation.Hits[0].Duplicates).To(Equal(want))
		}
	})

	Describe("takes other settings", func() {
		It("with results equal to a new ranker's", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				docs, _ := sample.DrawRelatedDocuments(t)
				firstName, firstPairs := drawRankerSettings(t)
				name, pairs := drawRankerSettings(t)
				fresh, query := sample.Ranker(docs, name, pairs...), sample.DrawWords(t, "query", 3)
				changed, err := sample.Ranker(docs, firstName, firstPairs...).With(fresh.Config())
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(changed.Search(query, 0)).To(Equal(fresh.Search(query, 0)))
			})
		})

		It("and indexes only once for any number of lists, values of k1 and b, and field weights", func() {
			var jobs []string
			configured := func(pairs ...string) retrieve.Config {
				config, err := sample.Config("hybrid", append(pairs, "lists=bm25,tfidf:summary")...)
				Expect(err).NotTo(HaveOccurred())
				config.Progress = func(job string, _ int) func(int) { jobs = append(jobs, job); return func(int) {} }
				return config
			}
			ranker, err := retrieve.New([]rank.Document{{ID: "d1", Fields: map[string]string{"summary": "cat"}}}, configured())
			Expect(err).NotTo(HaveOccurred())
			Expect(ranker.With(configured("k1=2", "b=0", "weight.title=0", "weight.summary=3"))).NotTo(BeNil())
			Expect(jobs).To(HaveExactElements("indexing"))
		})
	})

	Describe("with supplied vectors", func() {
		build := func(name string, embedder embed.Embedder) (*retrieve.Ranker, error) {
			config, err := sample.Config(name)
			Expect(err).NotTo(HaveOccurred())
			config.Embedder = embedder
			return retrieve.New(sample.Documents("pets|cat", "dog"), config)
		}

		It("embeds title and text with a space between, and ranks by cosine", func() {
			ranker, err := build("dense", listedVectors{"pets cat": {3, 4}, "dog": {-1, 0}, "kitten": {1, 0}})
			Expect(err).NotTo(HaveOccurred())
			Expect(ranker.Search("kitten", 0)).To(HaveExactElements(Scoring("d1", 0.6), Scoring("d2", -1)))
		})

		It("passes on the embedder's failure, and refuses vectors that no list would use", func() {
			Expect(build("dense", listedVectors{})).Error().To(MatchError("no vector for pets cat"))
			Expect(build("bm25", listedVectors{})).Error().To(MatchError(ContainSubstring("no dense list")))
		})
	})

	It("is by default a hybrid of bm25 and dense, at weight 1 and depth 1,000, with k = 60", func() {
		config, err := retrieve.Configure("hybrid", nil)
		Expect(err).NotTo(HaveOccurred())
		Expect(config.K).To(Equal(60.0))
		Expect(config.Lists).To(And(
			HaveExactElements(HaveField("Name", "bm25"), HaveField("Name", "dense")),
			HaveEach(And(HaveField("Weight", 1.0), HaveField("Depth", 1000)))))
	})

	It("lends out its first lexical index", func() {
		Expect(sample.Ranker(sample.Pets(), "hybrid", "lists=dense,bm25", "k1=1.2").Index().Search("cat dog", 1)).To(HaveExactElements(Scoring("d1", 1.470912)))
		Expect(sample.Ranker(sample.Pets(), "dense").Index()).To(BeNil())
	})

	It("searches only the fields that are listed, at the weights that are given", func() {
		docs := sample.Documents("cat | dog", "dog | cat")
		Expect(sample.Ranker(docs, "tfidf", "fields=title", "weight.title=2").Search("cat", 0)).To(HaveExactElements(Scoring("d1", 1.173600)))
	})

	It("refuses a field that no document has, which is likely misspelt", func() {
		docs := append(slices.Clone(sample.Pets()), rank.Document{ID: "d5", Fields: map[string]string{"summary": ""}})
		for name, setting := range map[string]string{"bm25": "weight.titel=2", "dense": "fields=titel"} {
			config, err := sample.Config(name, setting)
			Expect(err).NotTo(HaveOccurred())
			Expect(retrieve.New(docs, config)).Error().To(MatchError(`no document has a field "titel"; the corpus has title, text, summary`))
		}
	})

	DescribeTable("refuses",
		func(message, name string, pairs ...string) {
			Expect(sample.Config(name, pairs...)).Error().To(MatchError(ContainSubstring(message)))
		},
		Entry("an unknown ranker", `unknown ranker "bm26"`, "bm26"),
		Entry("a setting that its formula lacks", "unknown setting k1", "tfidf", "k1=1"),
		Entry("a weight for a field that is left out", "weight.title=2", "bm25", "fields=text", "weight.title=2"),
		Entry("a setting of a list that it lacks", "unknown setting tfidf.weight", "hybrid", "tfidf.weight=2"),
		Entry("a hybrid of one list", "two or more", "hybrid", "lists=bm25"),
		Entry("a list twice", "two or more", "hybrid", "lists=bm25,dense,bm25"),
		Entry("a hybrid as a list", "each list is", "hybrid", "lists=bm25,hybrid"),
		Entry("a list with an empty field name", "each list is", "hybrid", "lists=dense,bm25:"),
		Entry("a hybrid in which no list counts", "no list has a weight", "hybrid", "bm25.weight=0", "dense.weight=0"),
	)
})

// listedVectors is an embedder with a vector for each of a few texts.
type listedVectors map[string][]float64

func (v listedVectors) Query(text string) []float64 { return v[text] }

func (v listedVectors) Documents(_, texts []string) (vectors [][]float64, err error) {
	for _, text := range texts {
		if v[text] == nil {
			return nil, errors.New("no vector for " + text)
		}
		vectors = append(vectors, v[text])
	}
	return vectors, nil
}

func drawRankerSettings(t *rapid.T) (name string, pairs []string) {
	name = rapid.SampledFrom(retrieve.Names()).Draw(t, "ranker")
	pairs = []string{
		rapid.SampledFrom([]string{"suppress=false", "suppress=true"}).Draw(t, "suppress"),
		rapid.SampledFrom([]string{"collapse=false", "collapse=true"}).Draw(t, "collapse"),
	}
	if name == retrieve.Dense {
		return name, append(pairs, rapid.SampledFrom([]string{"fields=title,text", "fields=summary"}).Draw(t, "fields"))
	}
	return name, append(pairs, rapid.SampledFrom([]string{"weight.title=2", "weight.summary=1", "stop_words=cat"}).Draw(t, "setting"))
}
