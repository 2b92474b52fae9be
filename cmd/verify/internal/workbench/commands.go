package workbench

import (
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

// mostInlineHits is the size up to which a run that has no file is written into the commands.
const mostInlineHits = 50

// script is lines for a POSIX shell. They write only into a new temporary folder, $runs.
type script struct {
	*Workbench
	lines []string
}

// commands returns a script that works out the page's figures from the inputs and the store.
func (w *Workbench) commands(r request) string {
	sh := script{Workbench: w}
	inputs := []string{shellescape.Quote(w.config.Store), sh.makeRun(r, 0), sh.makeRun(r, 1)}
	// Unless it is told otherwise, next counts the runs' unjudged queries, and compare does not.
	var forCompare, forNext []string
	if r.Queries == AllQueries {
		forCompare = []string{"--all-queries"}
	} else if r.Queries == DefaultQueries && len(w.catalog.queries) == 0 {
		forNext = []string{"--judged-queries-only"}
	}
	sh.add("verify compare", inputs, slices.Concat(w.flags(r), forCompare, []string{"-q"}))
	sh.add("verify next", inputs, slices.Concat(w.flags(r), forNext))
	text := strings.Join(sh.lines, "\n")
	if strings.Contains(text, `"$runs/`) {
		text = "runs=$(mktemp -d)\n" + text
	}
	return text
}

// add takes words that are ready for the shell, and flags that are not.
func (sh *script) add(command string, words, flags []string) {
	sh.lines = append(sh.lines, strings.TrimSpace(strings.Join(slices.Concat([]string{command}, words, []string{shellescape.QuoteCommand(flags)}), " ")))
}

// flags returns those that every command needs to see what the page does.
func (w *Workbench) flags(r request) []string {
	flags := slices.Concat([]string{"-m", r.paired.Options.Measure.String()}, w.config.InputFlags, map[QuerySet][]string{
		JudgedQueries: {"--judged-queries-only"},
		ListedQueries: {"--queries", w.config.QueryFile, "--listed-queries-only"},
	}[r.Queries])
	if r.Split != "" {
		flags = append(flags, "--split", r.Split)
	}
	if r.Pool == envelope.OpenPool {
		flags = append(flags, "--pool", string(r.Pool))
	}
	for _, path := range w.config.ModelFiles {
		flags = append(flags, "--model-labels", path)
	}
	return flags
}

// makeRun adds any line that makes one side's run, and returns the shell word that names it.
func (sh *script) makeRun(r request, side int) string {
	ranker, name := r.rankers()[side], "ab"[side:side+1]+".run"
	path := `"$runs/` + name + `"`
	if file := sh.rankers.files[ranker.Name]; file != nil && file.path != "" && !ranker.suppresses() {
		return shellescape.Quote(file.path)
	}
	if sh.rankers.isReference(ranker.Name) && sh.config.SearchFlags != nil {
		flags := slices.Concat(sh.config.SearchFlags, []string{"--ranker", ranker.Name, "-k", strconv.Itoa(sh.rankers.searchDepth(r.depth()))})
		for pair := range strings.FieldsSeq(ranker.Settings) {
			flags = append(flags, "--set", pair)
		}
		sh.add("verify search", []string{"-o", path}, flags)
		return path
	}
	if lines := inline(r.runs[side]); lines != nil {
		sh.add(`printf '%s\n'`, []string{shellescape.QuoteCommand(lines), ">", path}, nil)
		return path
	}
	sh.add(": No command can make this run again, so first download "+name+" from the exports into this folder.", nil, nil)
	return name
}

// inline returns the lines of a run that is small enough to stand in a command, and otherwise nil.
func inline(run *rank.Run) []string {
	hits := 0
	for _, query := range run.Queries() {
		hits += run.Len(query)
	}
	var text strings.Builder
	if hits > mostInlineHits || format.WriteRun(&text, run, format.TREC) != nil {
		return nil
	}
	return strings.Split(strings.TrimSpace(text.String()), "\n")
}
