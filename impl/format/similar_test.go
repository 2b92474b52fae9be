package format_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/format"
)

// A further column keeps a TREC run from the loop for similar lines, so the general reader is the oracle.
func TestSimilarLinesReadAsAnyOthers(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		var lines []string
		rare := func(usual string, others ...string) string {
			if pick := rapid.IntRange(0, 60).Draw(rt, "pick"); pick >= 30 && pick-30 < len(others) {
				return others[pick-30]
			}
			return usual
		}
		for range rapid.IntRange(1, 7).Draw(rt, "stretches") {
			query, first := rapid.SampledFrom([]string{"q", "r", "s", "qq", "t"}).Draw(rt, "query"), rapid.IntRange(0, 3).Draw(rt, "first")
			for i := range rapid.IntRange(1, 6).Draw(rt, "hits") {
				doc := rare(fmt.Sprint("d", len(lines)), "d1", query, fmt.Sprint("a-long-id-with-ë-", len(lines)))
				score := rare(fmt.Sprint(rapid.IntRange(-2, 2).Draw(rt, "score")), "1e-3", "0.12345678901234567", "-.5", "2.", "1.5x")
				lines = append(lines, query+" Q0 "+doc+rare(" ", "\t", "  ")+rare(fmt.Sprint(first+i), "7", "2.0")+" "+score+" "+rare("t", "t "))
			}
		}
		o := format.Options{DropSelfHits: rapid.Bool().Draw(rt, "drop")}
		read := func(ending string) string {
			run, err := format.ReadRun(file(t, strings.Join(lines, ending)+ending), o)
			if err != nil {
				_, cause, _ := strings.Cut(err.Error(), "input")
				return cause
			}
			return fmt.Sprint(run.Queries(), listsOf(run), run.Source)
		}
		equal(rt, read("\n"), read(" more\n"))
	})
}
