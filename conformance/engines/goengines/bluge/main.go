// Command bluge offers Bluge, with its default analyzer and similarity, over the live protocol.
package main

import (
	"context"
	"errors"
	"log"
	"os"

	"github.com/blugelabs/bluge"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

const field = "body"

type engine struct {
	protocol.Unsupported
	writer *bluge.Writer
}

func (e *engine) Index(ctx context.Context, docs []rank.Document) (err error) {
	if e.writer != nil {
		if err := e.writer.Close(); err != nil {
			return err
		}
	}
	if e.writer, err = bluge.OpenWriter(bluge.InMemoryOnlyConfig()); err != nil {
		return err
	}
	return e.Add(ctx, docs)
}

func (e *engine) Add(_ context.Context, docs []rank.Document) error {
	batch := bluge.NewBatch()
	for _, doc := range docs {
		batch.Insert(bluge.NewDocument(doc.ID).AddField(bluge.NewTextField(field, doc.Title+" "+doc.Text)))
	}
	return e.writer.Batch(batch)
}

func (e *engine) Delete(_ context.Context, ids []string) error {
	batch := bluge.NewBatch()
	for _, id := range ids {
		batch.Delete(bluge.Identifier(id))
	}
	return e.writer.Batch(batch)
}

func (e *engine) Search(ctx context.Context, text string, k int) (hits []rank.Hit, err error) {
	reader, err := e.writer.Reader()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	matches, err := reader.Search(ctx, bluge.NewTopNSearch(k, bluge.NewMatchQuery(text).SetField(field)))
	if err != nil {
		return nil, err
	}
	for {
		match, err := matches.Next()
		if match == nil || err != nil {
			return hits, err
		}
		// The id is the only stored field.
		if err := match.VisitStoredFields(func(_ string, id []byte) bool {
			hits = append(hits, rank.Hit{ID: string(id), Score: match.Score})
			return false
		}); err != nil {
			return nil, err
		}
	}
}

func main() {
	if err := protocol.Serve(context.Background(), &engine{}, os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
