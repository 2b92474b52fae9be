package format

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// finishedQuery is what is learned about a query once all of its hits are known.
type finishedQuery struct {
	id string
	// line is where it first appears.
	line       uint32
	firstRank  int32
	ranking    rank.Ranking
	stated     rank.StatedOrder
	duplicates []*DuplicateError
	selfHits   int
	err        error
}

// finish checks, orders and packs each query's hits.
func (r *runReader) finish() (*rank.Run, error) {
	o := r.options
	switch {
	case len(r.places) == 0:
		return nil, refuse("Check the program that wrote it.", "the run is empty")
	case r.mixed != nil:
		return nil, r.mixed
	case r.columns.scored > 0 && r.columns.unscored > 0:
		return nil, atLine(r.columns.unscored, refuse("Give every hit a score, or none.", "no score, although line %d has one", r.columns.scored))
	}
	swap, err := r.settleNumbers(o.Order)
	if err != nil {
		return nil, err
	}
	r.warnOfSystems()
	finished := r.finishBins(o, swap)
	ids, rankings := make([]string, len(finished)), make([]rank.Ranking, len(finished))
	for i, query := range finished {
		if query.err != nil {
			return nil, query.err
		}
		ids[i], rankings[i] = query.id, query.ranking
	}
	run := rank.NewRun(ids, rankings)
	run.Source = rank.Source{Tag: r.columns.tag, RankOnly: r.columns.unscored > 0 != swap, ScoreOnly: r.columns.ranked == 0 != swap, Stated: map[string]rank.StatedOrder{}}
	var duplicates []*DuplicateError
	for i, query := range finished {
		if query.stated.Positions != nil {
			run.Source.Stated[ids[i]] = query.stated
		}
		run.Source.SelfHits += query.selfHits
		duplicates = append(duplicates, query.duplicates...)
	}
	if r.columns.assumed == DistanceColumn && o.Order != rank.ByRank {
		err = checkDistances(run)
	}
	return run, cmp.Or(reportDuplicates(duplicates, o), err)
}

// warnOfSystems is for a run whose queries each name one system, but not all the same.
func (r *runReader) warnOfSystems() {
	if len(r.tags) > 2 {
		r.warnings.add("its queries come from several systems: " + sample(slices.Sorted(slices.Values(r.tags[1:])), 3))
	}
}

// finishBins returns the queries in order of first appearance.
func (r *runReader) finishBins(o Options, swap bool) []*finishedQuery {
	byBin := make([][]*finishedQuery, len(r.bins))
	parallel.ForWith(len(r.bins), func(f *finisher, i int) {
		r.bins[i].unpack(&f.members)
		for member, query := range r.bins[i].queries {
			if swap {
				f.members[member].swapNumbers(r.columns.assumed == ScoreColumn)
			}
			byBin[i] = append(byBin[i], f.finish(query, f.members[member], o))
		}
		*r.bins[i] = bin{}
	})
	finished := slices.AppendSeq(slices.Concat(byBin...), maps.Values(r.early))
	r.places, r.early = nil, nil
	slices.SortStableFunc(finished, func(a, b *finishedQuery) int { return cmp.Compare(a.line, b.line) })
	return finished
}

func reportDuplicates(duplicates []*DuplicateError, o Options) error {
	slices.SortStableFunc(duplicates, func(a, b *DuplicateError) int { return cmp.Compare(a.Line, b.Line) })
	for _, duplicate := range duplicates {
		if o.OnDuplicate == nil {
			return &Error{Line: duplicate.Line, Cause: duplicate, Remedy: "Keep one of them. If they are chunks of one document, --collapse '$' keeps the best."}
		}
		o.OnDuplicate(duplicate)
	}
	return nil
}

// finisher is one worker's scratch space.
type finisher struct {
	members [binQueries]queryHits
	// queryHits is the member that is being finished.
	queryHits
	seen   []int32
	packer rank.Packer
}

func (f *finisher) finish(query string, hits queryHits, o Options) *finishedQuery {
	f.queryHits = hits
	result := &finishedQuery{id: query, line: slices.Min(hits.lines)}
	if blank := slices.IndexFunc(f.hits, func(hit rank.Hit) bool { return hit.ID == "" }); blank >= 0 {
		if slices.ContainsFunc(f.hits, func(hit rank.Hit) bool { return hit.ID != "" }) {
			result.err = atLine(int(f.lines[blank]), refuse("Fill it in or remove the line.", "the doc column is empty, although query %s has hits", quote(query)))
		}
		return result
	}
	for i := 0; o.Collapse != nil && i < len(f.hits); i++ {
		chunk := f.hits[i].ID
		if f.hits[i].ID = o.Collapse.ReplaceAllLiteralString(chunk, ""); f.hits[i].ID == "" {
			result.err = atLine(int(f.lines[i]), refuse("Match only the part that names the chunk, as in --collapse '#.*'.", "--collapse leaves nothing of the id %s", quote(chunk)))
			return result
		}
	}
	result.duplicates, result.selfHits = f.dropRepeats(query, o)
	result.ranking = f.packer.Pack(f.hits)
	result.stated = f.statedOrder(f.packer.Order())
	return result
}

// finishIntact is finish for hits that all stay. It returns nil for others, and leaves them as they were.
func (f *finisher) finishIntact(query string, hits queryHits, o Options) *finishedQuery {
	f.queryHits = hits
	f.clearSeen()
	result := &finishedQuery{id: query, line: hits.lines[0]}
	for i, hit := range f.hits {
		if hit.ID == query {
			result.selfHits++
		}
		if f.remember(hit.ID, i) >= 0 || result.selfHits > 0 && o.DropSelfHits {
			return nil
		}
	}
	result.ranking = f.packer.Pack(f.hits)
	result.stated = f.statedOrder(f.packer.Order())
	return result
}
