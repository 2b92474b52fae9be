package workbench

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels/store"
)

// export sends a file. It is written in full first, so that an error never looks like a short file.
func (w *Workbench) export(response http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	fields := w.fields(r, chosenFields(r, "export"))
	write := map[string]func(io.Writer) error{
		"qrels.txt":     func(out io.Writer) error { return w.writeJudgments(out, format.TREC) },
		"quepid.csv":    func(out io.Writer) error { return w.writeJudgments(out, format.Quepid) },
		"history.jsonl": w.writeHistory,
		"a.run":         func(out io.Writer) error { return w.writeRun(out, fields, 0) },
		"b.run":         func(out io.Writer) error { return w.writeRun(out, fields, 1) },
	}[name]
	if write == nil {
		http.NotFound(response, r)
		return
	}
	var file bytes.Buffer
	if err := write(&file); err != nil {
		w.showProblem(response, w.newFrame("notebook", fields), err)
		return
	}
	response.Header().Set("Content-Type", "text/plain; charset=utf-8")
	response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	response.Header().Set("Content-Length", strconv.Itoa(file.Len()))
	_, _ = file.WriteTo(response) // the browser has gone
}

func (w *Workbench) writeJudgments(out io.Writer, form format.Form) error {
	now, err := w.store.evidence()
	qrels := now.qrels
	if err == nil && form == format.Quepid {
		qrels, err = format.KeyByText(qrels, w.catalog.queries)
	}
	if err != nil {
		return err
	}
	return format.WriteQrels(out, qrels, form)
}

func (w *Workbench) writeHistory(out io.Writer) error {
	var history []store.Revision
	err := w.store.read(func(book *store.Contents) error {
		history = book.History()
		return nil
	})
	if err != nil {
		return err
	}
	return store.WriteHistory(out, history)
}

func (w *Workbench) writeRun(out io.Writer, fields url.Values, side int) error {
	selection, err := w.parse(fields)
	if err != nil {
		return err
	}
	runs, err := w.runs(selection)
	if err != nil {
		return err
	}
	return format.WriteRun(out, runs[side].Run, format.TREC)
}
