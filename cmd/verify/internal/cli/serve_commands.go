package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
)

// searchFlags returns the flags with which verify search reads the same collection, if there are any.
func searchFlags(fixture string, given experiment.Config) []string {
	var flags []string
	switch {
	case fixtures.IsBuiltIn(fixture) && given.Queries == "":
		return []string{"--fixture", fixture}
	case fixture != "" && given.Queries == "":
		flags = []string{"--fixture", absolute(fixture)}
	case rereadable(given.Corpus) != "" && rereadable(given.Queries) != "":
		flags = []string{"--corpus", absolute(given.Corpus), "--queries", absolute(given.Queries)}
	default:
		return nil
	}
	return append(flags, columnFlags(given.Input)...)
}

// readingFlags returns the flags with which other commands read the runs in the same way.
func readingFlags(input format.Options) []string {
	flags := columnFlags(input)
	if input.Order != "" {
		flags = append(flags, "--order", string(input.Order))
	}
	if input.Collapse != nil {
		flags = append(flags, "--collapse="+input.Collapse.String())
	}
	if input.DropSelfHits {
		flags = append(flags, "--drop-self-hits")
	}
	return flags
}

func columnFlags(input format.Options) (flags []string) {
	columns := columnFlag(input.Columns)
	for _, pair := range columns.GetSlice() {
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
