"""hnswlib's graph in its cosine space, built with its defaults and searched with ef = 100."""

import hnswlib

from serve import serve


class Hnswlib:
    def index_vectors(self, vectors):
        self.ids, self.graph = [v["id"] for v in vectors], hnswlib.Index("cosine", len(vectors[0]["vector"]))
        self.graph.init_index(len(vectors))
        self.graph.set_ef(100)
        # One thread builds the same graph each time.
        self.graph.add_items([v["vector"] for v in vectors], num_threads=1)

    def search_vector(self, vector, k):
        # It refuses a k above the number of vectors.
        labels, distances = self.graph.knn_query([vector], min(k, len(self.ids)))
        return [(self.ids[label], 1 - distance) for label, distance in zip(labels[0], distances[0])]


serve(Hnswlib())
