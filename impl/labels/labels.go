// Package labels loads judgments from any number of sources, and keeps a model's grades apart from people's.
package labels

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
)

// Set is what all of the sources say together.
type Set struct {
	// People holds the grades that a proof may rest on.
	People rank.Qrels
	// Model holds the grades of the Models, also where a person has overridden them.
	Model  rank.Qrels
	Models []string
	// ModelLabelled names the collections among People whose own grades came from a model.
	ModelLabelled []string

	// Queries is every query that a source lists. It is empty when none has a list.
	Queries []rank.Query
	// Chosen is the queries of [Sources.Queries] alone.
	Chosen []rank.Query
	// Stated is the scale, or nil when no source states one.
	Stated    rank.Scale
	Rubric    rank.Rubric
	Documents []rank.Document
	// CannotTell lists the documents that people looked at and could not grade.
	CannotTell []store.Item
	// Sources are the parts of People.
	Sources []Source
}

// Merged returns the model's labels with people's grades over them.
func (s *Set) Merged() rank.Qrels {
	merged, _ := overlay(s.Model, s.People)
	return merged
}

// Labelled reports whether a person or a model has graded some document for the query.
func (s *Set) Labelled(query string) bool { return len(s.People[query])+len(s.Model[query]) > 0 }

// Scale returns the stated scale, or else infers one.
func (s *Set) Scale() (rank.Scale, error) {
	if s.Stated != nil {
		return s.Stated, nil
	}
	merged := s.Merged()
	if len(merged.Judged()) == 0 {
		return nil, errors.New("there are no judgments to infer the grade scale from\nState it, as in --grades 0,1,2,3")
	}
	return rank.InferScale(merged)
}

// StatedScale returns the scale that a user gave, or else the judgments' own, and holds the
// judgments to it. It is nil when neither is stated.
func StatedScale(given, own rank.Scale, qrels rank.Qrels) (rank.Scale, error) {
	if given != nil {
		if err := given.Validate(); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(own, func(grade float64) bool { return !slices.Contains(given, grade) }) {
			return nil, fmt.Errorf("--grades %s omits part of the judgments' own scale, %s, and would prove too much\nLeave --grades out", given, own)
		}
		own = given
	}
	if own == nil {
		return nil, nil
	}
	return own, own.Check(qrels)
}

// merge adds a source's grades, which must agree with those before. It changes none of the source's maps.
func merge(into rank.Qrels, source string, qrels rank.Qrels) error {
	if len(into) == 0 {
		maps.Copy(into, qrels)
		return nil
	}
	for _, query := range slices.Sorted(maps.Keys(qrels)) {
		if into[query] == nil {
			into[query] = qrels[query]
			continue
		}
		merged := maps.Clone(into[query])
		for _, doc := range slices.Sorted(maps.Keys(qrels[query])) {
			grade := qrels[query][doc]
			if earlier, ok := merged[doc]; ok && earlier != grade {
				return fmt.Errorf("%s: query %q, document %q has grade %g, but %g in an earlier source\nKeep one of the two", source, query, doc, grade, earlier)
			}
			merged[doc] = grade
		}
		into[query] = merged
	}
	return nil
}

// overlay returns the lower grades with the upper ones over them, and names those that differ, sorted.
// It changes neither, and may return either.
func overlay(lower, upper rank.Qrels) (merged rank.Qrels, differing []string) {
	if len(lower) == 0 {
		return upper, nil
	}
	merged = maps.Clone(lower)
	for query, grades := range upper {
		merged[query] = rank.Judgments{}
		maps.Copy(merged[query], lower[query])
		for doc, grade := range grades {
			if was, ok := lower[query][doc]; ok && was != grade {
				differing = append(differing, query+"/"+doc)
			}
			merged[query][doc] = grade
		}
	}
	slices.Sort(differing)
	return merged, differing
}
