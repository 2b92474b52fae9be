"""PostgreSQL: ts_rank searches text, and pgvector's cosine distance searches vectors, with no index.

It starts the server that is installed beside this Python, in a temporary folder and with no TCP port.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg

from serve import body, serve


@contextmanager
def server():
    with tempfile.TemporaryDirectory() as folder:
        # The server refuses to run as root.
        prefix, user = Path(sys.prefix).resolve(), "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)
        quiet = {"user": user, "cwd": folder, "stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
        subprocess.run([prefix / "bin/initdb", "data", "--username=test", "--auth=trust", "--no-sync", "--locale=C.UTF-8"], check=True, **quiet)
        with subprocess.Popen([prefix / "bin/postgres", "-D", "data", "-F", "-h", "", "-k", folder, "--log_min_messages=panic"], **quiet) as process:
            try:
                while subprocess.run([prefix / "bin/pg_isready", "-h", folder, "-U", "test"], **quiet).returncode and process.poll() is None:
                    time.sleep(0.05)
                with psycopg.connect(host=folder, user="test", dbname="postgres", autocommit=True) as connection:
                    yield connection.cursor()
            finally:
                process.terminate()


class Postgres:
    def __init__(self, db):
        self.db = db
        db.execute("CREATE EXTENSION vector; CREATE TABLE docs (id text, words tsvector, v vector)")

    def index(self, docs):
        self.db.execute("TRUNCATE docs")
        self.add(docs)

    def add(self, docs):
        self.db.executemany("INSERT INTO docs VALUES (%s, to_tsvector('english', %s))", [(doc["id"], body(doc)) for doc in docs])

    def delete(self, ids):
        self.db.execute("DELETE FROM docs WHERE id = ANY(%s)", [ids])

    def search(self, query, k):
        ranked = """SELECT id, ts_rank(words, q) AS score FROM docs, websearch_to_tsquery('english', %s) q
                    WHERE words @@ q ORDER BY score DESC, id LIMIT %s"""
        return self.db.execute(ranked, [" or ".join(query.split()), k]).fetchall()

    def index_vectors(self, vectors):
        self.db.execute("TRUNCATE docs")
        self.add_vectors(vectors)

    def add_vectors(self, vectors):
        self.db.executemany("INSERT INTO docs VALUES (%s, NULL, %s::vector)", [(v["id"], json.dumps(v["vector"])) for v in vectors])

    delete_vectors = delete

    def search_vector(self, vector, k):
        nearest = "SELECT id, v <=> %s::vector AS distance FROM docs ORDER BY distance, id LIMIT %s"
        return [(id, 1 - distance) for id, distance in self.db.execute(nearest, [json.dumps(vector), k])]


with server() as db:
    serve(Postgres(db))
