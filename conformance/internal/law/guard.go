package law

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// guard stands between the laws and a subject. It times each call, keeps the cases from being
// changed, and turns a refusal into a violation and a panic into an error.
type guard struct {
	subject protocol.Subject
	timeout time.Duration
	// offered records, for each operation that was tried, whether the subject has it.
	offered map[string]bool
	// indexed is the last request that changed the subject, if that was an index of text.
	indexed []rank.Document
	// slowest is the longest that a reply has taken.
	slowest time.Duration
	// onUnknown is how the subject answers an operation that it cannot know.
	onUnknown unknownAnswer
}

type unknownAnswer int

const (
	notAsked unknownAnswer = iota
	saysUnsupported
	refuses
	// misbehaves stands for a crash, a hang or a pretence of success.
	misbehaves
)

// unsupportedError is the error for an operation that the subject does not offer.
type unsupportedError string

func (u unsupportedError) Error() string {
	if u == protocol.OpIndex {
		return "the ranker takes no text"
	}
	return "the ranker does not offer " + string(u)
}

type timeoutError time.Duration

func (t timeoutError) Error() string {
	return fmt.Sprintf("the timeout of %s has passed", time.Duration(t))
}

const unsupportedHint = `If the ranker lacks the operation, its reply is {"error": "unsupported"}.`

func (g *guard) call(ctx context.Context, r protocol.Request) (protocol.Result, error) {
	offered, tried := g.offered[r.Op]
	if tried && !offered || protocol.IsExtension(r.Op) && g.onUnknown == misbehaves {
		return protocol.Result{}, unsupportedError(r.Op)
	}
	if ctx.Err() != nil {
		return protocol.Result{}, context.Cause(ctx)
	}
	result, err := g.send(ctx, r)
	refusal, refused := errors.AsType[protocol.Refusal](err)
	unknown := errors.Is(err, errors.ErrUnsupported) || refused && protocol.IsExtension(r.Op) && g.onUnknown == refuses
	g.offered[r.Op] = offered || !unknown
	switch {
	case err == nil:
	case !g.offered[r.Op]:
		err = unsupportedError(r.Op)
	case errors.Is(err, errors.ErrUnsupported):
		err = violationOf(Answers, "%s is called unsupported here, though it was not before", r.Op)
	case refused:
		err = violationOf(Answers, "%s got the error: %.500s", r.Op, refusal).With(unsupportedHint)
	case !tried && r.Op != protocol.OpIndex && r.Op != protocol.OpSearch:
		err = fmt.Errorf("on %s, %w\n%s", r.Op, err, unsupportedHint)
	default:
		err = fmt.Errorf("on %s, %w", r.Op, err)
	}
	return result, err
}

func (g *guard) send(ctx context.Context, r protocol.Request) (result protocol.Result, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, g.timeout, timeoutError(g.timeout))
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the ranker panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	if !r.WantsHits() {
		g.indexed = nil
	}
	start := time.Now()
	result, err = copyOf(r).Call(ctx, g.subject)
	g.slowest = max(g.slowest, time.Since(start))
	if err == nil && r.Op == protocol.OpIndex {
		g.indexed = r.Docs
	}
	// A subject may reuse its slice for the next answer.
	result.Hits = slices.Clone(result.Hits)
	return result, err
}

func copyOf(r protocol.Request) protocol.Request {
	r.Docs, r.IDs, r.Vector = slices.Clone(r.Docs), slices.Clone(r.IDs), slices.Clone(r.Vector)
	r.Rankings, r.Vectors = slices.Clone(r.Rankings), slices.Clone(r.Vectors)
	r.Run, r.Qrels = maps.Clone(r.Run), maps.Clone(r.Qrels)
	for i, ids := range r.Rankings {
		r.Rankings[i] = slices.Clone(ids)
	}
	for i, v := range r.Vectors {
		r.Vectors[i].Values = slices.Clone(v.Values)
	}
	for query, ids := range r.Run {
		r.Run[query] = slices.Clone(ids)
	}
	for query, judgments := range r.Qrels {
		r.Qrels[query] = maps.Clone(judgments)
	}
	return r
}

// restart gives a process a fresh start. It reports false for a subject that is none.
func (g *guard) restart() (bool, error) {
	process, ok := g.subject.(*protocol.Process)
	if !ok {
		return false, nil
	}
	g.indexed = nil
	return true, process.Restart()
}

// negotiate asks a process, once, for an operation that does not exist. An adapter that knows only
// the basic operations may crash on any other or mistake it for one of them, which is no fault of its ranker.
func (g *guard) negotiate(ctx context.Context) error {
	process, ok := g.subject.(*protocol.Process)
	if !ok || g.onUnknown != notAsked {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, min(g.timeout, max(2*time.Second, 10*g.slowest)))
	defer cancel()
	_, err := process.Func(ctx, protocol.Request{Op: "no_such_operation"})
	if _, refused := errors.AsType[protocol.Refusal](err); refused {
		g.onUnknown = refuses
		return nil
	}
	if errors.Is(err, errors.ErrUnsupported) {
		g.onUnknown = saysUnsupported
		return nil
	}
	g.onUnknown = misbehaves
	_, err = g.restart()
	return err
}
