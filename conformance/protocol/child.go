package protocol

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// grace is how long a ranker may take to leave by itself, and its pipes to drain.
const grace = time.Second

// child is one run of a ranker's command.
type child struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	output   *os.File
	stderr   tail
	// lines closes when the output ends, for the reason in readErr.
	lines   chan []byte
	readErr error
	// kill ends the process and all that it started.
	kill            func()
	exited, stopped chan struct{}
	stop            func()
}

func startChild(dir, program string, args []string) (*child, error) {
	p := &child{
		cmd:   exec.Command(program, args...), //nolint:gosec,noctx // The user names the program, and Close ends it.
		lines: make(chan []byte), exited: make(chan struct{}), stopped: make(chan struct{}),
	}
	p.cmd.Dir = dir
	if err := p.start(); err != nil {
		return nil, fmt.Errorf("cannot start the ranker: %w", err)
	}
	p.stop = sync.OnceFunc(func() {
		close(p.stopped)
		p.kill()
		<-p.exited
		_ = p.output.Close()
	})
	go p.read()
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome.
		p.kill()
		close(p.exited)
	}()
	return p, nil
}

func (p *child) start() error {
	// Not StdoutPipe, which Wait closes with the last reply unread.
	output, childEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer childEnd.Close()
	p.output, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = output, childEnd, &p.stderr, grace
	var kill func()
	if p.requests, err = p.cmd.StdinPipe(); err == nil {
		kill, err = startTree(p.cmd)
	}
	if err != nil {
		return errors.Join(err, output.Close())
	}
	p.kill = sync.OnceFunc(kill)
	return nil
}

func (p *child) read() {
	defer close(p.lines)
	lines := newLineScanner(p.output)
	for lines.Scan() {
		select {
		case p.lines <- bytes.Clone(lines.Bytes()):
		case <-p.stopped:
			return
		}
	}
	p.readErr = lines.Err()
}

func (p *child) finish() error {
	defer p.stop()
	_ = p.requests.Close()
	select {
	case <-p.stopped:
		return nil
	default:
	}
	deadline := time.After(grace)
	select {
	case line, ok := <-p.lines:
		if ok && bytes.HasPrefix(line, []byte("{")) {
			return p.fail(fmt.Errorf("printed more replies than it had requests: %s", excerpt(line)))
		}
	case <-deadline:
		return nil
	}
	select {
	case <-p.exited:
	case <-deadline:
	}
	return nil
}

func (p *child) exchange(ctx context.Context, r Request, needsScores bool) (reply, error) {
	// A ranker that does not read blocks the write until it is killed.
	defer context.AfterFunc(ctx, p.stop)()
	// A failed write means that the ranker has gone; its last words say more than a broken pipe.
	_ = writeLine(p.requests, r)
	line, err := p.nextLine(ctx)
	if err != nil {
		return reply{}, p.fail(err)
	}
	answer, err := parseReply(r.Op, line, needsScores)
	if _, refused := errors.AsType[Refusal](err); err != nil && !refused && !errors.Is(err, errors.ErrUnsupported) {
		return reply{}, p.fail(err)
	}
	return answer, err
}

func (p *child) nextLine(ctx context.Context) ([]byte, error) {
	select {
	case line, ok := <-p.lines:
		if ok && ctx.Err() == nil {
			return line, nil
		}
	case <-ctx.Done():
	}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("did not answer: %w\nIt must end each reply with a newline and flush it", context.Cause(ctx))
	case ctx.Err() != nil:
		return nil, fmt.Errorf("was stopped: %w", context.Cause(ctx))
	case errors.Is(p.readErr, bufio.ErrTooLong):
		return nil, fmt.Errorf("flooded its output: a line is over the limit of %d MiB", MaxLine>>20)
	}
	select {
	case <-p.exited:
		return nil, fmt.Errorf("ended without a reply (%s)", p.cmd.ProcessState)
	case <-time.After(2 * grace):
		return nil, errors.New("closed its standard output without a reply")
	}
}

// fail ends the process, and adds the end of its standard error to the reason.
func (p *child) fail(reason error) error {
	p.stop()
	if text := p.stderr.String(); text != "" {
		return fmt.Errorf("the ranker %w\nIts standard error ends:\n%s", reason, text)
	}
	return fmt.Errorf("the ranker %w\nIts standard error is empty", reason)
}

// tail keeps the end of a stream. It is read only after the stream has ended.
type tail struct{ kept []byte }

const tailBytes, tailLines = 4096, 20

func (t *tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	t.kept = t.kept[:copy(t.kept, t.kept[max(0, len(t.kept)-tailBytes):])]
	return len(data), nil
}

func (t *tail) String() string {
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(t.kept), "\r\n", "\n")), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
