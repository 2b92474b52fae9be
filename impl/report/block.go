package report

import "time"

// Block is a part of a report's body.
type Block interface {
	// plain is the block as text and Markdown show it.
	plain() []plainBlock
}

// plainBlock is a block that needs no drawing.
type plainBlock interface {
	text(colour bool) string
	markdown(limit) string
}

// Heading starts a section.
type Heading string

// Paragraph is one line of prose.
type Paragraph string

// List is a list of one-line items.
type List []string

// Code is lines whose spacing matters, such as arithmetic or a command.
type Code []string

// Status is the outcome of one check.
type Status string

// The statuses. Undecided is a failure in JUnit, since nothing was shown. Error is a check that
// could not be made, as for bad input.
const (
	Pass      Status = "PASS"
	Fail      Status = "FAIL"
	Undecided Status = "UNDECIDED"
	Skip      Status = "SKIP"
	Error     Status = "ERROR"
)

// Case is one check with its outcome. It serves both as a block and as a JUnit test case.
type Case struct {
	Status  Status
	Name    string
	Summary string
	// Details are lines that say why, and what to do.
	Details []string
	// Time is how long the check took. Only JUnit shows it.
	Time time.Duration
}

// Detail is a section for those who ask. HTML shows it, Markdown folds it, and text has it only
// under [Options.Detail].
type Detail struct {
	Title  string
	Blocks []Block
}

func (h Heading) plain() []plainBlock   { return []plainBlock{h} }
func (p Paragraph) plain() []plainBlock { return []plainBlock{p} }
func (l List) plain() []plainBlock      { return []plainBlock{l} }
func (c Code) plain() []plainBlock      { return []plainBlock{c} }
func (c Case) plain() []plainBlock      { return []plainBlock{c} }
func (d Detail) plain() []plainBlock    { return plainBlocks(d.unfolded()) }

func (d Detail) unfolded() []Block {
	if d.Title == "" {
		return d.Blocks
	}
	return append([]Block{Heading(d.Title)}, d.Blocks...)
}

func plainBlocks(blocks []Block) []plainBlock {
	var plain []plainBlock
	for _, block := range blocks {
		plain = append(plain, block.plain()...)
	}
	return plain
}

// shown replaces each Detail by its blocks, or by nothing.
func shown(blocks []Block, withDetail bool) []Block {
	var out []Block
	for _, block := range blocks {
		if detail, isDetail := block.(Detail); !isDetail {
			out = append(out, block)
		} else if withDetail {
			out = append(out, shown(detail.unfolded(), true)...)
		}
	}
	return out
}
