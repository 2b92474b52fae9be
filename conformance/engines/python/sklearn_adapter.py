"""scikit-learn at its default settings: TfidfVectorizer searches, and ndcg_score measures."""

from statistics import fmean

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import ndcg_score

from serve import body, serve


def ndcg(hits, grades, k):
    """It ranks every document it is given, so unjudged ones fill the ranks down to k, above those that the run lacks."""
    hits = list(dict.fromkeys(hits)) + [None] * max(k - len(set(hits)), 2)
    gains = [grades.get(id, 0) for id in hits] + [grade for id, grade in grades.items() if id not in hits]
    return ndcg_score([gains], [list(range(len(gains), 0, -1))], k=k)


class ScikitLearn:
    def index(self, docs):
        self.ids, self.vectorizer = [doc["id"] for doc in docs], TfidfVectorizer()
        self.vectors = self.vectorizer.fit_transform([body(doc) for doc in docs])

    def search(self, query, k):
        cosines = (self.vectors @ self.vectorizer.transform([query]).T).toarray().ravel()
        return sorted((hit for hit in zip(self.ids, cosines) if hit[1] > 0), key=lambda hit: -hit[1])[:k]

    def measure(self, measure, k, run, qrels):
        return fmean(ndcg(run.get(query, []), grades, k) for query, grades in qrels.items())


serve(ScikitLearn())
