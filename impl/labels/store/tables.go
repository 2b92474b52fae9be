package store

import (
	"cmp"
	"database/sql"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rankspec/rankspec/impl/rank"
)

var (
	//go:embed format1.sql
	format1 string
	//go:embed format2.sql
	format2 string
)

func versionOf(tx *sql.Tx) (version int, err error) {
	err = tx.QueryRow("PRAGMA user_version").Scan(&version)
	return version, err
}

// migrate brings a store to the present format. A new one takes the same steps, from nothing.
func migrate(tx *sql.Tx, h Header) error {
	version, err := versionOf(tx)
	if err != nil || version == Version {
		return err
	}
	steps := strings.Join([]string{format1, format2}[version:], "\n")
	if _, err := tx.Exec(steps + fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, Version)); err != nil || version > 0 {
		return err
	}
	if _, err := tx.Exec("INSERT INTO collection VALUES (?, ?)", h.Collection, h.Corpus); err != nil {
		return err
	}
	return insert(tx, "INSERT INTO grades VALUES (?)", h.Scale, func(grade float64) []any { return []any{grade} })
}

// writeHeader writes the parts of a header that can change.
func writeHeader(tx *sql.Tx, h Header) error {
	if _, err := tx.Exec("DELETE FROM queries; DELETE FROM splits; UPDATE collection SET corpus = ?", h.Corpus); err != nil {
		return err
	}
	var splits [][]any
	for _, q := range h.Queries {
		for _, split := range q.Splits {
			splits = append(splits, []any{q.ID, split})
		}
	}
	if err := insert(tx, "INSERT OR IGNORE INTO splits VALUES (?, ?)", splits, slices.Clone); err != nil {
		return err
	}
	return insert(tx, "INSERT INTO queries VALUES (NULL, ?, ?, ?, ?)", h.Queries, func(q rank.Query) []any {
		return []any{q.ID, q.Text, q.Intent, q.Weight}
	})
}

// appendRevisions numbers the revisions, and dates those that have no time.
func appendRevisions(tx *sql.Tx, revisions []Revision) error {
	now := time.Now()
	return insert(tx, "INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", revisions, func(r Revision) []any {
		grade := sql.NullFloat64{Float64: r.Grade, Valid: r.Answer == Graded}
		return []any{r.Query, r.Doc, r.Assessor, string(r.Answer), grade, r.Rationale, cmp.Or(r.Time, now).UnixMilli()}
	})
}

func insert[T any](tx *sql.Tx, statement string, values []T, columns func(T) []any) error {
	prepared, err := tx.Prepare(statement)
	if err != nil {
		return err
	}
	defer prepared.Close()
	for _, value := range values {
		if _, err := prepared.Exec(columns(value)...); err != nil {
			return err
		}
	}
	return nil
}

func readContents(tx *sql.Tx) (*Contents, error) {
	h, err := readHeader(tx)
	if err != nil {
		return nil, err
	}
	contents := newContents(h)
	return contents, contents.catchUp(tx)
}

func readHeader(tx *sql.Tx) (h Header, err error) {
	if err := tx.QueryRow("SELECT name, corpus FROM collection").Scan(&h.Collection, &h.Corpus); err != nil {
		return h, err
	}
	var grade float64
	if err := each(tx, "SELECT grade FROM grades ORDER BY grade", []any{&grade}, func() error {
		h.Scale = append(h.Scale, grade)
		return nil
	}); err != nil {
		return h, err
	}
	if h.Queries, err = readQueries(tx); err != nil {
		return h, err
	}
	return h, h.validate()
}

func readQueries(tx *sql.Tx) (queries []rank.Query, err error) {
	version, err := versionOf(tx)
	if err != nil {
		return nil, err
	}
	statement := "SELECT id, text, intent, weight, ifnull(split, '') FROM queries LEFT JOIN splits ON query = id ORDER BY position, splits.rowid"
	if version == 1 {
		statement = "SELECT id, text, intent, 0.0, split FROM queries ORDER BY position"
	}
	var q rank.Query
	var split string
	err = each(tx, statement, []any{&q.ID, &q.Text, &q.Intent, &q.Weight, &split}, func() error {
		if len(queries) == 0 || queries[len(queries)-1].ID != q.ID {
			queries = append(queries, q)
		}
		if last := &queries[len(queries)-1]; split != "" {
			last.Splits = append(last.Splits, split)
		}
		return nil
	})
	return queries, err
}

// catchUp reads the revisions that the contents do not hold yet.
func (c *Contents) catchUp(db querier) error {
	var r Revision
	var millis int64
	statement := fmt.Sprintf("SELECT id, query, doc, assessor, answer, ifnull(grade, 0.0), rationale, unix_ms FROM revisions WHERE id > %d ORDER BY id", len(c.history))
	return each(db, statement, []any{&r.ID, &r.Query, &r.Doc, &r.Assessor, (*string)(&r.Answer), &r.Grade, &r.Rationale, &millis}, func() error {
		r.Time = time.UnixMilli(millis).UTC()
		return c.add(r)
	})
}

type querier interface {
	Query(statement string, args ...any) (*sql.Rows, error)
}

// each scans every row into the same columns and calls visit.
func each(db querier, statement string, columns []any, visit func() error) error {
	rows, err := db.Query(statement)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}
