// Package property joins Ginkgo and rapid: seeded properties that shrink, and matchers for floats.
package property

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	"pgregory.net/rapid"
)

// RunContracts runs a package's Ginkgo specs, and heeds go test -failfast.
func RunContracts(t *testing.T, name string) {
	RegisterFailHandler(Fail)
	config, _ := GinkgoConfiguration()
	config.FailFast = config.FailFast || flag.Lookup("test.failfast").Value.String() == "true"
	RunSpecs(t, name, config)
}

// About matches a number that was worked out by hand to six decimals.
func About(want float64) types.GomegaMatcher { return BeNumerically("~", want, 5e-7) }

// Scoring matches a hit whose score was worked out by hand.
func Scoring(id string, score float64) types.GomegaMatcher {
	return And(HaveField("ID", id), HaveField("Score", About(score)))
}

// CloseTo matches any value that equals want but for rounding in its floats, and prints a diff.
func CloseTo[T any](want T, options ...gocmp.Option) types.GomegaMatcher {
	return BeComparableTo(want, append(options, cmpopts.EquateApprox(1e-12, 1e-12), cmpopts.EquateEmpty())...)
}

// ForAll checks a property on generated input, and shrinks the input when it fails.
// Assert with g: the global Expect would stop the shrinking.
func ForAll(property func(t *rapid.T, g Gomega)) {
	GinkgoHelper()
	if failure := falsify(1, property); failure != "" {
		Fail(failure)
	}
}

// ForFew is [ForAll] with one case in twenty, for input of real sizes.
func ForFew(property func(t *rapid.T, g Gomega)) {
	GinkgoHelper()
	if failure := falsify(20, property); failure != "" {
		Fail(failure)
	}
}

// falsify returns rapid's account of the smallest failing input, or "" when the property holds.
func falsify(oneIn int, property func(t *rapid.T, g Gomega)) string {
	GinkgoHelper()
	checks, err := strconv.Atoi(cmp.Or(os.Getenv("RAPID_CHECKS"), "100"))
	Expect(err).NotTo(HaveOccurred())
	// Left alone, rapid would pick a random seed and write its failures into the checkout.
	for name, value := range map[string]string{
		"rapid.seed":       cmp.Or(os.Getenv("RAPID_SEED"), "1"),
		"rapid.checks":     strconv.Itoa(max(1, checks/oneIn)),
		"rapid.shrinktime": cmp.Or(os.Getenv("RAPID_SHRINKTIME"), "5s"),
		"rapid.nofailfile": "true",
	} {
		Expect(flag.Set(name, value)).To(Succeed())
	}
	cases, log := 0, &deferredFailure{TB: GinkgoT()}
	rapid.Check(log, func(t *rapid.T) {
		cases++
		property(t, NewGomega(func(message string, _ ...int) {
			t.Log(message)
			// rapid shrinks only while the failure's text stays the same.
			t.Fatal("the property does not hold")
		}))
	})
	Expect(cases).To(BeNumerically(">", 0), "no case ran")
	if !log.failed {
		return ""
	}
	return log.text.String()
}

// deferredFailure keeps Ginkgo from aborting before rapid has printed the values that it drew.
type deferredFailure struct {
	rapid.TB
	text   strings.Builder
	failed bool
}

func (d *deferredFailure) Logf(format string, args ...any) {
	fmt.Fprintf(&d.text, format+"\n", args...)
}
func (d *deferredFailure) Log(args ...any) { fmt.Fprintln(&d.text, args...) }
func (d *deferredFailure) Failed() bool    { return d.failed }
func (d *deferredFailure) FailNow()        { d.failed = true }

func (d *deferredFailure) Errorf(format string, args ...any) {
	d.Logf(format, args...)
	d.failed = true
}
