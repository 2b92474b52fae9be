package collect

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/collect/internal/template"
	"github.com/rankspec/rankspec/impl/internal/httpclient"
)

// expand replaces each ${NAME}, or $NAME in capitals at the start of a word, by what use makes of its value.
func expand(text string, use func(value string) string) (_ string, unset error) {
	text = regexp.MustCompile(`\$\{\w+\}|\B\$[A-Z][A-Z0-9_]*\b`).ReplaceAllStringFunc(text, func(variable string) string {
		name := strings.Trim(variable, "${}")
		value := strings.TrimSpace(os.Getenv(name))
		if value == "" {
			unset = errors.Join(unset, fmt.Errorf("the environment variable %s is unset or empty", name))
		}
		return use(value)
	})
	return text, unset
}

// setURL leaves only the query to fill in. A variable among the parameters is a secret.
func setURL(text string, k int, reach *httpclient.Config) error {
	if strings.Contains(text, "#") {
		return errors.New("what follows # would not be sent\nWrite it as %23")
	}
	path, parameters, hasParameters := strings.Cut(strings.ReplaceAll(text, template.K, strconv.Itoa(k)), "?")
	for _, part := range append(strings.Split(parameters, "&"), path) {
		if plain, err := url.QueryUnescape(part); err == nil {
			part = plain
		}
		if _, err := template.CheckText(part); err != nil {
			return err
		}
	}
	text, unset := expand(path, func(value string) string { return value })
	parameters, err := expand(parameters, func(value string) string {
		reach.Secrets = append(reach.Secrets, value)
		return url.QueryEscape(value)
	})
	if hasParameters {
		text += "?" + parameters
	}
	// Servers refuse such characters. And Go, finding one in a path, would escape it all anew, and so unescape a query's slashes.
	server := regexp.MustCompile(`^[^/]*//[^/?]*|`).FindString(text)
	reach.URL = server + regexp.MustCompile(`\{\{query\}\}|[^\w.~!$&'()*+,;=:@/?%-]`).ReplaceAllStringFunc(text[len(server):], func(found string) string {
		if found == template.Query {
			return found
		}
		return url.PathEscape(found)
	})
	return errors.Join(unset, err)
}

// setHeaders counts as secret what comes from the environment, and the value of a header that is named like a credential.
func setHeaders(lines []string, reach *httpclient.Config) error {
	reach.Header = http.Header{}
	wellFormed, credential := regexp.MustCompile(`^[\w-]+$`), regexp.MustCompile(`(?i)auth|key|token|secret|cookie`)
	for i, line := range lines {
		name, value, found := strings.Cut(line, ":")
		value, err := expand(strings.TrimSpace(value), func(value string) string {
			reach.Secrets = append(reach.Secrets, value)
			return value
		})
		switch {
		case err != nil:
			return err
		case !found || !wellFormed.MatchString(name) || value == "" || strings.ContainsAny(value, "\r\n\x00"):
			return fmt.Errorf("header %d is not NAME: VALUE on one line, as in 'Authorization: Bearer ${TOKEN}'", i+1)
		case strings.Contains(line, template.Query) || strings.Contains(line, template.K):
			return fmt.Errorf("header %d: there is no placeholder in a header, only in the URL and the body", i+1)
		case credential.MatchString(name):
			reach.Secrets = append(reach.Secrets, value[strings.LastIndex(value, " ")+1:])
		}
		reach.Header.Add(name, value)
	}
	return nil
}
