package protocol

import (
	"bytes"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var replyEquality = cmp.Options{cmp.AllowUnexported(number{}), cmpopts.EquateNaNs()}

func oneHit(score float64) reply { return reply{Hits: []hit{{"d1", number{score, true}}}} }

var goodReplies = []struct {
	op, line string
	want     reply
}{
	{OpIndex, `{"ok": true, "took_ms": 3}`, reply{OK: true}},
	{OpAdd, `{"ok": true, "error": null, "hits": null}`, reply{OK: true}},
	{OpSearch, `{"hits": []}`, reply{Hits: []hit{}}},
	{OpSearch, `{"hits": [{"id": "d1", "score": 0, "text": "NaN"}]}`, oneHit(0)},
	{OpFuse, `{"hits": [{"score": -1.5e-3, "id": "d1"}]}`, oneHit(-0.0015)},
	{OpSearch, `{"hits": [{"id": "d1", "score": null}]}`, oneHit(math.NaN())},
	{OpSearch, `{"hits": [{"id": "d1", "score": NaN}]}`, oneHit(math.NaN())},
	{OpSearchVector, `{"hits": [{"id": "d1", "score": -Infinity}]}`, oneHit(math.NaN())},
	{OpMeasure, `{"value": 0}`, reply{Value: number{0, true}}},
	{OpMeasure, `{"value":NaN}`, reply{Value: number{math.NaN(), true}}},
}

var badReplies = []struct{ op, line, cause string }{
	{OpIndex, ``, "not a reply"},
	{OpIndex, `Loading model…`, "`Loading model…`, which is not a reply"},
	{OpIndex, `{"ok": true} {"ok": true}`, "not a reply"},
	{OpIndex, `{"ok": true, "ok": true}`, "duplicate"},
	{OpIndex, "{\"ok\": true, \"x\": \"\xff\"}", "invalid UTF-8"},
	{OpIndex, `{"ok": true, "x": ` + strings.Repeat("[", 10_001), "max depth"},
	{OpIndex, strings.Repeat("x", 201), "`" + strings.Repeat("x", 200) + "`…"},
	{OpIndex, strings.Repeat("x", 200), "x`, which"},
	{OpIndex, `null`, `{"ok": true} was due`},
	{OpDelete, `{"ok": false}`, `{"ok": true} was due`},
	{OpSearch, `{"ok": true}`, `"hits"`},
	{OpSearch, `{"hits": null}`, `"hits"`},
	{OpSearch, `{"hits": [{"id": "d1"}, {"id": "d2", "score": 1}]}`, `"score"`},
	{OpSearch, `{"hits": [{"score": 1}]}`, `"id"`},
	{OpSearch, `{"hits": [{"id": 1, "score": 1}]}`, "not a reply"},
	{OpSearch, `{"hits": [{"id": "d1", "score": "1"}]}`, "not a reply"},
	{OpMeasure, `{"hits": []}`, `"value"`},
}

func TestRepliesAreRead(t *testing.T) {
	for _, c := range goodReplies {
		got, err := parseReply(c.op, []byte(c.line), true)
		if diff := cmp.Diff(c.want, got, replyEquality); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", c.line, err, diff)
		}
	}
}

func TestGarbageIsRefusedWithItsCause(t *testing.T) {
	for _, c := range badReplies {
		if _, err := parseReply(c.op, []byte(c.line), true); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.60s: got %v, want %s", c.line, err, c.cause)
		}
	}
}

func TestHitsMayComeWithoutScoresWhereThatIsAllowed(t *testing.T) {
	line := []byte(`{"hits": ["d1", 17, {"id": "d3"}]}`)
	got, err := parseReply(OpSearch, line, false)
	if diff := cmp.Diff(reply{Hits: []hit{{ID: "d1"}, {ID: "17"}, {ID: "d3"}}}, got, replyEquality); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if _, err := parseReply(OpSearch, line, true); err == nil {
		t.Error("scores were needed")
	}
}

func TestAnErrorOutranksTheRestOfAReply(t *testing.T) {
	if _, err := parseReply(OpAdd, []byte(`{"error": "unsupported"}`), true); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v, want unsupported", err)
	}
	if _, err := parseReply(OpSearch, []byte(`{"hits": [], "error": "no index"}`), true); !errors.Is(err, Refusal("no index")) {
		t.Errorf("got %v, want a refusal", err)
	}
}

// FuzzReply holds that whatever is accepted has the shape due, and reads the same when written back.
func FuzzReply(f *testing.F) {
	for _, c := range goodReplies {
		f.Add(c.op, []byte(c.line))
	}
	for _, c := range badReplies {
		f.Add(c.op, []byte(c.line))
	}
	f.Fuzz(func(t *testing.T, op string, line []byte) {
		first, err := parseReply(op, line, true)
		if err != nil {
			return
		}
		if op == OpSearch && first.Hits == nil || op == OpIndex && !first.OK {
			t.Fatalf("accepted %+v for %s", first, op)
		}
		var written bytes.Buffer
		if err := writeLine(&written, first); err != nil {
			t.Fatal(err)
		}
		second, err := parseReply(op, written.Bytes(), true)
		if diff := cmp.Diff(first, second, replyEquality); err != nil || diff != "" {
			t.Fatalf("%s: %v\n%s", &written, err, diff)
		}
	})
}
