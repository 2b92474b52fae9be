package property

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestProperty(t *testing.T) { RunContracts(t, "property") }

var _ = Describe("A property", func() {
	It("shrinks to the smallest input that breaks it", func() {
		failure := falsify(1, func(t *rapid.T, g Gomega) {
			g.Expect(rapid.SliceOf(rapid.IntRange(0, 1000)).Draw(t, "numbers")).NotTo(ContainElement(BeNumerically(">=", 17)))
		})
		Expect(failure).To(ContainSubstring("numbers: []int{17}"))
	})
})
