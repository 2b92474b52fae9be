package store

import (
	"database/sql"
	_ "embed"
	"fmt"
	"time"

	"github.com/rankspec/rankspec/impl/rank"
)

//go:embed schema.sql
var schema string

func createIfEmpty(tx *sql.Tx, h Header) error {
	var tables int
	if err := tx.QueryRow("SELECT count(*) FROM sqlite_schema").Scan(&tables); err != nil || tables > 0 {
		return err
	}
	if _, err := tx.Exec(schema + fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, Version)); err != nil {
		return err
	}
	if _, err := tx.Exec("INSERT INTO collection VALUES (?, ?)", h.Collection, h.Corpus); err != nil {
		return err
	}
	if err := insert(tx, "INSERT INTO grades VALUES (?)", h.Scale, func(grade float64) []any { return []any{grade} }); err != nil {
		return err
	}
	return insert(tx, "INSERT INTO queries VALUES (NULL, ?, ?, ?, ?)", h.Queries, func(q rank.Query) []any {
		return []any{q.ID, q.Text, q.Intent, firstSplit(q)}
	})
}

func appendEntries(tx *sql.Tx, entries []Entry) error {
	now := time.Now().UnixMilli()
	return insert(tx, "INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", entries, func(e Entry) []any {
		grade := sql.NullFloat64{Float64: e.Grade, Valid: e.Answer == Graded}
		return []any{e.Query, e.Doc, e.Assessor, string(e.Answer), grade, e.Rationale, now}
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

func readBook(tx *sql.Tx) (*Book, error) {
	var h Header
	if err := tx.QueryRow("SELECT name, corpus FROM collection").Scan(&h.Collection, &h.Corpus); err != nil {
		return nil, err
	}
	var grade float64
	if err := each(tx, "SELECT grade FROM grades ORDER BY grade", []any{&grade}, func() error {
		h.Scale = append(h.Scale, grade)
		return nil
	}); err != nil {
		return nil, err
	}
	var q rank.Query
	var split string
	if err := each(tx, "SELECT id, text, intent, split FROM queries ORDER BY position", []any{&q.ID, &q.Text, &q.Intent, &split}, func() error {
		if q.Splits = nil; split != "" {
			q.Splits = []string{split}
		}
		h.Queries = append(h.Queries, q)
		return nil
	}); err != nil {
		return nil, err
	}
	if err := h.validate(); err != nil {
		return nil, err
	}
	book := newBook(h)
	return book, book.catchUp(tx)
}

// catchUp reads the revisions that the book does not hold yet.
func (b *Book) catchUp(db querier) error {
	var r Revision
	var millis int64
	statement := fmt.Sprintf("SELECT id, query, doc, assessor, answer, ifnull(grade, 0.0), rationale, unix_ms FROM revisions WHERE id > %d ORDER BY id", len(b.history))
	return each(db, statement, []any{&r.ID, &r.Query, &r.Doc, &r.Assessor, (*string)(&r.Answer), &r.Grade, &r.Rationale, &millis}, func() error {
		if r.ID != len(b.history)+1 {
			return fmt.Errorf("the store is damaged: revision %d is missing", len(b.history)+1)
		}
		if err := b.check(r.Entry); err != nil {
			return fmt.Errorf("the store is damaged: revision %d: %s", r.ID, err.Error())
		}
		r.Time = time.UnixMilli(millis).UTC()
		b.add(r)
		return nil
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
