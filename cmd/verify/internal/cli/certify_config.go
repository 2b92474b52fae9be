package cli

import (
	"context"
	"errors"
	"strconv"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/protocol"
)

// certifyConfig is a certification, as the flags or a project file give it.
type certifyConfig struct {
	Options conformance.Options
	// Command starts the ranker, in the folder Dir.
	Command []string
	Dir     string
	// These are files, or empty for none.
	KnownFailures, Replay, Save string

	openSearch openSearchSubjectFlags
}

// run certifies the ranker. Where only saving fails, it returns the result with the error.
func (c certifyConfig) run(ctx context.Context) (*certifyResult, error) {
	if c.openSearch.chosen() == (len(c.Command) > 0) {
		return nil, errors.New("name one ranker: a command after --, or a cluster with --opensearch\nFor example: verify certify -- python3 my_ranker.py")
	}
	if err := c.readFiles(); err != nil {
		return nil, err
	}
	if err := c.Options.Validate(); err != nil {
		return nil, err
	}
	certificate, err := c.certify(ctx)
	if err != nil {
		return nil, err
	}
	certificate.Version, certificate.Command = version(), c.commandLine(certificate)
	result := &certifyResult{Certificate: certificate, ranker: shellescape.QuoteCommand(c.subjectArgs())}
	return result, c.save(result)
}

// certify starts the ranker and ends it again, also when this program is told to stop.
func (c certifyConfig) certify(ctx context.Context) (*conformance.Certificate, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	closed := make(chan struct{})
	defer close(closed)
	defer exitOnInterrupt(func() { cancel(); <-closed })()

	subject, closeSubject, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	certificate, err := conformance.Certify(ctx, subject, c.Options)
	if err = errors.Join(err, closeSubject()); ctx.Err() != nil {
		return nil, exitStatus(interruptedStatus)
	}
	return certificate, err
}

func (c certifyConfig) open(ctx context.Context) (subject protocol.Subject, closeSubject func() error, err error) {
	if c.openSearch.chosen() {
		return c.openSearch.open(ctx)
	}
	process, err := protocol.StartIn(c.Dir, c.Command[0], c.Command[1:]...)
	if err != nil {
		return nil, nil, err
	}
	return process, process.Close, nil
}

func (c certifyConfig) subjectArgs() []string {
	if c.openSearch.chosen() {
		return c.openSearch.args()
	}
	return c.Command
}

// commandLine is the command that gives the same certificate.
func (c certifyConfig) commandLine(certificate *conformance.Certificate) string {
	words := []string{"verify", "certify", "--contract", certificate.Contract}
	add := func(needed bool, more ...string) {
		if needed {
			words = append(words, more...)
		}
	}
	for _, pair := range certificate.Settings {
		add(true, "--set", pair)
	}
	add(true, "--level", string(certificate.RequiredLevel), "--seed", strconv.FormatUint(certificate.Seed, 10))
	add(certificate.Cases != conformance.DefaultCases, "--cases", strconv.Itoa(certificate.Cases))
	add(certificate.Timeout != conformance.DefaultTimeout.String(), "--timeout", certificate.Timeout)
	add(certificate.MinRecall > 0, "--min-recall", strconv.FormatFloat(certificate.MinRecall, 'g', -1, 64))
	add(certificate.RequireAll, "--require-all")
	for _, id := range certificate.Require {
		add(true, "--require", id)
	}
	add(c.KnownFailures != "", "--known-failures", c.KnownFailures)
	add(certificate.Replay, "--replay", c.Replay)
	add(!c.openSearch.chosen(), "--")
	return shellescape.QuoteCommand(append(words, c.subjectArgs()...))
}
