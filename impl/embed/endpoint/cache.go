package endpoint

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

const (
	cacheFile = "embeddings-1.sqlite"
	schema    = `
		CREATE TABLE IF NOT EXISTS models (id INTEGER PRIMARY KEY, name TEXT NOT NULL, signature BLOB NOT NULL);
		CREATE TABLE IF NOT EXISTS vectors (model INTEGER, digest BLOB, vector BLOB NOT NULL, PRIMARY KEY (model, digest))`
)

// cache holds one model's vectors by the digest of their text. It holds no text, URL or key.
// Each batch is one transaction, so a job that is killed keeps every batch that it finished.
type cache struct {
	db    *sql.DB
	path  string
	model int64
}

// openCache opens the cache, with no model chosen yet. With no folder, it is in memory.
func openCache(ctx context.Context, folder string) (*cache, error) {
	c, source := &cache{path: "in memory"}, ":memory:"
	if folder != "" {
		var err error
		if c.path, err = filepath.Abs(filepath.Join(folder, cacheFile)); err != nil {
			return nil, err
		}
		if err := createPrivately(c.path); err != nil {
			return nil, fmt.Errorf("the embeddings cache: %w", err)
		}
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(c.path), "/"), RawQuery: "_pragma=busy_timeout(60000)"}
		source = uri.String()
	}
	var err error
	if c.db, err = sql.Open("sqlite", source); err != nil {
		return nil, c.fault(err)
	}
	c.db.SetMaxOpenConns(1)
	if _, err := c.db.ExecContext(ctx, schema); err != nil {
		return nil, errors.Join(c.fault(err), c.db.Close())
	}
	return c, nil
}

// createPrivately keeps other users out, since a vector gives away much of its text.
func createPrivately(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func (c *cache) fault(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the embeddings cache %s: %w\nIf it is damaged, delete it", c.path, err)
}

// signatures returns those of the models of one name, by their ids.
func (c *cache) signatures(ctx context.Context, name string) (map[int64][]float64, error) {
	rows, err := c.db.QueryContext(ctx, "SELECT id, signature FROM models WHERE name = ?", name)
	if err != nil {
		return nil, c.fault(err)
	}
	defer rows.Close()
	known := map[int64][]float64{}
	for rows.Next() {
		var id int64
		var stored []byte
		if err := rows.Scan(&id, &stored); err != nil {
			return nil, c.fault(err)
		}
		known[id] = decode(stored)
	}
	return known, c.fault(rows.Err())
}

func (c *cache) addModel(ctx context.Context, name string, signature []float64) (id int64, err error) {
	err = c.db.QueryRowContext(ctx, "INSERT INTO models (name, signature) VALUES (?, ?) RETURNING id", name, encode(signature)).Scan(&id)
	return id, c.fault(err)
}

// get returns a vector for each text, and nil where it has none.
func (c *cache) get(ctx context.Context, texts []string) ([][]float64, error) {
	vectors := make([][]float64, len(texts))
	return vectors, c.forEach(ctx, "SELECT vector FROM vectors WHERE model = ? AND digest = ?", texts, func(query *sql.Stmt, i int, digest []byte) error {
		var stored []byte
		err := query.QueryRowContext(ctx, c.model, digest).Scan(&stored)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		vectors[i] = decode(stored)
		return err
	})
}

func (c *cache) put(ctx context.Context, texts []string, vectors [][]float64) error {
	return c.forEach(ctx, "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", texts, func(insert *sql.Stmt, i int, digest []byte) error {
		_, err := insert.ExecContext(ctx, c.model, digest, encode(vectors[i]))
		return err
	})
}

// forEach runs a statement for each text, in one transaction.
func (c *cache) forEach(ctx context.Context, statement string, texts []string, do func(prepared *sql.Stmt, i int, digest []byte) error) error {
	tx, err := c.db.BeginTx(ctx, nil)
	if err != nil {
		return c.fault(err)
	}
	defer func() { _ = tx.Rollback() }()
	prepared, err := tx.PrepareContext(ctx, statement)
	if err != nil {
		return c.fault(err)
	}
	defer prepared.Close()
	for i, text := range texts {
		digest := sha256.Sum256([]byte(text))
		if err := do(prepared, i, digest[:]); err != nil {
			return c.fault(err)
		}
	}
	return c.fault(tx.Commit())
}

func encode(vector []float64) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, vector) // It cannot fail on floats.
	return data
}

func decode(data []byte) []float64 {
	vector := make([]float64, len(data)/8)
	_, _ = binary.Decode(data, binary.LittleEndian, vector) // The data is long enough.
	return vector
}
