CREATE TABLE collection (
  name   TEXT NOT NULL,
  corpus TEXT NOT NULL
) STRICT;

CREATE TABLE grades (
  grade REAL PRIMARY KEY
) STRICT;

CREATE TABLE queries (
  position INTEGER PRIMARY KEY,
  id       TEXT NOT NULL UNIQUE,
  text     TEXT NOT NULL,
  intent   TEXT NOT NULL,
  split    TEXT NOT NULL
) STRICT;

CREATE TABLE revisions (
  id        INTEGER PRIMARY KEY,
  query     TEXT NOT NULL,
  doc       TEXT NOT NULL,
  assessor  TEXT NOT NULL,
  answer    TEXT NOT NULL,
  grade     REAL CHECK ((grade IS NOT NULL) = (answer = 'graded')),
  rationale TEXT NOT NULL,
  unix_ms   INTEGER NOT NULL
) STRICT;

CREATE TRIGGER revisions_never_change BEFORE UPDATE ON revisions
BEGIN SELECT RAISE(ABORT, 'revisions are append-only'); END;

CREATE TRIGGER revisions_never_go BEFORE DELETE ON revisions
BEGIN SELECT RAISE(ABORT, 'revisions are append-only'); END;
