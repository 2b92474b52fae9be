package judge

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
)

// answer is one line of the file, which format.ReadJudgments reads as a model's label.
type answer struct {
	Query string `json:"query_id"`
	Doc   string `json:"doc_id"`
	// Grade is null, and so unjudged, for a Reply that is no grade.
	Grade  *float64 `json:"grade"`
	Model  string   `json:"model"`
	Prompt string   `json:"prompt_digest"`
	Reply  string   `json:"reply,omitempty"`
}

type key struct{ query, doc string }

// answerFile only grows, by one write for each answer, so a job that is killed keeps all that it was told.
type answerFile struct {
	path string
	// graded has each pair that was answered, and whether with a grade.
	graded map[key]bool
	// sound is the length without a last line that was cut off, and unended is set if a newline must follow it.
	sound   int64
	unended bool
	file    *os.File
}

// readAnswers refuses a file that holds anything but one model's answers to one prompt. It changes nothing.
func readAnswers(path, model, prompt string) (*answerFile, error) {
	f := &answerFile{path: path, graded: map[key]bool{}}
	info, err := os.Stat(path)
	switch {
	case path == "" || path == "-" || err == nil && !info.Mode().IsRegular() || slices.Contains([]string{".gz", ".zst", ".xz", ".bz2"}, filepath.Ext(path)):
		return nil, errors.New("answers are added to their file one by one, so it must be a plain file, such as labels.jsonl")
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	number := 0
	for line := range bytes.Lines(content) {
		number++
		var a answer
		text, ended := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), bytes.HasSuffix(line, []byte("\n"))
		switch err := json.Unmarshal(text, &a); {
		case len(text) == 0:
		case errors.Is(err, io.ErrUnexpectedEOF) && !ended && startsAnswer(text):
			return f, nil
		case err != nil || a.Prompt == "":
			return nil, fmt.Errorf("%s:%d: this is no answer of a model, so the file is left alone\nName another file", path, number)
		case a.Model != model:
			return nil, fmt.Errorf("%s:%d: this answer is from the model %q, not %q\nGive each model a file of its own", path, number, a.Model, model)
		case a.Prompt != prompt:
			return nil, fmt.Errorf("%s:%d: this is an answer to another prompt, scale or rubric\nName another file, or restore those", path, number)
		default:
			f.graded[key{a.Query, a.Doc}] = f.graded[key{a.Query, a.Doc}] || a.Grade != nil
		}
		f.sound, f.unended = f.sound+int64(len(line)), !ended
	}
	return f, nil
}

func startsAnswer(text []byte) bool {
	start := []byte(`{"query_id":"`)
	return bytes.HasPrefix(text, start) || bytes.HasPrefix(start, text)
}

// open makes the file ready for add, before anything is paid for.
func (f *answerFile) open() (err error) {
	if info, err := os.Stat(f.path); err == nil && info.Size() > f.sound {
		if err := os.Truncate(f.path, f.sound); err != nil {
			return err
		}
	}
	if f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil && f.unended {
		_, err = f.file.WriteString("\n")
	}
	return err
}

func (f *answerFile) add(a answer) error {
	line, err := json.Marshal(a)
	if err == nil {
		_, err = f.file.Write(append(line, '\n'))
	}
	return err
}

// close removes a file that nothing was ever written to, which no reader would take.
func (f *answerFile) close() error {
	info, err := f.file.Stat()
	if err = errors.Join(err, f.file.Sync(), f.file.Close()); err == nil && info.Size() == 0 {
		return os.Remove(f.path)
	}
	return err
}
