package workbench

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"strconv"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels/store"
)

// export sends a file. It is written in full first, so that an error never looks like a short file.
func (w *Workbench) export(response http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	selection, err := w.config.Start.with(r.URL.Query())
	write := map[string]func(io.Writer) error{
		"qrels.txt":     func(out io.Writer) error { return w.writeJudgments(out, format.TREC) },
		"judgments.csv": func(out io.Writer) error { return w.writeJudgments(out, format.CSV) },
		"quepid.csv":    func(out io.Writer) error { return w.writeJudgments(out, format.Quepid) },
		"history.jsonl": w.writeHistory,
		"a.run":         func(out io.Writer) error { return w.writeRun(out, selection, 0) },
		"b.run":         func(out io.Writer) error { return w.writeRun(out, selection, 1) },
	}[name]
	if write == nil {
		http.NotFound(response, r)
		return
	}
	var file bytes.Buffer
	if err == nil {
		err = write(&file)
	}
	if err != nil {
		f := w.newFrame("notebook", selection)
		f.Root = "../"
		showProblem(response, r, f, err)
		return
	}
	response.Header().Set("Content-Type", "text/plain; charset=utf-8")
	response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	response.Header().Set("Content-Length", strconv.Itoa(file.Len()))
	_, _ = file.WriteTo(response) // the browser has gone
}

func (w *Workbench) writeJudgments(out io.Writer, form format.Form) error {
	now, err := w.store.judgments()
	if err != nil {
		return err
	}
	qrels := now.qrels
	if form == format.Quepid {
		qrels, err = format.KeyByText(qrels, w.catalog.queries)
	}
	if err == nil {
		err = format.WriteQrels(out, qrels, form)
	}
	if err != nil {
		return badRequestf("%w\nThe notebook's CSV export holds any id and any grade", err)
	}
	return nil
}

func (w *Workbench) writeHistory(out io.Writer) error {
	var history []store.Revision
	err := w.store.use(func(stored *store.Store) error {
		history = stored.History()
		return nil
	})
	if err != nil {
		return err
	}
	return store.WriteHistory(out, history)
}

func (w *Workbench) writeRun(out io.Writer, s Selection, side int) error {
	runs, err := w.runs(s)
	if err != nil {
		return err
	}
	// TREC refuses an id with a space, and does so before it writes anything.
	if format.WriteRun(out, runs[side], format.TREC) != nil {
		return format.WriteRun(out, runs[side], format.JSONLines)
	}
	return nil
}
