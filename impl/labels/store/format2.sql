-- From format 1 to format 2. It leaves the revisions alone.

CREATE TABLE splits (
  query TEXT NOT NULL,
  split TEXT NOT NULL,
  UNIQUE (query, split)
) STRICT;
INSERT INTO splits SELECT id, split FROM queries WHERE split != '' ORDER BY position;
ALTER TABLE queries DROP COLUMN split;

ALTER TABLE queries ADD COLUMN weight REAL NOT NULL DEFAULT 0;

CREATE TABLE desks (
  id         TEXT PRIMARY KEY,
  comparison TEXT NOT NULL UNIQUE
) STRICT;
