"""Whoosh with its default analyzer and its default weighting, BM25F."""

from whoosh import fields, query as queries
from whoosh.filedb.filestore import RamStorage

from serve import body, serve

SCHEMA = fields.Schema(id=fields.ID(stored=True, unique=True), body=fields.TEXT)


class Whoosh:
    def index(self, docs):
        self.store = RamStorage().create_index(SCHEMA)
        self.add(docs)

    def add(self, docs):
        with self.store.writer() as writer:
            for doc in docs:
                writer.add_document(id=doc["id"], body=body(doc))

    def delete(self, ids):
        with self.store.writer() as writer:
            for id in ids:
                writer.delete_by_term("id", id)

    def search(self, query, k):
        terms = [queries.Term("body", text) for text in SCHEMA["body"].process_text(query, mode="query")]
        with self.store.searcher() as searcher:
            return [(hit["id"], hit.score) for hit in searcher.search(queries.Or(terms), limit=k)]


serve(Whoosh())
