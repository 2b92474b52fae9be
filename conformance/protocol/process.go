package protocol

import (
	"context"

	"github.com/rankspec/rankspec/impl/rank"
)

// Process is a [Subject] that runs as a child process, and sends each call as a request. A request ends
// when its context does, and the process with it. The caller must call [Process.Close].
type Process struct {
	Func
	dir, program string
	args         []string
	child        *child
	// standIn, unless nil, is the score of a hit that comes without one.
	standIn *float64
}

// Start runs a ranker, with no shell in between.
func Start(program string, args ...string) (*Process, error) { return StartIn("", program, args...) }

// StartIn is [Start] with dir as the ranker's working folder.
func StartIn(dir, program string, args ...string) (*Process, error) {
	running, err := startChild(dir, program, args)
	if err != nil {
		return nil, err
	}
	p := &Process{dir: dir, program: program, args: args, child: running}
	p.Func = p.send
	return p, nil
}

// Close ends the ranker's input, gives it a moment to leave, and kills whatever is left of it.
// It fails if the ranker printed more than it was asked for, since its replies were then out of step.
func (p *Process) Close() error { return p.child.finish() }

// Restart closes the ranker and runs it afresh.
func (p *Process) Restart() error {
	if err := p.Close(); err != nil {
		return err
	}
	running, err := startChild(p.dir, p.program, p.args)
	if err == nil {
		p.child = running
	}
	return err
}

// AllowMissingScores accepts hits without a score, and bare ids, from now on. They get the score standIn.
func (p *Process) AllowMissingScores(standIn float64) { p.standIn = &standIn }

func (p *Process) send(ctx context.Context, r Request) (Result, error) {
	answer, err := p.child.exchange(ctx, r, p.standIn == nil)
	if err != nil || !r.WantsHits() {
		return Result{Value: answer.Value.value}, err
	}
	hits := make([]rank.Hit, len(answer.Hits))
	for i, h := range answer.Hits {
		hits[i] = rank.Hit{ID: h.ID, Score: h.Score.value}
		if !h.Score.present {
			hits[i].Score = *p.standIn
		}
	}
	return Result{Hits: hits}, nil
}
