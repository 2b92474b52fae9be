package cli

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/ranker"
	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/collect/opensearch"
)

func addServiceFlags(cmd *cobra.Command, s *ranker.Service) {
	flags := cmd.Flags()
	addParsedFlag(cmd, &s.URL, "url", "", "ask the JSON search API at this `URL`; {{query}}, {{k}} and ${VARIABLE} are filled in", notEmpty)
	addParsedFlag(cmd, &s.BodyFile, "body", "", "with --url: POST the JSON in this `FILE`, with {{query}} and {{k}} filled in", notEmpty)
	flags.StringArrayVar(&s.Headers, "header", nil, "with --url: send `'NAME: VALUE'`, with ${VARIABLE} filled in; repeatable")
	flags.StringVar(&s.Hits, "hits", "", "with --url: the JSONPath `PATH` of the hits in a reply")
	flags.StringVar(&s.ID, "id", "", "with --url: the `PATH` of the id in a hit")
	flags.StringVar(&s.Score, "score", "", "with --url: the `PATH` of the score in a hit, if it is wanted")
	flags.BoolVar(&s.HitsOptional, "hits-optional", false, "with --url: a reply that lacks the list has no hits")
	flags.StringArrayVar(&s.FailIf, "fail-if", nil, "with --url: a reply with a value at this `PATH` is a failure; repeatable")
	flags.StringVar(&s.AuthorityFile, "cacert", "", "with --url: trust the certificate authority in this PEM `FILE`")
	flags.BoolVar(&s.AllowHTTP, "allow-http", false, "with --url: send secrets to another machine without TLS")
}

// addOpenSearchFlags adds the flags that every use of a cluster has.
func addOpenSearchFlags(cmd *cobra.Command, url *string, dfs *bool, purpose string) {
	addParsedFlag(cmd, url, "opensearch", "", purpose+" at this `URL`; credentials come from $OPENSEARCH_USERNAME and $OPENSEARCH_PASSWORD, or $OPENSEARCH_TOKEN", notEmpty)
	cmd.Flags().BoolVar(dfs, "dfs", false, "with --opensearch: score with the statistics of all shards, not each shard's own")
}

func addClusterFlags(cmd *cobra.Command, c *ranker.Cluster) {
	addOpenSearchFlags(cmd, &c.URL, &c.DFS, "ask, reading only, the OpenSearch cluster")
	cmd.Flags().StringVar(&c.Index, "index", "", "with --opensearch: the index or alias to search")
	addParsedFlag(cmd, &c.TemplateFile, "template", "", "with --opensearch: a `FILE` with the JSON of a search, and {{query}} for the query's text (default: match any field)", notEmpty)
	addParsedFlag(cmd, &c.Batch, "batch", "", fmt.Sprintf("with --opensearch: `N` queries in one request (default %d)", opensearch.DefaultBatch), positiveInt)
}

// addLimitFlags adds the flags that say how hard a server is pressed.
func addLimitFlags(cmd *cobra.Command, limits *collect.Limits, timeout time.Duration) {
	addParsedFlag(cmd, &limits.Parallel, "parallel", "", fmt.Sprintf("`N` requests at once (default %d)", collect.DefaultParallel), positiveInt)
	addParsedFlag(cmd, &limits.Rate, "rate", "", "at most `N` requests a second (default no limit)", positiveNumber)
	addParsedFlag(cmd, &limits.Timeout, "request-timeout", "", fmt.Sprintf("the `TIME` that one request may take (default %v)", timeout), positiveDuration)
	addRetriesFlag(cmd, &limits.Tries, "retries", collect.DefaultTries-1)
}

// addRetriesFlag leaves the number of tries 0 unless the flag is given.
func addRetriesFlag(cmd *cobra.Command, tries *int, name string, usual int) {
	addParsedFlag(cmd, tries, name, "", fmt.Sprintf("repeat a request that fails up to `N` times (default %d)", usual), func(text string) (int, error) {
		retries, err := strconv.ParseUint(text, 10, 30)
		if err != nil {
			return 0, errors.New("give a whole number, 0 or more")
		}
		return int(retries) + 1, nil
	})
}

func positiveDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, errors.New("give a time above 0, such as 30s")
	}
	return duration, nil
}

// feedbackOf puts notes and progress on standard error.
func feedbackOf(cmd *cobra.Command) ranker.Feedback {
	return ranker.Feedback{Note: func(note string) { notef(cmd, "%s", note) }, Progress: progressOf(cmd)}
}
