package tune_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
	"github.com/rankspec/rankspec/impl/tune"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

func TestContracts(t *testing.T) { RunContracts(t, "tune") }

var _ = Describe("A tuner", func() {
	firstHit := envelope.Options{Measure: measure.Measure{Kind: measure.Precision, Cutoff: 1}, Scale: rank.Scale{0, 1}}

	Describe("over a grid", func() {
		It("leaves fixed settings out of the default grid", func() {
			fixed, _ := settings.Parse([]string{"k1=1"})
			Expect(tune.DefaultGrid("bm25", fixed)).To(ConsistOf(HaveField("Key", "b")))
			Expect(tune.DefaultGrid("hybrid", fixed).Points()).To(Equal([][]string{{"k=10"}, {"k=30"}, {"k=60"}, {"k=100"}, {"k=200"}}))
		})

		It("takes a key that is both fixed and swept as the default's value", func() {
			c := sample.LongOrShort("long", "long")
			plan, _ := tune.Folds(c.Queries, 2)
			tuner, err := sample.Tuner("bm25", "b=0", "b=1")
			Expect(err).NotTo(HaveOccurred())
			Expect(tuner.Run(c, plan, firstHit)).To(And(HaveField("Default.Score", 1.0), HaveField("Points", ConsistOf(HaveField("Score", 0.0)))))
		})

		It("allows 10,000 points and no more", func() {
			axes := []string{"a=0,1,2,3,4,5,6,7,8,9", "b=0,1,2,3,4,5,6,7,8,9", "c=0,1,2,3,4,5,6,7,8,9", "d=0,1,2,3,4,5,6,7,8,9"}
			Expect(tune.ParseGrid(axes)).To(HaveLen(4))
			Expect(tune.ParseGrid(append(axes, "e=0,1"))).Error().To(MatchError(ContainSubstring("more than 10000")))
		})

		DescribeTable("refuses, before any work", func(axes, message string) {
			Expect(sample.Tuner("bm25", "", strings.Fields(axes)...)).Error().To(MatchError(ContainSubstring(message)))
		},
			Entry(nil, "", "empty"),
			Entry(nil, "k1", "key=value"),
			Entry(nil, "k1=1,,2", "an item is empty"),
			Entry(nil, "k1=1,2,1", "twice"),
			Entry(nil, "k1=1 k1=2", "already has"),
			Entry(nil, "b=0.5,2", "from 0 to 1"),
			Entry(nil, "k=60", "unknown setting k"),
		)
	})

	It("embeds the corpus once for the whole grid", func() {
		c, corpora := sample.LongOrShort("long", "long"), 0
		plan, _ := tune.Folds(c.Queries, 2)
		tuner, err := sample.Tuner("hybrid", "", "k=1,60", "b=0,1", "dense.weight=0.2,1")
		Expect(err).NotTo(HaveOccurred())
		tuner.Default.Embedder = countingEmbedder{corpora: &corpora}
		Expect(tuner.Run(c, plan, firstHit)).To(HaveField("Points", HaveLen(8)))
		Expect(corpora).To(Equal(1))
	})
})

type countingEmbedder struct {
	embed.Hasher
	corpora *int
}

func (e countingEmbedder) Documents(ids, texts []string) ([][]float64, error) {
	*e.corpora++
	return e.Hasher.Documents(ids, texts)
}
