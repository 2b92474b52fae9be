package analysis_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/analysis"
	. "github.com/rankspec/rankspec/spec/property"
)

func TestContracts(t *testing.T) { RunContracts(t, "analysis") }

var _ = Describe("An analyzer", func() {
	It("equals another only if both the stemmer and the stop list agree", func() {
		english := analysis.Analyzer{Stop: []string{"a"}, Stemmer: "english"}
		Expect(english.Equal(analysis.Analyzer{Stop: []string{"a"}, Stemmer: "english"})).To(BeTrue())
		Expect(english.Equal(analysis.Analyzer{Stop: []string{"a"}})).To(BeFalse())
		Expect(english.Equal(analysis.Analyzer{Stemmer: "english"})).To(BeFalse())
	})

	It("needs a known stemmer and a sorted stop list", func() {
		Expect(analysis.Analyzer{Stemmer: "klingon"}.Check()).To(MatchError(ContainSubstring("use one of arabic,")))
		Expect(analysis.Analyzer{Stop: []string{"b", "a"}}.Check()).To(MatchError(ContainSubstring("not sorted")))
	})
})
