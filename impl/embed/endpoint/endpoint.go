// Package endpoint gets embeddings from a server with OpenAI's embeddings API, such as Ollama or
// llama.cpp: in batches, with retries, and through a cache.
package endpoint

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rankspec/rankspec/impl/internal/httpclient"
	"github.com/rankspec/rankspec/impl/internal/openai"
	"github.com/rankspec/rankspec/impl/report"
)

// MaxBatch is the most texts that the API takes in one request.
const MaxBatch = 2048

// Options says where and how to ask. Start from [Defaults].
type Options struct {
	// URL is the API's base, such as http://localhost:11434/v1.
	URL   string
	Model string
	// Key, unless empty, is sent as a bearer token. It appears in no error, note or cache.
	Key string
	// Batch is the number of texts in a request, and Timeout the time that one request may take.
	Batch   int
	Timeout time.Duration
	// Retries follow a broken connection, status 429 or a server error. Unless the server says how long to
	// wait, the waits double from FirstWait.
	Retries   int
	FirstWait time.Duration
	// Truncate shortens a text that the server refuses as too long, which is otherwise an error.
	Truncate bool
	// Cache is the folder that keeps vectors between calls. If it is empty, none are kept.
	Cache string
	// Progress and Note may be nil.
	Progress func(job string, steps int) (advance func(steps int))
	Note     func(string)
}

// Defaults returns options that lack only a URL and a model. Thirty-two texts of the longest kind
// stay within OpenAI's 300,000 tokens a request.
func Defaults() Options {
	return Options{Batch: 32, Timeout: 5 * time.Minute, Retries: 6, FirstWait: time.Second}
}

// Model is a model behind an endpoint. It is not safe for concurrent use.
type Model struct {
	options Options
	client  *openai.Client
	// signature is the model's vector for signatureText, and id its number in the cache.
	signature []float64
	id        int64
}

// New checks the options, and sends nothing yet.
func New(options Options) (*Model, error) {
	switch {
	case options.Model == "":
		return nil, errors.New("the embeddings endpoint needs the name of a model")
	case options.Batch < 1 || options.Batch > MaxBatch:
		return nil, fmt.Errorf("a batch of %d texts is not from 1 to %d", options.Batch, MaxBatch)
	case options.Timeout <= 0 || options.Retries < 0:
		return nil, errors.New("the embeddings timeout must be above 0, and the retries at least 0")
	}
	if options.Progress == nil {
		options.Progress = func(string, int) func(int) { return func(int) {} }
	}
	if options.Note == nil {
		options.Note = func(string) {}
	}
	client, err := openai.New(httpclient.Config{URL: options.URL, Limits: httpclient.Limits{
		Timeout: options.Timeout, Tries: options.Retries + 1, FirstWait: options.FirstWait, Note: options.Note,
	}}, "embeddings", options.Key)
	if err != nil {
		return nil, fmt.Errorf("embeddings: %w", err)
	}
	return &Model{options: options, client: client}, nil
}

// Embed returns a vector for each text, embedded with the prefix in front. The ids only label errors.
// A blank text, which the API refuses, gets the zero vector; a repeated or cached one is not sent again.
func (m *Model) Embed(ctx context.Context, prefix string, ids, texts []string) (vectors [][]float64, err error) {
	cache, err := openCache(ctx, m.options.Cache)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, cache.db.Close()) }()
	if err := m.identify(ctx, cache); err != nil {
		return nil, err
	}
	cache.model = m.id
	work := newJob(prefix, ids, texts)
	if err := m.recall(ctx, work, cache); err != nil {
		return nil, err
	}
	missing := work.missing()
	advance := m.options.Progress("embedding", len(missing))
	for batch := range slices.Chunk(missing, m.options.Batch) {
		if err := m.fill(ctx, work, batch, cache); err != nil {
			return nil, err
		}
		advance(len(batch))
	}
	if len(work.shortened) > 0 {
		m.options.Note(fmt.Sprintf("%d of %d texts are too long for the model and were shortened: %s",
			len(work.shortened), len(work.texts), report.Names(work.shortened)))
	}
	return work.results(len(m.signature)), nil
}

// shortenedKey stands for a text in the cache when only its start was embedded, so that a job that does not
// truncate cannot take that vector for the whole text's. No text has it, as it is not UTF-8.
func shortenedKey(text string) string { return "\xff" + text }

// recall takes from the cache the vectors that are sound.
func (m *Model) recall(ctx context.Context, work *job, cache *cache) (err error) {
	if work.vectors, err = cache.get(ctx, work.texts); err != nil {
		return err
	}
	var keys []string
	for slot, text := range work.texts {
		if checkVector(text, work.vectors[slot], len(m.signature)) != nil {
			work.vectors[slot], keys = nil, append(keys, shortenedKey(text))
		}
	}
	if !m.options.Truncate {
		return nil
	}
	shortened, err := cache.get(ctx, keys)
	for i, slot := range work.missing() {
		if work.vectors[slot] = shortened[i]; shortened[i] != nil {
			work.shortened = append(work.shortened, work.ids[slot])
		}
	}
	return err
}

// fill embeds the job's texts at some positions, and caches them once they are known to be sound.
// It halves a batch that is refused, until it has the text to blame.
func (m *Model) fill(ctx context.Context, work *job, batch []int, cache *cache) error {
	texts := make([]string, len(batch))
	for i, at := range batch {
		texts[i] = work.texts[at]
	}
	vectors, err := m.request(ctx, texts...)
	first, keys := work.ids[batch[0]], texts
	switch half := len(batch) / 2; {
	case openai.Rejected(err) && half > 0:
		if err := m.fill(ctx, work, batch[:half], cache); err != nil {
			return err
		}
		return m.fill(ctx, work, batch[half:], cache)
	case openai.TooLong(err) && !m.options.Truncate:
		return fmt.Errorf("%q is too long for the model, at %d characters: %w\nAdd --embed-truncate to embed its start, or give the server a longer context",
			first, utf8.RuneCountInString(texts[0]), err)
	case openai.TooLong(err):
		vectors, err = m.requestShortened(ctx, texts[0])
		keys, work.shortened = []string{shortenedKey(texts[0])}, append(work.shortened, first)
	case err != nil && half > 0:
		return fmt.Errorf("embedding the %d texts from %q to %q: %w", len(batch), first, work.ids[batch[len(batch)-1]], err)
	}
	if err != nil {
		return fmt.Errorf("embedding %q: %w", first, err)
	}
	for i, at := range batch {
		if err := checkVector(texts[i], vectors[i], len(m.signature)); err != nil {
			return fmt.Errorf("embedding %q: %w", work.ids[at], err)
		}
		work.vectors[at] = vectors[i]
	}
	return cache.put(ctx, keys, vectors)
}

// job is the distinct texts of one call.
type job struct {
	ids, texts []string
	vectors    [][]float64
	// slots has, for each text of the call, its place among the distinct ones, or blank.
	slots []int
	// shortened has the ids of the texts of which only the start was embedded.
	shortened []string
}

const blank = -1

func newJob(prefix string, ids, texts []string) *job {
	j, slotOf := &job{slots: make([]int, len(texts))}, map[string]int{}
	for i, text := range texts {
		slot, seen := slotOf[text]
		if strings.TrimSpace(text) == "" {
			slot = blank
		} else if !seen {
			slot, slotOf[text] = len(j.texts), len(j.texts)
			j.ids, j.texts = append(j.ids, ids[i]), append(j.texts, prefix+text)
		}
		j.slots[i] = slot
	}
	return j
}

func (j *job) missing() (slots []int) {
	for slot, vector := range j.vectors {
		if vector == nil {
			slots = append(slots, slot)
		}
	}
	return slots
}

func (j *job) results(dimensions int) [][]float64 {
	vectors := slices.Repeat([][]float64{make([]float64, dimensions)}, len(j.slots))
	for i, slot := range j.slots {
		if slot != blank {
			vectors[i] = j.vectors[slot]
		}
	}
	return vectors
}
