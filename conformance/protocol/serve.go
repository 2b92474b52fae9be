package protocol

import (
	"context"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
)

// Serve answers requests on behalf of a subject until they end. With standard input and output it
// is the whole main function of an adapter written in Go.
func Serve(ctx context.Context, subject Subject, requests io.Reader, replies io.Writer) error {
	lines := newLineScanner(requests)
	for lines.Scan() {
		var r Request
		if err := json.Unmarshal(lines.Bytes(), &r); err != nil {
			return err
		}
		result, err := r.Call(ctx, subject)
		answer := r.reply(result)
		if errors.Is(err, errors.ErrUnsupported) {
			answer = reply{Error: unsupported}
		} else if err != nil {
			answer = reply{Error: err.Error()}
		}
		if err := writeLine(replies, answer); err != nil {
			return err
		}
	}
	return lines.Err()
}

func (r Request) reply(result Result) reply {
	switch {
	case r.Op == OpMeasure:
		return reply{Value: number{result.Value, true}}
	case !r.WantsHits():
		return reply{OK: true}
	}
	hits := make([]hit, len(result.Hits))
	for i, h := range result.Hits {
		hits[i] = hit{ID: h.ID, Score: number{h.Score, true}}
	}
	return reply{Hits: hits}
}
