// Package judge has a language model grade documents, through any server with OpenAI's chat API.
//
// The model sees one query and one document at a time: no id, ranker or rank. Each answer goes into a file
// that names the model, so its grades never pass for people's. A reply that is no grade labels nothing.
package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/internal/httpclient"
	"github.com/rankspec/rankspec/impl/internal/openai"
	"github.com/rankspec/rankspec/impl/rank"
)

const (
	// DefaultTimeout allows for a local model that must first be loaded.
	DefaultTimeout = 5 * time.Minute
	// DefaultMaxChars keeps English within 4,096 tokens, past which Ollama by default cuts a prompt in silence.
	DefaultMaxChars = 8000
	// MaxChars bounds [Config.MaxChars].
	MaxChars = 1_000_000
	// patience is the number of requests after which a model that has never given a grade is asked no more.
	patience = 20
	// grace is how long an interrupted job waits for the answers under way.
	grace = 3 * time.Second
)

// Config says whom to ask, and how. It needs URL, Model, Scale and Output.
type Config struct {
	// URL is the API's base, such as http://localhost:11434/v1.
	URL, Model string
	// Key, unless empty, is sent as a bearer token. It appears in no error, note or file.
	Key   string
	Scale rank.Scale
	// Output is the file of answers, in JSON Lines. Those that it has are not asked for again.
	Output string

	Rubric rank.Rubric
	// Prompt replaces [DefaultPrompt]. {{query}} and {{document}} become JSON strings.
	Prompt string
	// MaxChars is how many characters of a document the model sees.
	MaxChars int
	// AskAgain repeats the questions whose replies were no grade.
	AskAgain bool
	Limits   collect.Limits
}

// Pair is a document to grade for a query.
type Pair struct {
	Query    rank.Query
	Document rank.Document
}

func (p Pair) String() string { return p.Query.ID + "/" + p.Document.ID }

// Job is the pairs to grade, sorted by what will be done with them.
type Job struct {
	// Pending each take one request. Shortened are those of them whose document is cut.
	Pending, Shortened []Pair
	// Textless lack the query's text or the document's, and are not asked.
	Textless []Pair
	// Labelled and Unlabelled count the pairs that the file has answers for, with a grade and without.
	Labelled, Unlabelled int

	config  Config
	prompt  prompt
	client  *openai.Client
	answers *answerFile
	// fixedTemperature is set once the model has refused a temperature, as OpenAI's reasoning models do.
	fixedTemperature atomic.Bool
}

// New checks the configuration and reads the answers so far. It sends and writes nothing.
func New(c Config, pairs []Pair) (_ *Job, err error) {
	switch {
	case strings.TrimSpace(c.Model) == "":
		return nil, errors.New("name the model to ask")
	case c.MaxChars < 0 || c.MaxChars > MaxChars:
		return nil, fmt.Errorf("the characters shown of a document must be from 1 to %d", MaxChars)
	}
	if err := c.Scale.Validate(); err != nil {
		return nil, err
	}
	c.Limits.Timeout = cmp.Or(c.Limits.Timeout, DefaultTimeout)
	j := &Job{config: c}
	if j.prompt, err = newPrompt(cmp.Or(c.Prompt, DefaultPrompt), c.Scale, c.Rubric, cmp.Or(c.MaxChars, DefaultMaxChars)); err != nil {
		return nil, err
	}
	if j.client, err = openai.New(httpclient.Config{URL: c.URL, Limits: c.Limits, Grace: grace}, "chat/completions", c.Key); err != nil {
		return nil, err
	}
	if j.answers, err = readAnswers(c.Output, c.Model, j.prompt.digest()); err != nil {
		return nil, err
	}
	// Not even the order of the requests tells of a ranking.
	pairs = slices.SortedFunc(slices.Values(pairs), comparePairs)
	for _, pair := range slices.CompactFunc(pairs, func(a, b Pair) bool { return comparePairs(a, b) == 0 }) {
		j.place(pair)
	}
	return j, nil
}

func comparePairs(a, b Pair) int {
	return cmp.Or(cmp.Compare(a.Query.ID, b.Query.ID), cmp.Compare(a.Document.ID, b.Document.ID))
}

func (j *Job) place(pair Pair) {
	graded, answered := j.answers.graded[key{pair.Query.ID, pair.Document.ID}]
	switch text, cut := j.prompt.shown(pair.Document); {
	case graded:
		j.Labelled++
	case answered && !j.config.AskAgain:
		j.Unlabelled++
	case text == "" || strings.TrimSpace(pair.Query.Text) == "":
		j.Textless = append(j.Textless, pair)
	default:
		if j.Pending = append(j.Pending, pair); cut {
			j.Shortened = append(j.Shortened, pair)
		}
	}
}

// Prompt returns the whole message that is sent for a pair.
func (j *Job) Prompt(pair Pair) string { return j.prompt.fill(pair) }

// Result counts what became of the pending pairs.
type Result struct {
	Labelled int
	// Unlabelled got a reply that is no grade. Refused got none for what they hold, and a later job asks them again.
	Unlabelled, Refused []Miss
}

// Miss is a pair that got no grade, with the reply or the refusal.
type Miss struct {
	Pair
	Why string
}

// Run asks about each pending pair, once, and calls advance, unless it is nil, after each. The result and
// the file hold what came before an error, too.
func (j *Job) Run(ctx context.Context, advance func(steps int)) (result Result, err error) {
	if len(j.Pending) == 0 {
		return result, nil
	}
	if err := j.answers.open(); err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, j.answers.close()) }()
	var lock sync.Mutex
	digest := j.prompt.digest()
	err = j.config.Limits.Each(ctx, len(j.Pending), func(ctx context.Context, i int) error {
		pair := j.Pending[i]
		a, err := j.ask(ctx, pair)
		lock.Lock()
		defer lock.Unlock()
		switch {
		case openai.Rejected(err):
			result.Refused = append(result.Refused, Miss{pair, err.Error()})
		case err != nil:
			return fmt.Errorf("asking about %s: %w", pair, err)
		default:
			a.Query, a.Doc, a.Model, a.Prompt = pair.Query.ID, pair.Document.ID, j.config.Model, digest
			if err := j.answers.add(a); err != nil {
				return err
			}
			if a.Grade != nil {
				result.Labelled++
			} else {
				result.Unlabelled = append(result.Unlabelled, Miss{pair, fmt.Sprintf("the reply was %q", a.Reply)})
			}
		}
		if advance != nil {
			advance(1)
		}
		return j.checkProgress(result)
	})
	return result, err
}

// checkProgress ends a job whose model or prompt yields no grades, before it has cost much.
func (j *Job) checkProgress(r Result) error {
	if j.Labelled+r.Labelled > 0 || len(r.Unlabelled)+len(r.Refused) < min(patience, len(j.Pending)) {
		return nil
	}
	misses := slices.Concat(r.Unlabelled, r.Refused)
	return fmt.Errorf("none of %d requests got a grade on the scale %s; for %s, %s", len(misses), j.config.Scale, misses[0].Pair, misses[0].Why)
}
