// Package workbench is the web application behind verify serve. It fills in an experiment's
// configuration from a page's address, and lays out the result.
package workbench

import (
	"cmp"
	"net/http"

	"github.com/rankspec/rankspec/impl/rank"
)

// Workbench serves the views. It trusts its callers: put a [Guard] in front.
type Workbench struct {
	http.Handler
	config      Config
	catalog     *catalog
	rankers     *rankers
	store       *sharedStore
	comparisons *cache[comparisonKey, *comparison]
	queues      *cache[queueKey, *judgingQueue]
	// claims is guarded by the store's lock.
	claims claims
}

// Open checks the configuration, and only then opens or makes the store.
func Open(config Config) (*Workbench, error) {
	w := &Workbench{config: config, comparisons: newCache[comparisonKey, *comparison](), queues: newCache[queueKey, *judgingQueue]()}
	w.catalog = newCatalog(config.Labels.Documents)
	existing, header, err := w.readStore()
	if err != nil {
		return nil, adviseOnMismatch(config.Store, err)
	}
	w.catalog.queries = header.Queries
	w.rankers = newRankers(&w.config, w.catalog)
	if w.config.Start, err = w.rankers.complete(config.Start); err != nil {
		return nil, err
	}
	runs, err := w.runs(w.config.Start)
	if err != nil {
		return nil, err
	}
	if err := w.checkCollection(existing, header, runs); err != nil {
		return nil, adviseOnMismatch(config.Store, err)
	}
	if err := cmp.Or(w.checkImports(), w.checkStart(runs, w.foreseen(existing))); err != nil {
		return nil, err
	}
	if err := w.openStore(header); err != nil {
		return nil, err
	}
	w.Handler = w.routes()
	return w, nil
}

func (w *Workbench) checkStart(runs [2]*rank.Run, on judgments) error {
	_, err := w.newQueue(w.assignment(w.config.Start), runs, on)
	return err
}

// Close closes the store.
func (w *Workbench) Close() error { return w.store.close() }

func (w *Workbench) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(response http.ResponseWriter, r *http.Request) {
		redirect(response, "duel?"+cmp.Or(r.URL.RawQuery, w.config.Start.values().Encode()))
	})
	mux.Handle("GET /static/", http.FileServerFS(assets))
	mux.Handle("GET /duel", view(w, "duel", w.duel))
	mux.Handle("GET /envelope", view(w, "envelope", w.envelope))
	mux.Handle("GET /judging", view(w, "judging", w.judging))
	mux.Handle("GET /regressions", view(w, "regressions", w.regressions))
	mux.Handle("GET /notebook", view(w, "notebook", w.notebook))
	mux.HandleFunc("GET /export/{file}", w.export)
	mux.HandleFunc("GET /desk", w.firstDesk)
	mux.HandleFunc("GET /desk/{id}", w.desk)
	mux.HandleFunc("POST /desk/{id}", w.answer)
	return mux
}
