package conformance

import (
	"context"
	"errors"
	"fmt"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/rank"
)

// session is one certification: the subject, its claim, and what has been learnt of it.
type session struct {
	ctx     context.Context
	subject *guard
	claim   claim.Claim
	options Options

	// scale is the range of the one factor on the subject's scores, and printed how it rounds them.
	scale   agree.Factors
	printed agree.Precision
	// anyFactor is set when no factor fits, so that a counterexample must be wrong at every factor.
	anyFactor bool
	recall    *Recall
	// answered is set once a question has had an answer.
	answered bool
	surveyed []observation
	findings []Finding
}

// errVoid says that a case neither breaks a law nor bears it out.
var errVoid = errors.New("the case says nothing about the law")

// breach is a broken law.
type breach struct {
	// law is empty for the law that is being checked.
	law     string
	message string
	details []string
}

func (b *breach) Error() string { return b.message }

func breachOf(law, format string, args ...any) *breach {
	return &breach{law: law, message: fmt.Sprintf(format, args...)}
}

func breached(format string, args ...any) *breach { return breachOf("", format, args...) }

func (b *breach) with(details ...string) *breach {
	b.details = append(b.details, details...)
	return b
}

// fatal returns an error that ends the certification, and nil for one that only concerns a case.
func fatal(err error) error {
	_, broken := errors.AsType[*breach](err)
	_, lacks := errors.AsType[lacking](err)
	if broken || lacks || errors.Is(err, errVoid) {
		return nil
	}
	return err
}

func (s *session) comparesScores() bool { return s.options.Level != agree.SameOrder }

func (s *session) load(c cases.Case) error { return c.Load(s.ctx, s.subject) }

// ask returns a well-formed answer to a case that is loaded.
func (s *session) ask(c cases.Case) ([]rank.Hit, error) {
	hits, err := c.Ask(s.ctx, s.subject)
	if err == nil {
		s.answered, err = true, inspect(c, hits)
	}
	if err != nil {
		return nil, err
	}
	return hits, nil
}

func (s *session) play(c cases.Case) ([]rank.Hit, error) {
	if err := s.load(c); err != nil {
		return nil, err
	}
	return s.ask(c)
}
