package collect

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/theory/jsonpath/spec"

	"github.com/rankspec/rankspec/impl/rank"
)

// failureMarks are where services say, under status 200, that a search failed or is partial.
var failureMarks = []string{
	"error", "errors", // GraphQL, and many others
	"timed_out", "terminated_early", "_shards.failed", "_clusters.skipped", // OpenSearch and Elasticsearch
	"responseHeader.partialResults",         // Solr
	"root.errors", "root.coverage.degraded", // Vespa
	"search_cutoff", // Typesense
}

// replyReader picks the hits out of a reply.
type replyReader struct {
	list, id, score                            path
	optional                                   bool
	failures                                   []path
	success, status, allShards, answeredShards path
	pathSet
}

func newReplyReader(config API) (*replyReader, error) {
	if config.Hits == "" || config.ID == "" {
		return nil, errors.New("say where the reply has its hits and a hit its id, as in --hits '$.results[*]' --id '$.id'")
	}
	r := &replyReader{optional: config.HitsOptional, pathSet: pathSet{names: map[string]string{}}}
	var err error
	parse := func(text string) path {
		p, bad := r.parse(text, text == config.Hits)
		err = errors.Join(err, bad)
		return p
	}
	r.list, r.id = parse(config.Hits), parse(config.ID)
	r.success, r.status = parse("success"), parse("status")
	r.allShards, r.answeredShards = parse("_shards.total"), parse("_shards.successful")
	if config.Score != "" {
		r.score = parse(config.Score)
	}
	for _, text := range slices.Concat(failureMarks, config.FailIf) {
		r.failures = append(r.failures, parse(text))
	}
	if err == nil && slices.ContainsFunc(r.list.Segments(), (*spec.Segment).IsDescendant) {
		err = fmt.Errorf("the path %s has .., which gives hits in no fixed order\nSpell out the way to their list", config.Hits)
	}
	return r, err
}

func (r *replyReader) hits(d *decoder, reply []byte) ([]rank.Hit, error) {
	root, err := d.decode(reply)
	if err != nil {
		return nil, err
	}
	if place := r.failure(root); place != "" {
		return nil, fmt.Errorf("the search failed or is partial, as the reply says at %s", place)
	}
	nodes, err := r.selectHits(root)
	if err != nil {
		return nil, err
	}
	hits := make([]rank.Hit, len(nodes))
	for i, node := range nodes {
		if hits[i], err = r.hit(node); err != nil {
			return nil, fmt.Errorf("hit %d %w", i+1, err)
		}
	}
	return hits, nil
}

// failure returns the place at which a reply says that it is not a whole answer, or "".
func (r *replyReader) failure(root any) string {
	for _, mark := range r.failures {
		if slices.ContainsFunc(mark.Select(root, root), isSet) {
			return mark.text
		}
	}
	switch success, _ := r.success.one(root); {
	case success == false:
		return r.success.text
	case slices.Contains([]string{"error", "fail", "failed", "failure"}, strings.ToLower(r.status.scalar(root))):
		return r.status.text
	case r.answeredShards.scalar(root) != r.allShards.scalar(root):
		return "_shards" // A shard that is unassigned has neither failed nor succeeded.
	}
	return ""
}

// selectHits goes one segment at a time, since JSONPath alone selects nothing both from an empty list and
// from a reply that has no such list.
func (r *replyReader) selectHits(root any) ([]any, error) {
	nodes := []any{root}
	segments := r.list.Segments()
	for i, segment := range segments {
		// The list alone may be left out, not what holds it.
		optional := r.optional && (i == len(segments)-1 || i == len(segments)-2 && slices.ContainsFunc(segments[i+1].Selectors(), ranges))
		ranged := slices.ContainsFunc(segment.Selectors(), ranges)
		var next []any
		for _, node := range nodes {
			if _, isList := node.([]any); ranged && !isList && node != nil {
				return nil, fmt.Errorf("%s meets a value that is not a list, and so has no order", r.list.text)
			}
			found := segment.Select(node, root)
			if len(found) == 0 && !ranged && !optional {
				return nil, fmt.Errorf("the reply has nothing at %s\nMend the path or, if the service leaves out an empty list, add --hits-optional", r.list.text)
			}
			next = append(next, found...)
		}
		nodes = next
	}
	if len(nodes) == 1 && r.list.Singular() != nil {
		// Go's own services write null for an empty list.
		if list, isList := nodes[0].([]any); isList || nodes[0] == nil {
			return list, nil
		}
	}
	return nodes, nil
}

func ranges(selector spec.Selector) bool {
	switch selector.(type) {
	case spec.Name, spec.Index:
		return false
	}
	return true
}

func (r *replyReader) hit(node any) (rank.Hit, error) {
	hit := rank.Hit{ID: r.id.scalar(node), Score: math.NaN()}
	if hit.ID == "" || strings.ContainsRune(hit.ID, '\ufffd') {
		return hit, fmt.Errorf("has no id, as one string or number, at %s", r.id.text)
	}
	if r.score.PathQuery == nil {
		return hit, nil
	}
	if score, found := r.score.one(node); found && score == nil {
		return hit, nil // A sorted search has null for its scores.
	}
	var err error
	if hit.Score, err = strconv.ParseFloat(r.score.scalar(node), 64); err != nil {
		return hit, fmt.Errorf("has no score, as one number, at %s", r.score.text)
	}
	return hit, nil
}

func isSet(node any) bool {
	switch value := node.(type) {
	case []any:
		return len(value) > 0
	case map[string]any:
		return len(value) > 0
	}
	return node != nil && node != false && node != "" && node != json.Number("0")
}
