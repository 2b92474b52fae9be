package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// historyLine is a revision as exported. Only a graded one has a grade.
type historyLine struct {
	ID        int       `json:"id"`
	Query     string    `json:"query"`
	Doc       string    `json:"doc"`
	Assessor  *string   `json:"assessor"`
	Answer    Answer    `json:"answer"`
	Grade     *float64  `json:"grade,omitzero"`
	Rationale string    `json:"rationale"`
	Time      time.Time `json:"time"`
}

// WriteHistory writes revisions as JSON Lines, which [Read] replays.
func WriteHistory(w io.Writer, history []Revision) error {
	lines := jsontext.NewEncoder(w)
	for _, r := range history {
		line := historyLine{r.ID, r.Query, r.Doc, &r.Assessor, r.Answer, nil, r.Rationale, r.Time}
		if r.Answer == Graded {
			line.Grade = &r.Grade
		}
		if err := json.MarshalEncode(lines, &line); err != nil {
			return err
		}
	}
	return nil
}

func isHistory(path string) bool {
	const longestLine = 64 << 10
	start, _ := firstBytes(path, longestLine)
	_, err := readRevision(jsontext.NewDecoder(bytes.NewReader(start)))
	return err == nil
}

func readRevision(lines *jsontext.Decoder) (Revision, error) {
	var line historyLine
	if err := json.UnmarshalDecode(lines, &line); err != nil {
		return Revision{}, err
	}
	if line.ID == 0 || line.Assessor == nil || line.Answer == "" || line.Time.IsZero() || line.Answer == Graded && line.Grade == nil {
		return Revision{}, errors.New("it lacks its id, assessor, answer, grade or time")
	}
	r := Revision{line.ID, Entry{Item{line.Query, line.Doc}, *line.Assessor, line.Answer, 0, line.Rationale}, line.Time}
	if line.Answer == Graded {
		r.Grade = *line.Grade
	}
	return r, nil
}

func readHistory(path string) (*Contents, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	contents, lines := newContents(Header{}), jsontext.NewDecoder(bufio.NewReader(file))
	for {
		r, err := readRevision(lines)
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a line cut short
			return contents, nil
		}
		if err != nil {
			return nil, fmt.Errorf("revision %d: %w", len(contents.history)+1, err)
		}
		if err := contents.add(r); err != nil {
			return nil, err
		}
	}
}
