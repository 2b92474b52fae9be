package ranker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/collect"
)

// Config describes one ranker: a service, a cluster, a command or, failing those, a reference ranker.
// Each zero value stands for a default. Errors name a field by its flag in verify search.
type Config struct {
	// K is the most hits for each query. 0, for all, suits a reference ranker alone.
	K int

	Service Service
	Cluster Cluster
	// Command is a program that answers the protocol's search, with its arguments. It runs in Dir.
	Command []string
	Dir     string
	// Limits apply to a service or a cluster, and their Timeout to a command too.
	Limits collect.Limits

	// Reference names a reference ranker, by default bm25, and Settings are its KEY=VALUE pairs.
	Reference string
	Settings  []string
	Embedding Embedding

	Feedback
}

// Feedback is told how the work goes. Either function may be nil.
type Feedback struct {
	Note     func(string)
	Progress func(job string, steps int) (advance func(steps int))
}

func (f Feedback) notef(format string, args ...any) {
	if f.Note != nil {
		f.Note(fmt.Sprintf(format, args...))
	}
}

// Service is a JSON search API. BodyFile and AuthorityFile take the place of Body and Authority.
type Service struct {
	collect.API
	BodyFile, AuthorityFile string
}

// Cluster is an index of OpenSearch. Credentials come from the environment.
type Cluster struct {
	URL, Index, TemplateFile string
	// DFS scores with the statistics of all shards.
	DFS bool
	// Batch is the number of queries in one request.
	Batch int
}

// IsRemote is true of a ranker that has its own documents.
func (c Config) IsRemote() bool { return c.Service.URL != "" || c.Cluster.URL != "" }

// IsReference is true of a ranker that needs the documents.
func (c Config) IsReference() bool { return !c.IsRemote() && len(c.Command) == 0 }

// Inputs returns the files that will be read.
func (c Config) Inputs() []string {
	return nonEmpty(append(c.Embedding.Inputs(), c.Service.BodyFile, c.Service.AuthorityFile, c.Cluster.TemplateFile)...)
}

func nonEmpty(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Validate refuses what the chosen kind of ranker would ignore. It reads and sends nothing.
func (c Config) Validate() error {
	service, cluster, limits := c.Service, c.Cluster, c.Limits
	forReference := c.Embedding.given()
	forReference["ranker"], forReference["set"] = c.Reference != "", len(c.Settings) > 0
	switch name := forReference.first(); {
	case service.URL != "" && cluster.URL != "" || c.IsRemote() && len(c.Command) > 0:
		return errors.New("name one ranker: --url, --opensearch or a command")
	case name != "" && !c.IsReference():
		return fmt.Errorf("--%s is for the reference rankers, and does not go with --url, --opensearch or a command", name)
	case c.K < 0 || c.K == 0 && !c.IsReference():
		return fmt.Errorf("-k %d: use a number of hits; only a reference ranker takes 0, for all", c.K)
	case service.Body != nil && service.BodyFile != "":
		return errors.New("give the body or its file, not both")
	}
	return cmp.Or(
		given{
			"body": service.BodyFile != "" || service.Body != nil, "header": len(service.Headers) > 0, "hits": service.Hits != "",
			"id": service.ID != "", "score": service.Score != "", "hits-optional": service.HitsOptional,
			"fail-if": len(service.FailIf) > 0, "cacert": service.AuthorityFile != "", "allow-http": service.AllowHTTP,
		}.need("--url", service.URL != ""),
		given{"opensearch": cluster.URL != ""}.need("--index", cluster.Index != ""),
		given{"dfs": cluster.DFS, "index": cluster.Index != "", "template": cluster.TemplateFile != "", "batch": cluster.Batch != 0}.
			need("--opensearch", cluster.URL != ""),
		given{"parallel": limits.Parallel != 0, "rate": limits.Rate != 0, "retries": limits.Tries != 0}.need("--url or --opensearch", c.IsRemote()),
		given{"request-timeout": limits.Timeout != 0}.need("--url, --opensearch or a command", !c.IsReference()),
		c.Embedding.Validate())
}

// given maps the names of flags to whether their fields have a value.
type given map[string]bool

// first returns the first in alphabetical order that has one, or "".
func (g given) first() (first string) {
	for name, has := range g {
		if has && (first == "" || name < first) {
			first = name
		}
	}
	return first
}

// need refuses fields that mean nothing without another.
func (g given) need(other string, present bool) error {
	if name := g.first(); name != "" && !present {
		return fmt.Errorf("--%s needs %s", name, other)
	}
	return nil
}
