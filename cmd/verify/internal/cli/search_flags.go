package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/ranker"
	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/collect/opensearch"
)

func addServiceFlags(cmd *cobra.Command, s *ranker.Service) {
	flags := cmd.Flags()
	addNonEmptyFlag(cmd, &s.URL, "url", "ask the JSON search API at this `URL`; {{query}}, {{k}} and ${VARIABLE} are filled in")
	addNonEmptyFlag(cmd, &s.BodyFile, "body", "with --url: POST the JSON in this `FILE`, with {{query}} and {{k}} filled in")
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
	addNonEmptyFlag(cmd, url, "opensearch", purpose+" at this `URL`; credentials come from $OPENSEARCH_USERNAME and $OPENSEARCH_PASSWORD, or $OPENSEARCH_TOKEN")
	cmd.Flags().BoolVar(dfs, "dfs", false, "with --opensearch: score with the statistics of all shards, not each shard's own")
}

func addClusterFlags(cmd *cobra.Command, c *ranker.Cluster) {
	addOpenSearchFlags(cmd, &c.URL, &c.DFS, "ask, reading only, the OpenSearch cluster")
	cmd.Flags().StringVar(&c.Index, "index", "", "with --opensearch: the index or alias to search")
	addNonEmptyFlag(cmd, &c.TemplateFile, "template", "with --opensearch: a `FILE` with the JSON of a search, and {{query}} for the query's text (default: match any field)")
	addPositiveFlag(cmd, &c.Batch, "batch", fmt.Sprintf("with --opensearch: `N` queries in one request (default %d)", opensearch.DefaultBatch), strconv.Atoi)
}

// addLimitFlags adds the flags that say how hard a server is pressed.
func addLimitFlags(cmd *cobra.Command, limits *collect.Limits, timeout time.Duration) {
	addPositiveFlag(cmd, &limits.Parallel, "parallel", fmt.Sprintf("`N` requests at once (default %d)", collect.DefaultParallel), strconv.Atoi)
	addPositiveFlag(cmd, &limits.Rate, "rate", "at most `N` requests a second (default no limit)",
		func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
	addPositiveFlag(cmd, &limits.Timeout, "request-timeout", fmt.Sprintf("the `TIME` that one request may take (default %v)", timeout), time.ParseDuration)
	addRetriesFlag(cmd, &limits.Tries, "retries", collect.DefaultTries-1)
}

// addRetriesFlag leaves the number of tries 0 unless the flag is given.
func addRetriesFlag(cmd *cobra.Command, tries *int, name string, usual int) {
	cmd.Flags().Func(name, fmt.Sprintf("repeat a request that fails up to `N` times (default %d)", usual), func(text string) error {
		retries, err := strconv.Atoi(text)
		if *tries = retries + 1; err != nil || retries < 0 || retries == math.MaxInt {
			return errors.New("use a whole number from 0")
		}
		return nil
	})
}

// addNonEmptyFlag refuses "", so that an unset shell variable cannot put a default in a ranker's place.
func addNonEmptyFlag(cmd *cobra.Command, value *string, name, usage string) {
	cmd.Flags().Func(name, usage, func(text string) error {
		if *value = text; text == "" {
			return errors.New("it is empty")
		}
		return nil
	})
}

// addPositiveFlag leaves the value 0 unless the flag is given.
func addPositiveFlag[T int | float64 | time.Duration](cmd *cobra.Command, value *T, name, usage string, parse func(string) (T, error)) {
	cmd.Flags().Func(name, usage, func(text string) (err error) {
		if *value, err = parse(text); err == nil && !(*value > 0) {
			return errors.New("it must be positive")
		}
		return err
	})
}

// feedbackOf puts notes and progress on standard error.
func feedbackOf(cmd *cobra.Command) ranker.Feedback {
	return ranker.Feedback{Note: func(note string) { notef(cmd, "%s", note) }, Progress: progressOf(cmd)}
}
