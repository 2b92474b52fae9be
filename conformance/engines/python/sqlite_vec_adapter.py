"""sqlite-vec's vec0 table under its default metric, L2. The extension comes from its npm package."""

import json
import sqlite3
from pathlib import Path

from serve import serve

db = sqlite3.connect(":memory:")
db.enable_load_extension(True)
db.load_extension(str(next(Path(__file__).parent.parent.glob("node/node_modules/sqlite-vec-*/vec0.*"))))


class SqliteVec:
    def index_vectors(self, vectors):
        db.execute("DROP TABLE IF EXISTS docs")
        db.execute(f"CREATE VIRTUAL TABLE docs USING vec0(id text primary key, v float[{len(vectors[0]['vector'])}])")
        self.add_vectors(vectors)

    def add_vectors(self, vectors):
        db.executemany("INSERT INTO docs VALUES (?, ?)", [(v["id"], json.dumps(v["vector"])) for v in vectors])

    def delete_vectors(self, ids):
        db.executemany("DELETE FROM docs WHERE id = ?", [(id,) for id in ids])

    def search_vector(self, vector, k):
        return db.execute("SELECT id, distance FROM docs WHERE v MATCH ? AND k = ?", (json.dumps(vector), k)).fetchall()


serve(SqliteVec())
