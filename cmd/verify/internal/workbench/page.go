package workbench

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"sync"
)

//go:embed static templates
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(templateFuncs()).ParseFS(assets, "templates/*.html"))
})

type page[T any] struct {
	frame
	Body T
}

// request is what a view is asked for, with the comparison that its address names.
type request struct {
	*http.Request
	frame
	*comparison
}

// badRequest marks an error that the user can mend.
type badRequest struct{ error }

func (b badRequest) Unwrap() error { return b.error }

func badRequestf(format string, args ...any) error { return badRequest{fmt.Errorf(format, args...)} }

func statusOf(err error) int {
	if _, ok := errors.AsType[badRequest](err); ok {
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

// view serves the page whose body build makes.
func view[T any](w *Workbench, name string, build func(request) (T, error)) http.HandlerFunc {
	return func(response http.ResponseWriter, r *http.Request) {
		selection, err := w.config.Start.with(r.URL.Query())
		p := page[T]{frame: w.newFrame(name, selection)}
		var c *comparison
		if err == nil {
			c, err = w.comparison(selection)
		}
		if err == nil {
			p.Warnings = c.warnings
			p.Body, err = build(request{r, p.frame, c})
		}
		if err != nil {
			showProblem(response, r, p.frame, err)
			return
		}
		render(response, http.StatusOK, name, p)
	}
}

// showProblem keeps the duel's query in the rail, so that mending the choice leads back to it.
func showProblem(response http.ResponseWriter, r *http.Request, f frame, err error) {
	f.Kept = url.Values{}
	for _, name := range []string{"text", "menu"} {
		if value := r.FormValue(name); value != "" {
			f.Kept.Set(name, value)
		}
	}
	render(response, statusOf(err), "problem", page[string]{f, err.Error()})
}

func render[T any](response http.ResponseWriter, status int, name string, data T) {
	var html bytes.Buffer
	if err := templates().ExecuteTemplate(&html, name+".html", data); err != nil {
		http.Error(response, err.Error(), http.StatusInternalServerError)
		return
	}
	response.Header().Set("Content-Type", "text/html; charset=utf-8")
	response.WriteHeader(status)
	_, _ = html.WriteTo(response) // the browser has gone
}
