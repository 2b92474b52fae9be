package collect

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/theory/jsonpath"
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

// path is a JSONPath, with the text that the user wrote.
type path struct {
	*spec.PathQuery
	text string
}

// replyReader picks the hits out of a reply.
type replyReader struct {
	list, id, score path
	optional        bool
	failures        []path
	// names are the members that the paths name; the others are skipped unread. A filter may look at any.
	names    map[string]string
	filtered bool
}

func newReplyReader(config API) (*replyReader, error) {
	if config.Hits == "" || config.ID == "" {
		return nil, errors.New("say where the reply has its hits and a hit its id, as in --hits '$.results[*]' --id '$.id'")
	}
	r := &replyReader{optional: config.HitsOptional, names: map[string]string{}}
	var err error
	parse := func(text string) path {
		p, bad := r.parse(text)
		err = errors.Join(err, bad)
		return p
	}
	r.list, r.id = parse(config.Hits), parse(config.ID)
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

// parse also takes a path that starts with @, or with a member's name.
func (r *replyReader) parse(text string) (path, error) {
	whole := "$." + text
	if rest := strings.TrimLeft(text, "$@"); strings.ContainsAny(text[:min(1, len(text))], "$@.[") {
		whole = "$" + rest
	}
	parsed, err := jsonpath.Parse(whole)
	if err != nil {
		return path{}, fmt.Errorf("the path %s: %w", text, err)
	}
	for _, segment := range parsed.Query().Segments() {
		r.filtered = r.filtered || segment.IsDescendant()
		for _, selector := range segment.Selectors() {
			switch selector := selector.(type) {
			case spec.Name:
				r.names[string(selector)] = string(selector)
			case *spec.FilterSelector:
				r.filtered = true
			case spec.WildcardSelector:
				// Only the hits' own wildcards are sure to range over lists.
				r.filtered = r.filtered || r.list.PathQuery != nil
			}
		}
	}
	return path{PathQuery: parsed.Query(), text: text}, nil
}

func (r *replyReader) hits(reply []byte) ([]rank.Hit, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimPrefix(reply, []byte("\ufeff"))), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	root, err := r.decode(decoder)
	if _, end := decoder.ReadToken(); err != nil || !errors.Is(end, io.EOF) {
		return nil, errors.New("the reply is not one JSON value")
	}
	for _, mark := range r.failures {
		if slices.ContainsFunc(mark.Select(root, root), isSet) {
			return nil, fmt.Errorf("the search failed or is partial, as the reply says at %s", mark.text)
		}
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

// selectHits goes one segment at a time, since JSONPath alone selects nothing both from an empty list and
// from a reply that has no such list.
func (r *replyReader) selectHits(root any) ([]any, error) {
	nodes, ranged := []any{root}, false
	for _, segment := range r.list.Segments() {
		ranged = slices.ContainsFunc(segment.Selectors(), ranges)
		var next []any
		for _, node := range nodes {
			if _, isList := node.([]any); ranged && !isList && node != nil {
				return nil, fmt.Errorf("%s meets a value that is not a list, and so has no order", r.list.text)
			}
			found := segment.Select(node, root)
			if len(found) == 0 && !ranged && !r.optional {
				return nil, fmt.Errorf("the reply has nothing at %s\nMend the path or, if the service leaves out an empty list, add --hits-optional", r.list.text)
			}
			next = append(next, found...)
		}
		nodes = next
	}
	if len(nodes) == 1 && !ranged {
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
	if found := r.score.Select(node, node); len(found) == 1 && found[0] == nil {
		return hit, nil // A sorted search has null for its scores.
	}
	var err error
	if hit.Score, err = strconv.ParseFloat(r.score.scalar(node), 64); err != nil {
		return hit, fmt.Errorf("has no score, as one number, at %s", r.score.text)
	}
	return hit, nil
}

// scalar returns the one string or number that the path selects, as it was written.
func (p path) scalar(node any) string {
	if found := p.Select(node, node); len(found) == 1 {
		switch value := found[0].(type) {
		case string:
			return value
		case json.Number:
			return string(value)
		}
	}
	return ""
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

// decode reads a value for JSONPath. Numbers stay as written, since an id may have more digits than a float64.
func (r *replyReader) decode(d *jsontext.Decoder) (any, error) {
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '{':
		return r.decodeObject(d)
	case '[':
		list := []any{}
		for d.PeekKind() != ']' {
			item, err := r.decode(d)
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		_, err := d.ReadToken()
		return list, err
	case '"':
		return token.String(), nil
	case '0':
		return json.Number(token.String()), nil
	case 'n':
		return nil, nil
	}
	return token.Bool(), nil
}

func (r *replyReader) decodeObject(d *jsontext.Decoder) (any, error) {
	object, skipped := map[string]any{}, false
	var room [64]byte
	for d.PeekKind() != '}' {
		quoted, err := d.ReadValue()
		if err != nil {
			return nil, err
		}
		plain, _ := jsontext.AppendUnquote(room[:0], quoted) // The decoder has checked it.
		name, wanted := r.names[string(plain)]
		if r.filtered {
			name, wanted = string(plain), true
		}
		if wanted {
			object[name], err = r.decode(d)
		} else {
			_, err = d.ReadValue()
			skipped = true
		}
		if err != nil {
			return nil, err
		}
	}
	if skipped && len(object) == 0 {
		object["\x00"] = nil // It must not pass for an empty object.
	}
	_, err := d.ReadToken()
	return object, err
}
