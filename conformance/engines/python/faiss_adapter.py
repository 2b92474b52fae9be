"""An exact faiss index. The argument names the class: IndexFlatL2 or IndexFlatIP."""

import sys

import faiss
import numpy

from serve import serve


class Faiss:
    def index_vectors(self, vectors):
        self.ids, self.flat = [], getattr(faiss, sys.argv[1])(len(vectors[0]["vector"]))
        self.add_vectors(vectors)

    def add_vectors(self, vectors):
        self.ids += [v["id"] for v in vectors]
        self.flat.add(numpy.array([v["vector"] for v in vectors], "float32"))

    def delete_vectors(self, ids):
        self.flat.remove_ids(numpy.array([self.ids.index(id) for id in ids], "int64"))
        self.ids = [id for id in self.ids if id not in ids]

    def search_vector(self, vector, k):
        scores, rows = self.flat.search(numpy.array([vector], "float32"), k)
        return [(self.ids[row], score) for row, score in zip(rows[0], scores[0]) if row >= 0]


serve(Faiss())
