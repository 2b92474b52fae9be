package spec_test

import (
	"cmp"
	"flag"
	"fmt"
	"go/doc/comment"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"
)

// lessonOrder names the spec files, less _test.go, so that each builds on those before it.
// Any others follow by name.
var lessonOrder = strings.Fields(`
	order tokens tfidf bm25 bm25f pruning family embed dense rrf fusion hybrid
	precision rr ap ndcg rbp bpref evaluate collections tune significance
	scale envelope envelope_ap open_pool flip minimax reversal audit gate gate_readings dialect laws`)

const lessonPreface = `# The formulas, from their contracts

<!-- Generated from the specs by: go test ./spec -run TestLesson -update -->

Each chapter states a formula and why it has that shape. Every line of the list under it is a test that
the code passes, and the linked file shows how. [Learn the formulas](../docs/learn.md) has exercises.

`

var update = flag.Bool("update", false, "rewrite README.md from the specs")

func TestLesson(t *testing.T) {
	want := lesson(t)
	if *update {
		if err := os.WriteFile("README.md", []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	if diff := gocmp.Diff(string(got), want); diff != "" {
		t.Errorf("README.md is out of date; run go test ./spec -run TestLesson -update\n%s", diff)
	}
}

// lesson has a chapter for each top-level container: the comment above it, and an outline of its specs.
func lesson(t *testing.T) string {
	var contents, chapters strings.Builder
	var previous []string
	for _, spec := range specsInOrder() {
		path := append(slices.Clone(spec.ContainerHierarchyTexts), spec.LeafNodeText)
		shared := 0
		for shared < min(len(previous), len(path))-1 && path[shared] == previous[shared] {
			shared++
		}
		if shared == 0 {
			at := spec.ContainerHierarchyLocations[0]
			file := filepath.Base(at.FileName)
			fmt.Fprintf(&contents, "1. [%s](#%s)\n", escaped(path[0]), anchor(path[0]))
			fmt.Fprintf(&chapters, "\n## %s\n\n%s\nFrom [%s](%[3]s):\n\n", escaped(path[0]), introduction(t, file, at.LineNumber), file)
		}
		for depth := max(1, shared); depth < len(path); depth++ {
			fmt.Fprintf(&chapters, "%s- %s\n", strings.Repeat("  ", depth-1), escaped(path[depth]))
		}
		previous = path
	}
	return lessonPreface + contents.String() + chapters.String()
}

func specsInOrder() []types.SpecReport {
	gomega.RegisterFailHandler(ginkgo.Fail)
	config, _ := ginkgo.GinkgoConfiguration()
	config.RandomizeAllSpecs = false
	specs := ginkgo.PreviewSpecs("lesson", config).SpecReports.WithLeafNodeType(types.NodeTypeIt)
	place := func(at types.CodeLocation) int {
		return slices.Index(append(slices.Clip(lessonOrder), topic(at)), topic(at))
	}
	// Ginkgo shuffles only the top-level containers.
	slices.SortStableFunc(specs, func(a, b types.SpecReport) int {
		x, y := a.ContainerHierarchyLocations[0], b.ContainerHierarchyLocations[0]
		return cmp.Or(place(x)-place(y), cmp.Compare(x.FileName, y.FileName), x.LineNumber-y.LineNumber)
	})
	return specs
}

func topic(at types.CodeLocation) string {
	return strings.TrimSuffix(filepath.Base(at.FileName), "_test.go")
}

// introduction returns, as Markdown, the comment that ends just above a line.
func introduction(t *testing.T, file string, line int) string {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, file, nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range parsed.Comments {
		if positions.Position(group.End()).Line == line-1 {
			return string(new(comment.Printer).Markdown(new(comment.Parser).Parse(group.Text())))
		}
	}
	t.Errorf("%s:%d: a chapter needs a comment above it that states its formula", file, line)
	return ""
}

func escaped(text string) string {
	paragraph := &comment.Paragraph{Text: []comment.Text{comment.Plain(text)}}
	return strings.TrimSpace(string(new(comment.Printer).Markdown(&comment.Doc{Content: []comment.Block{paragraph}})))
}

var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

// anchor is the id that GitHub gives a heading.
func anchor(heading string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
}
