package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/format"
)

// searchFlags returns the flags with which verify search reads the same collection, if there are any.
func (f *serveInputs) searchFlags() []string {
	var flags []string
	switch corpus, queries := f.config.Corpus, f.config.Queries; {
	case fixtures.IsBuiltIn(f.fixture) && queries == "":
		return []string{"--fixture", f.fixture}
	case f.fixture != "" && queries == "":
		flags = []string{"--fixture", absolute(f.fixture)}
	case rereadable(corpus) != "" && rereadable(queries) != "":
		flags = []string{"--corpus", absolute(corpus), "--queries", absolute(queries)}
	default:
		return nil
	}
	return append(flags, f.columnFlags()...)
}

// inputFlags returns the flags with which other commands read the runs in the same way.
func (f *serveInputs) inputFlags() []string {
	flags := f.columnFlags()
	if f.input.order != "" {
		flags = append(flags, "--order", string(f.input.order))
	}
	if f.input.collapse.Regexp != nil {
		flags = append(flags, "--collapse="+f.input.collapse.String())
	}
	if f.input.dropSelfHits {
		flags = append(flags, "--drop-self-hits")
	}
	return flags
}

func (f *serveInputs) columnFlags() (flags []string) {
	for _, pair := range f.input.columns.GetSlice() {
		flags = append(flags, "--column", pair)
	}
	return flags
}

// rereadable returns the absolute path of a file, or "" for a pipe or standard input.
func rereadable(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || path == format.Stdin || strings.HasPrefix(path, "/dev/") {
		return ""
	}
	return absolute(path)
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
