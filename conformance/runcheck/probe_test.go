package runcheck_test

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/analysis"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/textbook"
)

var (
	probe         = sync.OnceValue(func() *fixtures.Fixture { return builtInFixture("probe") })
	probeCorpus   = sync.OnceValue(func() *dialect.Corpus { return countedCorpus(probe().Documents) })
	probeTextbook = sync.OnceValue(func() textbook.Dialects { return textbook.NewDialects(probe().Documents) })
)

// probeRun is what an engine that speaks the dialect returns on probe, to a depth (0 for all).
func probeRun(d dialect.Dialect, depth int) *rank.Run {
	run := new(rank.Run)
	for _, query := range probe().Queries {
		hits := probeTextbook().Search(d, query.Text)
		if d.Factor < 0 {
			slices.Reverse(hits)
		}
		if len(hits) > 0 {
			run.Set(query.ID, rank.Top(hits, depth))
		}
	}
	return run
}

var _ = Describe("The probe fixture", Label("probe"), Ordered, func() {
	var lengths []int
	df := map[string]int{}
	BeforeAll(func() {
		for _, doc := range probe().Documents {
			words := strings.Fields(doc.Text)
			lengths = append(lengths, len(words))
			for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
				df[word]++
			}
		}
	})

	It("is one field of six-letter, lower-case words, so that no tokenizer or prefix search matters", func() {
		plain := regexp.MustCompile(`^([a-z]{6}( [a-z]{6})*)?$`)
		for _, doc := range probe().Documents {
			Expect(doc.Title).To(BeEmpty())
			Expect(plain.MatchString(doc.Text)).To(BeTrue(), doc.ID)
		}
		for _, query := range probe().Queries {
			Expect(plain.MatchString(query.Text)).To(BeTrue(), query.ID)
		}
	})

	It("has no word that the English stop list or stemmers touch", func() {
		for _, stemmer := range []string{"english", "porter"} {
			analyzer := analysis.Analyzer{Stop: analysis.EnglishStop(), Stemmer: stemmer}
			for word := range df {
				Expect(analyzer.Terms(word)).To(Equal([]string{word}))
			}
		}
	})

	It("asks for single words in none, one, just under half, half, just over half and all of the documents with text", func() {
		var asked []int
		for _, query := range probe().Queries {
			if !strings.Contains(query.Text, " ") {
				asked = append(asked, df[query.Text])
			}
		}
		Expect(lengths).To(HaveLen(64))
		Expect(asked).To(ContainElements(0, 1, 31, 32, 33, 60))
	})

	It("has empty, short and long documents, far past the 40 tokens that Lucene stores exactly", func() {
		Expect(lengths).To(ContainElements(0, 1, 40, 41, BeNumerically(">", 400)))
	})

	It("repeats a word in some queries", func() {
		Expect(probe().Queries).To(ContainElement(HaveField("Text", Satisfy(func(text string) bool {
			words := strings.Fields(text)
			return len(slices.Compact(words)) < len(words)
		}))))
	})

	It("has equal text under two ids, and different texts that tie across rank 10", func() {
		texts := map[string]string{}
		for _, doc := range probe().Documents {
			texts[doc.ID] = doc.Text
		}
		run := probeRun(dialect.Reference(), 0)
		twins, tied := run.Top("p21", 2), run.Top("p22", 11)[9:]
		Expect(texts[twins[0].ID]).To(Equal(texts[twins[1].ID]))
		Expect(tied[0].Score).To(Equal(tied[1].Score))
		Expect(texts[tied[0].ID]).NotTo(Equal(texts[tied[1].ID]))
	})

	It("says of each query which fault it exposes", func() {
		Expect(probe().Queries).To(HaveEach(HaveField("Exposes", Not(BeEmpty()))))
	})

	It("judges every match by its rule: relevant with two occurrences of query words or more", func() {
		want := rank.Qrels{}
		for _, query := range probe().Queries {
			asked := strings.Fields(query.Text)
			for _, doc := range probe().Documents {
				held := slices.DeleteFunc(strings.Fields(doc.Text), func(word string) bool { return !slices.Contains(asked, word) })
				if len(held) > 0 {
					want.Set(query.ID, doc.ID, float64(min(len(held)-1, 1)))
				}
			}
		}
		Expect(probe().Qrels).To(Equal(want))
	})

	It("tells every trait from the reference's, up to any factor, from ten hits a query at four decimals", func() {
		reference := dialect.Reference()
		for _, trait := range dialect.Traits() {
			for _, value := range trait.Values[1:] {
				run := probeRun(trait.With(reference, value).WithUsualNumbers(reference), 10)
				var lists []agree.List
				for _, query := range probe().Queries {
					lists = append(lists, reference.List(probeCorpus(), query, run.Top(query.ID, 0), 10))
				}
				fault := agree.Compare(lists, 10, agree.Precision{Step: 1e-4}).Fault(agree.Scaled)
				Expect(fault == nil).To(Equal(trait.Key == "numerator"), "%s=%s", trait.Key, value)
			}
		}
	})
})
