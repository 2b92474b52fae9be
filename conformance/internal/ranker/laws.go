// Package ranker holds the laws that every kind of contract shares, and their mutants. They compare a
// ranker with itself, so they hold whatever its formula is.
package ranker

import (
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/protocol"
)

// Suite says what a kind's rankers take, and so which of the shared laws they are held to.
type Suite struct {
	law.Demand
	// Examples has a case of each form that the kind takes, with a tie in each list, and Draw draws them.
	Examples []cases.Case
	Draw     cases.Generator
	// Lists is set where answers are lists, and Searches where those come from an index.
	Lists, Searches bool
	// Vectors is set where an index may hold vectors.
	Vectors bool
	// TextOptional lets a ranker do without text, and NoText leaves text out.
	TextOptional, NoText bool
	// NoFormula is set where no oracle says which documents tie.
	NoFormula bool
}

// TextSuite is the suite of a kind that searches text.
func TextSuite(demand law.Demand) Suite {
	return Suite{
		Demand: demand, Lists: true, Searches: true, Draw: cases.Text,
		Examples: []cases.Case{cases.Texts("ab", "aab", "bc", "bc", "acdd"), cases.Texts("a", "a", "ab", "abcc")},
	}
}

// Around returns the shared laws, with a kind's own after those of every reply. The first of its own is the formula's, if it has one.
func (u Suite) Around(own ...law.Law) []law.Law {
	if u.Lists && !u.NoFormula {
		// Hits that are sorted the wrong way are cut at the wrong end.
		own[0].Follows = append(own[0].Follows, bestFirst)
	}
	laws := slices.Concat(u.replyLaws(), own, []law.Law{{
		ID:        "ranker/repeatable",
		Statement: "Asking again gives exactly the same answer, order inside ties included.",
		Examples:  u.Examples, Draw: u.Draw, Check: checkRepeatable,
	}})
	if u.Searches {
		laws = slices.Concat(laws, u.searchLaws(), u.updateLaws(), u.extensionLaws())
	}
	return laws
}

func (u Suite) replyLaws() (laws []law.Law) {
	every := func(id, statement string, check law.Check) law.Law {
		return law.Law{ID: id, Statement: statement, Examples: u.Examples, Draw: u.Draw, Check: check, InRunFile: id == law.Finite && u.Lists && !u.NoFormula}
	}
	if u.Searches {
		replaced := cases.Texts("a", "ab", "a", "bc", "abc")
		replaced.Earlier, replaced.Docs = replaced.Docs[:3], replaced.Docs[1:]
		laws = append(laws, law.Law{
			ID: "ranker/index-replaces", Foundation: true, Unpromised: u.NoText, Optional: u.TextOptional,
			Statement: "Indexing replaces everything that was indexed before.", Parts: updates,
			Examples: []cases.Case{replaced}, Draw: cases.Change(cases.Replace).Drawn(cases.AnyText), Check: checkReplaced,
		})
	}
	laws = append(laws, every(law.Answers, "Every valid request gets an answer, not an error.", CheckReply))
	finite := every(law.Finite, "No score is NaN or infinite.", CheckReply)
	if !u.Lists {
		return append(laws, finite)
	}
	return append(laws,
		every(law.WellFormed, "A list has at most k hits, each of a known document, and none twice.", CheckReply), finite,
		every(bestFirst, "Hits come in order of score, best first. Any order inside a tie is right.", checkBestFirst))
}

func (u Suite) searchLaws() []law.Law {
	return []law.Law{{
		ID: "ranker/top-k-prefix", Unpromised: !u.Exact(), Parts: []locate.Part{locate.Pruning},
		Statement: "The top k are the start of the top k + 1, apart from order inside ties.",
		Examples:  u.Examples, Draw: u.Draw, Large: u.largeSearches, Check: checkPrefix,
	}, {
		ID: indexOrder, Unpromised: !u.Exact(),
		Statement: "The order in which documents are indexed changes no score.",
		Examples:  u.Examples, Draw: u.Draw, Check: checkIndexOrder,
	}, {
		ID: ownWords, Unpromised: u.NoText, Optional: u.TextOptional, Parts: []locate.Part{locate.Analysis},
		Statement: "A document is found by its own content word, as written: it comes first where no other holds that word.",
		Examples:  cases.RealWords(), Check: law.Check(checkOwnWords).OnlyWith(asksOwnWord),
	}}
}

const (
	bestFirst  = "ranker/best-first"
	indexOrder = "ranker/index-order"
	ownWords   = "ranker/own-words"
)

func (u Suite) largeSearches() []cases.Case {
	if u.Vectors {
		return cases.LargeVectors()
	}
	texts := cases.LargeTexts()
	return append(cases.CloseRace(), texts[len(texts)-1])
}

var updates = []locate.Part{locate.Updates}

// changed completes a law that an optional operation on text must keep.
func (u Suite) changed(l law.Law, change cases.Change) law.Law {
	l.Optional, l.Unpromised = true, l.Unpromised || u.NoText || !u.Exact()
	l.Examples = []cases.Case{change(cases.Texts("a", "ab", "aac", "b:bcd", "a:abbbc"), 2)}
	l.Draw, l.Large = change.Drawn(cases.AnyText), func() []cases.Case { return change.Halves(cases.LargeToChange()) }
	if l.Check == nil {
		l.Check, l.Parts, l.Follows = checkFresh, updates, append(l.Follows, indexOrder)
	}
	return l
}

func (u Suite) updateLaws() []law.Law {
	return []law.Law{
		u.changed(law.Law{
			ID: "ranker/add", Statement: "After adding documents, results equal those of a fresh index of all of them.",
		}, cases.Add),
		u.changed(law.Law{
			ID: "ranker/delete", Statement: "After deleting documents, results equal those of a fresh index of the rest.",
		}, cases.Delete),
		u.changed(law.Law{
			ID: "ranker/edit", Follows: []string{"ranker/add", "ranker/delete"},
			Statement: "After deleting a document and adding it with other text, results equal those of a fresh index.",
		}, cases.Edit),
	}
}

func (u Suite) extensionLaws() []law.Law {
	// Where scores carry only an order, just the formula could tell a tie from a fault.
	tiesUnknown := !u.ComparesScores() && !u.NoFormula
	laws := []law.Law{
		u.changed(law.Law{
			ID: "ranker/upsert", Extension: protocol.OpUpsert, Follows: []string{"ranker/add", "ranker/delete", "ranker/edit"},
			Statement: "After upserting documents, new or indexed already, results equal those of a fresh index.",
		}, cases.Upsert),
		u.changed(law.Law{
			ID: "ranker/reload", Extension: protocol.OpReload,
			Statement: "An index that is saved and loaded again gives the same results.",
		}, cases.Reload),
		u.changed(law.Law{
			ID: "ranker/pages", Extension: protocol.OpSearchPage, Unpromised: tiesUnknown, Follows: []string{"ranker/top-k-prefix"},
			Statement: "A page goes on where the hits before it stop: none is lost or repeated.", Check: checkPage,
		}, cases.Page),
		u.changed(law.Law{
			ID: "ranker/filters", Extension: protocol.OpSearchFiltered, Unpromised: tiesUnknown, Follows: []string{"ranker/top-k-prefix"},
			Statement: "A filtered search gives the best k of the documents allowed, with the scores that they have unfiltered.", Check: checkFilter,
		}, cases.Filter),
	}
	if !u.Vectors {
		return laws
	}
	vectors := func(id, op, statement string, change cases.Change) law.Law {
		return law.Law{
			ID: id, Extension: op, Optional: true, Statement: statement, Parts: updates, Check: checkVectorsFresh,
			Examples: []cases.Case{change(cases.Near([]float64{1, 0}, []float64{3, 4}, []float64{-1, 2}, []float64{8, 6}), 2)},
			Draw:     change.Drawn(cases.Either(cases.Vectors, cases.Fractional)),
			Large:    func() []cases.Case { return change.Halves(cases.LargeVectors()...) },
		}
	}
	return append(laws,
		vectors("ranker/add-vectors", protocol.OpAddVectors, "After adding vectors, results equal those of a fresh index of all of them.", cases.Add),
		vectors("ranker/delete-vectors", protocol.OpDeleteVectors, "After deleting vectors, results equal those of a fresh index of the rest.", cases.Delete))
}

// RunFileLaws lists what a run file is held to under a kind's formula, beside the laws that a live ranker shares.
func RunFileLaws(kind string) []law.Law {
	in := func(id, statement string) law.Law { return law.Law{ID: id, Statement: statement, InRunFile: true} }
	return []law.Law{
		in(kind+"/order", "Every list is in the order that "+kind+" gives, apart from ties."),
		in(kind+"/matches", "No document that matches is left out while a worse one is listed."),
		in("run/known-queries", "Every query of the run is one of the collection's."),
		in("run/known-documents", "Every document of the run is one of the collection's."),
		in("run/no-duplicates", "No document is listed twice for one query."),
		in("run/all-queries", "The run answers every query that has matches."),
		in("run/precision", "The scores are many enough, and printed finely enough, that a slightly different formula would have failed."),
		in("run/depth", "A list reaches the depth asked for while more documents match."),
	}
}
