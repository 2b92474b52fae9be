// Package template puts a query's text into the JSON body of a request, as data.
package template

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// The placeholders, for the query's text and the number of hits.
const (
	Query = "{{query}}"
	K     = "{{k}}"
)

var anyPlaceholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{[\w .#/-]*\}\}`) })

// CheckText refuses a string with an unknown placeholder, or one that puts the query between quotes of
// its own, as GraphQL or SQL would. It reports whether the string takes the query.
func CheckText(text string) (takesQuery bool, err error) {
	for _, found := range anyPlaceholder().FindAllString(text, -1) {
		if found != Query && found != K {
			return false, fmt.Errorf("%s is no placeholder: use %s or %s", found, Query, K)
		}
	}
	before, _, takesQuery := strings.Cut(text, Query)
	after := text[strings.LastIndex(text, Query)+1:]
	for _, quote := range []string{`"`, `'`} {
		if takesQuery && strings.Contains(before, quote) && strings.Contains(after, quote) {
			return true, fmt.Errorf("%s stands between quotes, which a quote in a query would end\nPass it as a variable or a parameter of its own", Query)
		}
	}
	return takesQuery, nil
}

// Body is JSON on one line, with [Query] in any of its strings.
type Body []byte

// Token is a name, a value or a bracket of a body.
type Token struct {
	Place jsontext.Pointer
	Text  string
	// End is the offset that follows the token.
	End        int
	TakesQuery bool
}

// Parse puts k in its places. It also returns the tokens, for a caller that knows what their places mean.
func Parse(text []byte, k int) (_ Body, tokens []Token, _ error) {
	body := jsontext.Value(bytes.ReplaceAll(text, []byte(K), []byte(strconv.Itoa(k))))
	// One spelling for every string, so that Fill finds a placeholder whose braces were written as escapes.
	if err := body.Format(jsontext.PreserveRawStrings(false)); err != nil {
		return nil, nil, fmt.Errorf("it must be JSON, with %s inside a string: %w", Query, err)
	}
	for decoder := jsontext.NewDecoder(bytes.NewReader(body)); ; {
		read, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return Body(body), tokens, nil
		} else if err != nil {
			return nil, nil, err
		}
		token := Token{Text: read.String(), Place: decoder.StackPointer(), End: int(decoder.InputOffset())}
		if token.TakesQuery, err = CheckText(token.Text); err != nil {
			return nil, nil, fmt.Errorf("at %s, %w", token.Place, err)
		}
		if strings.Contains(string(token.Place), Query) {
			return nil, nil, fmt.Errorf("at %s, %s is in a member's name", token.Place, Query)
		}
		tokens = append(tokens, token)
	}
}

// TakesQuery reports whether the body differs from one query to the next.
func (b Body) TakesQuery() bool { return bytes.Contains(b, []byte(Query)) }

// Fill returns the body for a query.
func (b Body) Fill(query string) ([]byte, error) {
	quoted, err := jsontext.AppendQuote(nil, query)
	if err != nil {
		return nil, err
	}
	return bytes.ReplaceAll(b, []byte(Query), quoted[1:len(quoted)-1]), nil
}
