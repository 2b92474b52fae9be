package protocol

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxLine is the most bytes that one message may take.
const MaxLine = 16 << 20

const unsupported = "unsupported"

type reply struct {
	OK    bool   `json:"ok,omitzero"`
	Hits  []hit  `json:"hits,omitzero"`
	Value number `json:"value,omitzero"`
	Error string `json:"error,omitzero"`
}

type hit struct {
	ID    string `json:"id"`
	Score number `json:"score"`
}

// UnmarshalJSONFrom also reads a bare id, which may be a number, as a hit without a score.
func (h *hit) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if kind := in.PeekKind(); kind == '"' || kind == '0' {
		token, err := in.ReadToken()
		h.ID = token.String()
		return err
	}
	type fields hit
	return json.UnmarshalDecode(in, (*fields)(h))
}

// number is a float that may be absent. Null stands for NaN and the infinities, as it does in
// JavaScript, so that they break a law and not the conversation.
type number struct {
	value   float64
	present bool
}

func (n number) MarshalJSONTo(out *jsontext.Encoder) error {
	if math.IsNaN(n.value) || math.IsInf(n.value, 0) {
		return out.WriteToken(jsontext.Null)
	}
	return out.WriteToken(jsontext.Float(n.value))
}

func (n *number) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	n.present = true
	if in.PeekKind() == 'n' {
		n.value = math.NaN()
		return in.SkipValue()
	}
	return json.UnmarshalDecode(in, &n.value)
}

// pythonNonFinite finds what Python's json module writes for NaN and the infinities.
var pythonNonFinite = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`("(?:score|value)"\s*:\s*)(?:NaN|-?Infinity)`)
})

// parseReply reads the line that answers an operation.
func parseReply(op string, line []byte, needsScores bool) (reply, error) {
	var r reply
	text := line
	if bytes.Contains(line, []byte("NaN")) || bytes.Contains(line, []byte("Infinity")) {
		text = pythonNonFinite().ReplaceAll(line, []byte("${1}null"))
	}
	err := json.Unmarshal(text, &r)
	switch {
	case err != nil:
		return r, fmt.Errorf("printed %s, which is not a reply (%w)\nStandard output is for replies alone: log to standard error",
			excerpt(line), err)
	case r.Error == unsupported:
		return r, errors.ErrUnsupported
	case r.Error != "":
		return r, Refusal(r.Error)
	}
	if shape, ok := r.answers(op, needsScores); !ok {
		return r, fmt.Errorf("printed %s, where %s was due", excerpt(line), shape)
	}
	return r, nil
}

// answers reports whether the reply has the shape that the operation calls for.
func (r reply) answers(op string, needsScores bool) (shape string, ok bool) {
	switch {
	case Request{Op: op}.WantsHits():
		ok = r.Hits != nil
		for _, h := range r.Hits {
			ok = ok && h.ID != "" && (h.Score.present || !needsScores)
		}
		return `{"hits": [{"id": "…", "score": …}, …]}`, ok
	case op == OpMeasure:
		return `{"value": …}`, r.Value.present
	default:
		return `{"ok": true}`, r.OK
	}
}

func excerpt(line []byte) string {
	const shown = 200
	if len(line) > shown {
		return fmt.Sprintf("%#q…", line[:shown])
	}
	return fmt.Sprintf("%#q", line)
}

func newLineScanner(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, 64<<10), MaxLine)
	return lines
}

func writeLine[T Request | reply](w io.Writer, message T) error {
	line, err := json.Marshal(message, json.Deterministic(true))
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}
