package store

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // registers the driver
)

// Version is the version of the storage format, kept in SQLite's user_version.
const Version = 2

// applicationID is "RnkS", kept in SQLite's application_id.
const applicationID = 0x526e6b53

var errNotStore = errors.New("not a judgment store")

// Is reports whether the path names a store, of any version, or an exported history. It reads
// nothing from a pipe.
func Is(path string) bool {
	_, err := storedVersion(path)
	return err == nil || isHistory(path)
}

// firstBytes returns up to n bytes of a regular file.
func firstBytes(path string, n int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errNotStore
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, n))
}

// storedVersion reads SQLite's file header directly, because SQLite may write to a file that it opens.
// The offsets are those of https://www.sqlite.org/fileformat.html#the_database_header.
func storedVersion(path string) (uint32, error) {
	const size = 72
	header, err := firstBytes(path, size)
	if err != nil {
		return 0, err
	}
	if len(header) < size || string(header[:16]) != "SQLite format 3\x00" || binary.BigEndian.Uint32(header[68:]) != applicationID {
		return 0, errNotStore
	}
	return binary.BigEndian.Uint32(header[60:]), nil
}

func checkVersion(path string) error {
	version, err := storedVersion(path)
	if err == nil && (version < 1 || version > Version) {
		return fmt.Errorf("the store has format version %d and this program knows only versions 1 to %d: use a newer one", version, Version)
	}
	return err
}

// connect opens the database with SQLite's default rollback journal. Unlike a write-ahead log, it
// leaves every commit in the one file, so a copy of that file alone misses nothing.
func connect(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_busy_timeout=10000&_defensive=1&_pragma=trusted_schema(0)&" + options,
	}
	db, err := sql.Open("sqlite", uri.String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

const (
	// EXTRA also syncs the folder once the journal is gone; macOS needs fullfsync to reach the disk.
	forWriting = "mode=rwc&_txlock=immediate&_synchronous=EXTRA&_pragma=fullfsync(1)"
	// A reader must be able to roll back a write that a crash cut short, which mode=ro cannot.
	// SQLite falls back to reading only where the file is write-protected.
	forReading = "mode=rw&_query_only=1"
)

// transact runs do in one transaction, which it commits unless do fails.
func transact(db *sql.DB, do func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}
