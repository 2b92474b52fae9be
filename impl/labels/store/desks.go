package store

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"
)

// DeskID returns the id under which assessors judge a comparison, which is any text. The id is
// drawn when first asked for, and so says nothing of the comparison.
func (s *Store) DeskID(comparison string) (id string, err error) {
	find := func() error { return s.db.QueryRow("SELECT id FROM desks WHERE comparison = ?", comparison).Scan(&id) }
	if err = find(); !errors.Is(err, sql.ErrNoRows) {
		return id, err
	}
	if _, err = s.db.Exec("INSERT OR IGNORE INTO desks VALUES (?, ?)", strings.ToLower(rand.Text()[:16]), comparison); err == nil {
		err = find()
	}
	return id, err
}

// ErrNoDesk marks an id that this store never gave out.
var ErrNoDesk = errors.New("this link was made for another store")

// Desk returns the comparison that has the id.
func (s *Store) Desk(id string) (comparison string, err error) {
	err = s.db.QueryRow("SELECT comparison FROM desks WHERE id = ?", id).Scan(&comparison)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNoDesk
	}
	return comparison, err
}
