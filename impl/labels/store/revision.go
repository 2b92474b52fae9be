package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Answer is what an assessor said about a document.
type Answer string

// The answers. Only Graded carries a grade.
const (
	Graded     Answer = "graded"
	CannotTell Answer = "cannot-tell"
	Withdrawn  Answer = "withdrawn"
)

// Imported is the assessor of grades that came from a fixture or a file. No person can take this name.
const Imported = ""

// The limits on what an assessor types, in characters.
const (
	MaxAssessor  = 64
	MaxRationale = 2000
)

// Item is one document as an answer to one query.
type Item struct {
	Query string
	Doc   string
}

// Entry is one assessor's answer about one item.
type Entry struct {
	Item
	Assessor  string
	Answer    Answer
	Grade     float64
	Rationale string
}

// Revision is an entry as stored. Revisions are numbered from 1 and never change.
type Revision struct {
	ID int
	Entry
	Time time.Time
}

// ErrInvalid marks an entry that the store will never take.
var ErrInvalid = errors.New("invalid judgment")

// CheckAssessor reports what is wrong with a person's name.
func CheckAssessor(name string) error {
	isPlain := utf8.ValidString(name) && name == strings.TrimSpace(name) && !strings.ContainsFunc(name, unicode.IsControl)
	if name == Imported || !isPlain || utf8.RuneCountInString(name) > MaxAssessor {
		return fmt.Errorf("%w: an assessor's name is one line of 1 to %d characters", ErrInvalid, MaxAssessor)
	}
	return nil
}

// SameAssessor reports whether two names differ at most in letter case and Unicode form.
func SameAssessor(a, b string) bool {
	return a == b || strings.EqualFold(norm.NFKC.String(a), norm.NFKC.String(b))
}

func (c *Contents) check(e Entry) error {
	var fault string
	switch {
	case e.Query == "" || e.Doc == "":
		fault = "the query id or the document id is empty"
	case !slices.Contains([]Answer{Graded, CannotTell, Withdrawn}, e.Answer):
		fault = fmt.Sprintf("%q is no answer", e.Answer)
	case e.Answer == Graded && (e.Grade < 0 || c.Scale != nil && !slices.Contains(c.Scale, e.Grade)):
		fault = fmt.Sprintf("grade %v of query %q, document %q is not on the store's scale %v", e.Grade, e.Query, e.Doc, c.Scale)
	case e.Answer != Graded && e.Grade != 0:
		fault = fmt.Sprintf("the answer %q carries no grade", e.Answer)
	case !utf8.ValidString(e.Rationale) || utf8.RuneCountInString(e.Rationale) > MaxRationale:
		fault = fmt.Sprintf("a rationale is text of at most %d characters", MaxRationale)
	default:
		return nil
	}
	return fmt.Errorf("%w: %s", ErrInvalid, fault)
}
