package format

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

// A run's warnings are comments at the top of TREC and MS MARCO. A table has them in a further
// column of its first row, where they trouble no other program's reader.
const (
	warningComment   = "# warning: "
	warningName      = "run_warnings"
	warningSeparator = " | "
)

// warnings gathers what a file says about itself, and what its reader notices, on any goroutine.
type warnings struct {
	mu   sync.Mutex
	list []string
}

func (w *warnings) add(texts ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	const most = 100
	for _, text := range texts {
		if len(w.list) < most && !slices.Contains(w.list, text) {
			w.list = append(w.list, text)
		}
	}
}

func (w *warnings) addComment(line []byte) {
	if text, ok := bytes.CutPrefix(line, []byte(warningComment)); ok {
		w.add(oneLine(string(text)))
	}
}

func (w *warnings) addCell(cell []byte) {
	w.add(strings.Split(oneLine(string(cell)), warningSeparator)...)
}

// oneLine makes text fit a comment or a cell.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, ""), isBlank), " ")
}

func warningComments(texts []string) (comments string) {
	for _, text := range texts {
		comments += warningComment + oneLine(text) + "\n"
	}
	return comments
}

func warningCell(texts []string) string {
	cells := make([]string, len(texts))
	for i, text := range texts {
		cells[i] = strings.ReplaceAll(oneLine(text), "|", "/")
	}
	return strings.Join(cells, warningSeparator)
}
