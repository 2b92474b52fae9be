package endpoint

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/spec/testenv/mock"
)

// refuseLong turns away a batch with a text of more than 10 bytes.
func (s *server) refuseLong(refusal http.HandlerFunc) {
	s.answer = func(w http.ResponseWriter, r *http.Request, number int) bool {
		long := slices.ContainsFunc(s.batches[number-1], func(text string) bool { return len(text) > 10 })
		if long {
			refusal(w, r)
		}
		return long
	}
}

var tooLong = map[string]http.HandlerFunc{
	"llama.cpp": mock.Status(500, `{"error":{"code":500,"message":"input (596 tokens) is too large to process. increase the physical batch size","type":"server_error"}}`),
	"OpenAI":    mock.Status(400, `{"error":{"message":"This model's maximum context length is 8192 tokens","type":"invalid_request_error","param":null,"code":null}}`),
	"Ollama":    mock.Status(400, `{"error":{"message":"the input length exceeds the context length"}}`),
	"a proxy":   mock.Status(413, "<html>"),
}

const longText = "fifteen letters"

func TestTheTextThatIsTooLongIsNamedWithoutRetries(t *testing.T) {
	for name, refusal := range tooLong {
		s := newServer(t)
		s.options.Batch = 4
		s.refuseLong(refusal)
		_, err := s.embed(t.Context(), "", "a", "bb", "ccc", longText)
		mock.WantError(t, err, `"fifteen letters" is too long for the model, at 15 characters`)
		mock.WantError(t, err, "--embed-truncate")
		if len(s.batches) != 5 {
			t.Errorf("%s: requests %q, want the whole, two halves and two quarters", name, s.batches)
		}
		s.expect(t, "a,bb,ccc", [][]float64{{1, 1}, {2, 1}, {3, 1}})
	}
}

func TestTruncationIsReportedAndKeptApartInTheCache(t *testing.T) {
	s := newServer(t)
	var notes []string
	s.options.Truncate, s.options.Note = true, func(note string) { notes = append(notes, note) }
	s.refuseLong(tooLong["llama.cpp"])
	s.expect(t, longText, [][]float64{{9, 1}}, []string{longText}, []string{"fifteen lett"}, []string{"fifteen l"})
	s.expect(t, longText, [][]float64{{9, 1}})
	if len(notes) != 2 || !strings.Contains(notes[1], "were shortened: "+longText) {
		t.Errorf("notes: %q", notes)
	}
	s.options.Truncate = false
	_, err := s.embed(t.Context(), "", longText)
	mock.WantError(t, err, "too long")
}

func TestAServerWhoseVectorsVaryKeepsItsCache(t *testing.T) {
	vector := func(y float64) http.HandlerFunc {
		return mock.OK(fmt.Sprintf(`{"data":[{"index":0,"embedding":[1,%g]}]}`, y))
	}
	// The first job's signature is (1, 0). That of the second is 0.03 radians off, at a cosine of 0.99955.
	for _, c := range []struct {
		name        string
		later, want float64
		note        bool
	}{{"the same model, varying", -0.01, 0.5, false}, {"another model, steady", 0.03, 0.03, true}} {
		options, noted := Defaults(), false
		options.URL = mock.New(t, vector(0), vector(0.5), vector(0.03), vector(c.later)).URL
		options.Model, options.Cache, options.Batch = "tiny", t.TempDir(), 1
		options.Note = func(note string) { noted = strings.Contains(note, "embedded anew") }
		mock.Must(mock.Must(New(options)).Embed(t.Context(), "", []string{"d"}, []string{"text"}))
		if got := mock.Must(mock.Must(New(options)).Embed(t.Context(), "", []string{"d"}, []string{"text"})); got[0][1] != c.want || noted != c.note {
			t.Errorf("%s: got %v, with a note: %v", c.name, got, noted)
		}
	}
}
