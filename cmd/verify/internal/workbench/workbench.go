// Package workbench is the web application behind verify serve. It lays out what impl computes.
package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// Config is what a workbench opens on.
type Config struct {
	// Name labels the collection, and About describes it.
	Name, About string
	// Collection may lack documents. If its Qrels are nil, the store's imported grades stay as they are.
	Collection rank.Collection
	// QrelsSource says where the Qrels came from.
	QrelsSource string
	Scale       rank.Scale
	Runs        []Run
	// Store is the absolute path of the judgment store.
	Store string
	// Start is what the rail shows until the user changes it.
	Start Selection

	// SearchFlags make verify search read the same collection, and are nil if nothing can.
	SearchFlags []string
	// RunFlags make other commands read the run files in the same way.
	RunFlags []string
	// DropSelfHits says that the runs lack each document whose id is its query's. Reference rankers then do too.
	DropSelfHits bool
	Version      string

	// Progress shows long jobs, and Note is told what the user should know. Note must not be nil.
	Progress retrieve.Progress
	Note     func(string)
}

// Run is a run that the user brought.
type Run struct {
	*rank.Run
	// Path is absolute, or empty if the run cannot be read again.
	Path string
}

// Workbench serves the five views. It trusts its callers: put a [Guard] in front.
type Workbench struct {
	http.Handler
	config  Config
	catalog *catalog
	rankers *rankers
	store   *sharedStore
	studies *memo[studyKey, *study]
	desks   *memo[Selection, *agenda]
	// cookiePrefix keeps a choice made under another configuration from applying to this one.
	cookiePrefix string
}

// Open checks the configuration, and only then opens or makes the store.
func Open(config Config) (*Workbench, error) {
	w := &Workbench{config: config, catalog: newCatalog(config.Collection), studies: newMemo[studyKey, *study](), desks: newMemo[Selection, *agenda]()}
	w.rankers = newRankers(&w.config, w.catalog)
	if err := w.prepare(); err != nil {
		return nil, err
	}
	if err := w.openStore(); err != nil {
		return nil, err
	}
	w.cookiePrefix = "rankspec-" + fingerprint(slices.Concat(w.rankers.names, []string{config.Store, w.config.Start.values().Encode()})) + "-"
	w.Handler = w.routes()
	return w, nil
}

// prepare completes the first selection and builds its runs.
func (w *Workbench) prepare() error {
	start, names := &w.config.Start, w.rankers.defaults()
	if len(names) < 2 {
		return errors.New("there is nothing to compare\nGive two runs, or documents for the reference rankers with --fixture or --corpus")
	}
	other := func(name string) string {
		return names[slices.IndexFunc(names, func(n string) bool { return n != name })]
	}
	start.A.Name = cmp.Or(start.A.Name, other(start.B.Name))
	start.B.Name = cmp.Or(start.B.Name, other(start.A.Name))
	if err := errors.Join(w.check(*start), w.config.Scale.Check(w.config.Collection.Qrels)); err != nil {
		return err
	}
	_, err := w.runs(*start)
	return err
}

func (w *Workbench) openStore() error {
	c := &w.config
	book, err := store.Open(c.Store, store.Header{Collection: c.Name, Corpus: w.catalog.corpusDigest, Scale: c.Scale, Queries: c.Collection.Queries})
	if err == nil {
		if err = w.adopt(book); err != nil {
			_ = book.Close()
		}
	}
	if errors.Is(err, store.ErrMismatch) {
		return fmt.Errorf("%w\nName another file with --store. If this one's judgments still apply, --judgments copies them there", err)
	}
	if err == nil {
		w.store = newStore(book)
	}
	return err
}

// adopt brings the store's imported grades in line with the given ones.
func (w *Workbench) adopt(book *store.Store) error {
	history := book.History()
	// Without a corpus, ids are the only evidence: many collections number their queries from 1.
	isKnown := func(r store.Revision) bool { return w.knows(r.Item) }
	if w.catalog.corpusDigest == "" && len(history) > 0 && !slices.ContainsFunc(history, isKnown) {
		return fmt.Errorf("%s: %w (%s): these runs and judgments hold none of its documents", w.config.Store, store.ErrMismatch, book.Collection)
	}
	if w.config.Collection.Qrels == nil {
		return nil
	}
	changes, err := book.Import(w.config.Collection.Qrels, w.config.QrelsSource)
	if changes > 0 && len(history) > 0 {
		w.config.Note(fmt.Sprintf("the store's imported grades now include %s, which changed %d of them; the history keeps the old ones", w.config.QrelsSource, changes))
	}
	return err
}

// knows reports whether the corpus, a run or the given judgments hold the document.
func (w *Workbench) knows(item store.Item) bool {
	if _, judged := w.config.Collection.Qrels[item.Query][item.Doc]; judged || w.catalog.documents[item.Doc] != nil {
		return true
	}
	// The desk nearly always asks about an early hit, so a very deep run is seldom unpacked whole.
	for _, depth := range []int{uncutDepth, 0} {
		for _, run := range w.config.Runs {
			if holds(run.Top(item.Query, depth), item.Doc) {
				return true
			}
		}
	}
	return false
}

func holds(hits []rank.Hit, id string) bool {
	return slices.ContainsFunc(hits, func(hit rank.Hit) bool { return hit.ID == id })
}

// Close closes the store.
func (w *Workbench) Close() error { return w.store.close() }

func (w *Workbench) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.RedirectHandler("/duel", http.StatusFound))
	mux.Handle("GET /static/", http.FileServerFS(assets))
	mux.Handle("GET /duel", view(w, "duel", w.duel))
	mux.Handle("GET /envelope", view(w, "envelope", w.envelope))
	mux.Handle("GET /desk", view(w, deskView, w.desk))
	mux.HandleFunc("POST /desk", w.answer)
	mux.Handle("GET /regressions", view(w, "regressions", w.regressions))
	mux.Handle("GET /notebook", view(w, "notebook", w.notebook))
	mux.HandleFunc("GET /export/{file}", w.export)
	return mux
}
