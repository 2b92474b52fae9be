package workbench

import (
	"github.com/rankspec/rankspec/cmd/verify/internal/ranker"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// Config is what a workbench opens on. Its paths are absolute.
type Config struct {
	// Name labels the collection, and About describes it.
	Name, About string
	// Labels has the documents, the queries, the scale, the rubric and the judgments to import. A model's
	// labels are shown, and never stored.
	Labels labels.Set
	// QueryFile and ModelFiles are those that Labels read, if they can be read again.
	QueryFile  string
	ModelFiles []string

	Store string
	// ReplaceImported withdraws the store's imported grades that Labels lacks.
	ReplaceImported bool

	Runs []Run
	// Service is a further ranker, if it is remote. The measure sets its K.
	Service ranker.Config
	// Input says how the files were read.
	Input format.Options
	// Start is the comparison of an address that names none, and Plan the file of its audit, if it has one.
	Start Selection
	Plan  string
	// Warnings are about the inputs, and stand on every page but the desk.
	Warnings []string

	// SearchFlags make verify search read the same collection, and are nil if nothing can.
	SearchFlags []string
	// InputFlags make other commands read files as Input does.
	InputFlags []string
	Version    string

	// Progress shows long jobs, and Note is told what the user should know. Note must not be nil.
	Progress retrieve.Progress
	Note     func(string)
}

// Run is a run that the user brought.
type Run struct {
	*rank.Run
	// Path is empty if the run cannot be read again.
	Path string
}
