package collect

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"
)

// path is a JSONPath, with the text that the user wrote.
type path struct {
	*spec.PathQuery
	text string
	// members is set for a path of names alone, which needs no lists of nodes.
	members []string
}

// one returns the value that the path selects, if it selects exactly one.
func (p path) one(node any) (value any, found bool) {
	if p.members == nil {
		if nodes := p.Select(node, node); len(nodes) == 1 {
			return nodes[0], true
		}
		return nil, false
	}
	for _, name := range p.members {
		object, _ := node.(map[string]any)
		node, found = object[name]
	}
	return node, found
}

// scalar returns the one string or number that the path selects, as it was written.
func (p path) scalar(node any) string {
	switch value, _ := p.one(node); value := value.(type) {
	case string:
		return value
	case json.Number:
		return string(value)
	}
	return ""
}

// pathSet parses paths, and knows how much of a reply they can reach.
type pathSet struct {
	// names are the members that the paths name; the others are skipped unread, unless a path may look at any.
	names    map[string]string
	keepsAll bool
}

// parse also takes a path that starts with @, or with a member's name. Its wildcards are sure to range over
// lists only if overLists is set.
func (s *pathSet) parse(text string, overLists bool) (path, error) {
	whole := "$." + text
	if rest := strings.TrimLeft(text, "$@"); strings.ContainsAny(text[:min(1, len(text))], "$@.[") {
		whole = "$" + rest
	}
	parsed, err := jsonpath.Parse(whole)
	if err != nil {
		return path{}, fmt.Errorf("the path %s: %w", text, err)
	}
	p := path{PathQuery: parsed.Query(), text: text}
	for _, segment := range p.Segments() {
		s.keepsAll = s.keepsAll || segment.IsDescendant()
		for _, selector := range segment.Selectors() {
			switch selector := selector.(type) {
			case spec.Name:
				s.names[string(selector)], p.members = string(selector), append(p.members, string(selector))
			case *spec.FilterSelector:
				s.keepsAll = true
			case spec.WildcardSelector:
				s.keepsAll = s.keepsAll || !overLists
			}
		}
	}
	if p.Singular() == nil || len(p.members) != len(p.Segments()) {
		p.members = nil
	}
	return p, nil
}
