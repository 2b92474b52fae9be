package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/ranker"
	"github.com/rankspec/rankspec/impl/embed/endpoint"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// embeddingFlags are the flags that give dense lists real embeddings.
type embeddingFlags struct{ ranker.Embedding }

func (e *embeddingFlags) add(cmd *cobra.Command) {
	flags, usual := cmd.Flags(), endpoint.Defaults()
	addParsedFlag(cmd, &e.DocFile, "doc-vectors", "", "the documents' vectors: a .npy or JSON Lines `file`", notEmpty)
	addParsedFlag(cmd, &e.QueryFile, "query-vectors", "", "the queries' vectors: a .npy or JSON Lines `file`", notEmpty)
	addParsedFlag(cmd, &e.URL, "embed-url", "", "get vectors from the OpenAI-compatible API at this `URL`; any key is read from $"+ranker.EmbedKeyVariable, notEmpty)
	flags.StringVar(&e.Model, "embed-model", "", "the model to ask for")
	flags.StringVar(&e.DocPrefix, "embed-doc-prefix", "", "text that the model expects before each document")
	flags.StringVar(&e.QueryPrefix, "embed-query-prefix", "", "text that the model expects before each query")
	addParsedFlag(cmd, &e.Batch, "embed-batch", "", fmt.Sprintf("`N` texts in one request (default %d)", usual.Batch), positiveInt)
	addRetriesFlag(cmd, &e.Tries, "embed-retries", usual.Retries)
	addParsedFlag(cmd, &e.Timeout, "embed-timeout", "", fmt.Sprintf("the `TIME` that one request may take (default %v)", usual.Timeout), positiveDuration)
	flags.BoolVar(&e.Truncate, "embed-truncate", false, "shorten a text that is too long for the model, in place of stopping")
	flags.StringVar(&e.Cache, "embed-cache", "", "the `folder` that keeps the vectors (default rankspec in the user's cache folder)")
}

// supply sets the ranker's embedder, if the flags name one. All is the collection's queries in their
// file's order, and asked those that will be searched for.
func (e *embeddingFlags) supply(cmd *cobra.Command, config *retrieve.Config, all, asked []rank.Query) error {
	return e.Supply(cmd.Context(), config, ranker.Input{Queries: asked, AllQueries: all}, feedbackOf(cmd))
}
