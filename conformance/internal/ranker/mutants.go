package ranker

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// Mutants returns the faults that any ranker of the suite could have, after a kind's own.
func (u Suite) Mutants(own ...law.Mutant) []law.Mutant {
	if u.Lists {
		own = append(own, listMutants()...)
	}
	if u.Searches {
		own = slices.Concat(own, searchMutants(), updateMutants())
	}
	if u.Vectors {
		own = append(own, vectorMutants()...)
	}
	return own
}

func listMutants() []law.Mutant {
	return []law.Mutant{{
		Name: "heap-order", Laws: []string{bestFirst},
		Cause: "The best k hits come worst first, as they leave a heap.",
		Mutate: func(r *reference.Ranker) {
			r.AfterTop(func(hits []rank.Hit) []rank.Hit { slices.Reverse(hits); return hits })
		},
	}, {
		Name: "unstable-ties", Laws: []string{"ranker/repeatable"},
		Cause:  "Tied documents change places between calls, as when they come out of a hash map.",
		Remedy: "Break ties by document id.",
		Mutate: alternateTies, Shows: onlyTiesMove,
	}}
}

func alternateTies(r *reference.Ranker) {
	flip := false
	r.AfterTop(func(hits []rank.Hit) []rank.Hit {
		flip = !flip
		if flip {
			slices.Reverse(hits)
			slices.SortStableFunc(hits, func(a, b rank.Hit) int { return cmp.Compare(b.Score, a.Score) })
		}
		return hits
	})
}

func onlyTiesMove(s *law.Session, f *law.Finding) (bool, error) {
	first, other, differ, err := repeated(s, f.Counterexample)
	return differ && !s.Unscored && slices.EqualFunc(first.Hits, other.Hits, func(a, b rank.Hit) bool { return a.Score == b.Score }), err
}

func searchMutants() []law.Mutant {
	return []law.Mutant{{
		Name: "small-corpus-refused", Laws: []string{law.Answers},
		Cause: "A corpus of one document is refused.",
		Mutate: func(r *reference.Ranker) {
			r.Before = func(q *protocol.Request) error {
				if q.Op == protocol.OpIndex && len(q.Docs) == 1 {
					return protocol.Refusal("the corpus is too small")
				}
				return nil
			}
		},
	}, {
		Name: "cutoff-ignored", Laws: []string{law.WellFormed},
		Cause:  "Every match is returned, however few are asked for.",
		Mutate: func(r *reference.Ranker) { r.On(protocol.OpSearch, func(q *protocol.Request) { q.K = 0 }) },
	}, {
		Name: "cut-before-sort", Laws: []string{"ranker/top-k-prefix"},
		Cause: "The first k matches found are returned, not the best k.",
		Mutate: func(r *reference.Ranker) {
			top := r.Top
			r.Top = func(hits []rank.Hit, k int) []rank.Hit {
				slices.Reverse(hits)
				return top(rank.Top(hits, k), k)
			}
		},
	}, {
		Name: "last-document-lost", Laws: []string{indexOrder},
		Cause: "The document that was indexed last is never found.",
		Mutate: func(r *reference.Ranker) {
			r.AfterText(func(hits []rank.Hit, docs []rank.Document) []rank.Hit {
				return slices.DeleteFunc(hits, func(hit rank.Hit) bool { return hit.ID == docs[len(docs)-1].ID })
			})
		},
	}, {
		Name: "stemmed-on-one-side", Laws: []string{ownWords},
		Cause: "Documents are stemmed and queries are not.",
		Mutate: func(r *reference.Ranker) {
			search := r.Text
			r.Text = func(docs []rank.Document, query string) ([]rank.Hit, error) {
				return search(reference.Rewritten(docs, func(text string) string { return strings.TrimSuffix(text, "s") }), query)
			}
		},
	}, {
		Name: "page-off-by-one", Laws: []string{"ranker/pages"},
		Cause:  "A page starts one hit early.",
		Mutate: func(r *reference.Ranker) { r.On(protocol.OpSearchPage, func(q *protocol.Request) { *q.Offset-- }) },
	}, {
		Name: "filter-after-cut", Laws: []string{"ranker/filters"},
		Cause: "The filter is applied to the best k hits, so fewer than k are left.",
		Mutate: func(r *reference.Ranker) {
			r.On(protocol.OpSearchFiltered, func(q *protocol.Request) {
				hits, _ := r.Text(r.Docs, q.Query) // The search itself reports the error.
				q.IDs = rank.IDs(reference.Among(r.Top(hits, q.K), q.IDs))
			})
		},
	}}
}

func updateMutants() []law.Mutant {
	withoutTitles := func(docs []rank.Document) []rank.Document {
		docs = slices.Clone(docs)
		for i := range docs {
			docs[i].Title = ""
		}
		return docs
	}
	return []law.Mutant{{
		Name: "index-appends", Laws: []string{"ranker/index-replaces"},
		Cause: "Indexing keeps the documents that were indexed before.",
		Mutate: func(r *reference.Ranker) {
			r.On(protocol.OpIndex, func(q *protocol.Request) { q.Op = protocol.OpUpsert })
		},
	}, {
		Name: "added-title-lost", Laws: []string{"ranker/add", "ranker/edit"},
		Cause: "A document that is added is indexed without its title.",
		Mutate: func(r *reference.Ranker) {
			r.On(protocol.OpAdd, func(q *protocol.Request) { q.Docs = withoutTitles(q.Docs) })
		},
	}, {
		Name: "one-deletion-a-request", Laws: []string{"ranker/delete"},
		Cause: "Of several documents only the first is deleted.",
		Mutate: func(r *reference.Ranker) {
			r.On(protocol.OpDelete, func(q *protocol.Request) { q.IDs = q.IDs[:1] })
			before := r.Before
			// Adding replaces, so that a document that was left behind is not indexed twice.
			r.Before = func(q *protocol.Request) error {
				if q.Op == protocol.OpAdd {
					q.Op = protocol.OpUpsert
				}
				return before(q)
			}
		},
	}, {
		Name: "upsert-keeps-old-text", Laws: []string{"ranker/upsert"},
		Cause: "Upserting a document that is indexed already changes nothing.",
		Mutate: func(r *reference.Ranker) {
			r.On(protocol.OpUpsert, func(q *protocol.Request) { q.Docs = cases.Case{Docs: q.Docs, Upserted: r.Docs}.Fresh().Docs })
		},
	}, {
		Name: "titles-not-saved", Laws: []string{"ranker/reload"},
		Cause: "A saved index lacks the titles.",
		Mutate: func(r *reference.Ranker) {
			r.On(protocol.OpReload, func(*protocol.Request) { r.Docs = withoutTitles(r.Docs) })
		},
	}}
}

func vectorMutants() []law.Mutant {
	return []law.Mutant{{
		Name: "added-vector-lost", Laws: []string{"ranker/add-vectors"},
		Cause: "The last vector of those added is never indexed.",
		Mutate: func(r *reference.Ranker) {
			r.On(protocol.OpAddVectors, func(q *protocol.Request) { q.Vectors = q.Vectors[:len(q.Vectors)-1] })
		},
	}, {
		Name: "deleted-vector-found", Laws: []string{"ranker/delete-vectors"},
		Cause:  "A deleted vector stays in the index.",
		Mutate: func(r *reference.Ranker) { r.On(protocol.OpDeleteVectors, func(q *protocol.Request) { q.IDs = nil }) },
	}}
}

// KeepFirstWords makes a ranker read only the first 512 words of a text.
func KeepFirstWords(r *reference.Ranker) {
	search := r.Text
	r.Text = func(docs []rank.Document, query string) ([]rank.Hit, error) {
		return search(reference.Rewritten(docs, func(text string) string {
			words := strings.Fields(text)
			return strings.Join(words[:min(512, len(words))], " ")
		}), query)
	}
}

// KeepFirstHits makes a ranker return at most 1,024 hits.
func KeepFirstHits(r *reference.Ranker) {
	r.AfterTop(func(hits []rank.Hit) []rank.Hit { return rank.Top(hits, 1024) })
}
