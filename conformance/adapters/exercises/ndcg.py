"""Exercise: nDCG. Fill in the three parts, one at a time, and after each run

    verify certify --contract ndcg -- python3 ndcg.py

The formula and a worked example are in spec/README.md. In Python, log2 is math.log2.
"""
import json
import math
import sys


def gain(grade):
    """What a document of this grade is worth."""
    return min(grade, 1)  # TODO


def discount(rank):
    """What the gain at this rank, counted from 1, is multiplied by."""
    return 1 / rank  # TODO


def ideal(retrieved, judged):
    """The grades of the best possible ranking, in order, from the hits' grades and all judged documents' grades."""
    return sorted(retrieved, reverse=True)  # TODO


# The rest is done for you.


def dcg(grades, k):
    return sum(gain(grade) * discount(rank) for rank, grade in enumerate(grades[:k], start=1))


def ndcg(ranking, judgments, k):
    retrieved = [judgments.get(id, 0) for id in dict.fromkeys(ranking)]
    best = dcg(ideal(list(retrieved), list(judgments.values())), k)
    return dcg(retrieved, k) / best if best else 0


for line in sys.stdin:
    request, reply = json.loads(line), {"error": "unsupported"}
    if request["op"] == "measure" and request["measure"] == "ndcg":
        values = [ndcg(request["run"].get(query, []), judgments, request["k"]) for query, judgments in request["qrels"].items()]
        reply = {"value": sum(values) / len(values)}
    print(json.dumps(reply), flush=True)
