package opensearch

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rankspec/rankspec/impl/collect/internal/template"
)

// DefaultTemplate searches the index's default fields, which are all of them unless it says otherwise.
const DefaultTemplate = `{"query": {"multi_match": {"query": "{{query}}"}}}`

// textPlaces matches the JSON pointers at which OpenSearch reads a string as text. Elsewhere, as in
// query_string, wildcard or a script's source, a query's text would be syntax however JSON quotes it.
var textPlaces = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`/(` + strings.Join([]string{
		`match(_phrase|_phrase_prefix|_bool_prefix)?/[^/]+(/query)?`,
		`(multi_match|combined_fields)/query`,
		`(term|prefix|fuzzy)/[^/]+(/value)?`,
		`terms/[^/]+/\d+`,
		`more_like_this/like(/\d+)?`,
		`(neural(_sparse)?/[^/]+|query_context)/query_text`,
		`(script|sltr)/params/.+`,
	}, "|") + `)$`)
})

// Template is the body of a search request, with {{query}} in one or more of its strings.
type Template struct {
	// deepened is body, with a k in each neural clause that has no limit of its own and so would stop at 10.
	body, deepened template.Body
	hybrid         bool
}

// ParseTemplate reads a template for k hits, and refuses one in which a query's text could be more than text.
func ParseTemplate(text []byte, k int) (*Template, error) {
	body, tokens, err := template.Parse(text, k)
	if err != nil {
		return nil, fmt.Errorf("the template: %w", err)
	}
	has := map[jsontext.Pointer]string{}
	for _, token := range tokens {
		if has[token.Place] = token.Text; token.TakesQuery && !readsAsText(token.Place) {
			return nil, fmt.Errorf("the template has {{query}} at %s, where OpenSearch may read a query as syntax\nPut it in a match, multi_match or term query, or in a script's params", token.Place)
		}
	}
	switch {
	case !body.TakesQuery() || !bytes.HasPrefix(body, []byte("{")):
		return nil, errors.New("the template has no {{query}}, so every query would get the same hits")
	case has["/size"]+has["/from"] != "":
		return nil, errors.New("the template sets size or from\nLeave them out: a run starts at the first hit, and has the depth that you ask for")
	case has["/ext/rerank"] != "" && has["/_source"] == "false" && has["/fields"]+has["/docvalue_fields"]+has["/stored_fields"] == "":
		return nil, errors.New("the template turns _source off, so its reranker would score empty documents\nLeave _source out")
	}
	t := &Template{body: body, deepened: body, hybrid: has["/query/hybrid"] != ""}
	for _, token := range slices.Backward(tokens) {
		if at := token.Place; token.Text == "{" && at.Parent().LastToken() == "neural" && has[at+"/query_text"] != "" &&
			has[at+"/k"]+has[at+"/min_score"]+has[at+"/max_distance"] == "" {
			t.deepened = slices.Concat(t.deepened[:token.End], fmt.Appendf(nil, `"k":%d,`, k), t.deepened[token.End:])
		}
	}
	size := fmt.Appendf(nil, `{"size":%d,`, k)
	t.body, t.deepened = slices.Concat(size, t.body[1:]), slices.Concat(size, t.deepened[1:])
	return t, nil
}

func readsAsText(place jsontext.Pointer) bool {
	// A field that is called "match" must not make a pattern look like a match query.
	kind := place.Parent().Parent().LastToken()
	return kind != "regexp" && kind != "wildcard" && textPlaces().MatchString(string(place))
}
