"""Exercise: BM25. Fill in the three parts, one at a time, and after each run

    verify certify --contract bm25 --level scores -- python3 bm25.py

The formula and a worked example are in spec/README.md. In Python, ln is math.log.
"""
import json
import math
import sys
from collections import Counter

K1, B = 1.5, 0.75


def idf(n, df):
    """The weight of a term that df of the n documents hold."""
    return 1  # TODO


def tf_part(tf, norm):
    """What tf occurrences are worth in a document with this length norm. Use K1."""
    return tf / norm  # TODO


def length_norm(length, mean_length):
    """1 for a document of mean length, and more for a longer one. Use B."""
    return 1  # TODO


# The rest is done for you.

docs, lengths = {}, {}


def search(query, k):
    mean_length = sum(lengths.values()) / len(docs)
    scores = Counter()
    for term in query.lower().split():
        holders = {id: counts for id, counts in docs.items() if term in counts}
        for id, counts in holders.items():
            norm = length_norm(lengths[id], mean_length)
            scores[id] += idf(len(docs), len(holders)) * tf_part(counts[term], norm)
    return [{"id": id, "score": score} for id, score in scores.most_common(k)]


for line in sys.stdin:
    request, reply = json.loads(line), {"error": "unsupported"}
    if request["op"] == "index":
        docs = {d["id"]: Counter(f"{d['title']} {d['text']}".lower().split()) for d in request["docs"]}
        lengths = {id: sum(counts.values()) for id, counts in docs.items()}
        reply = {"ok": True}
    elif request["op"] == "search":
        reply = {"hits": search(request["query"], request["k"])}
    print(json.dumps(reply), flush=True)
