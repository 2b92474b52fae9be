"""Exercise: reciprocal rank fusion. Fill in the three parts, one at a time, and after each run

    verify certify --contract rrf --level scores -- python3 rrf.py

The formula and a worked example are in spec/README.md.
"""
import json
import sys

K = 60


def vote(rank):
    """What a list gives the document at this rank, counted from 1. Use K."""
    return 1 / rank  # TODO


def absent(length):
    """What a list of this length gives a document that it lacks."""
    return vote(length + 1)  # TODO


def combine(votes):
    """A document's score, from one vote for each list."""
    return sum(votes) / len(votes)  # TODO


# The rest is done for you.


def fuse(rankings):
    lists = [{id: rank for rank, id in enumerate(dict.fromkeys(ranking), start=1)} for ranking in rankings]
    scores = {
        id: combine([vote(ranks[id]) if id in ranks else absent(len(ranks)) for ranks in lists])
        for ranking in rankings
        for id in ranking
    }
    return [{"id": id, "score": scores[id]} for id in sorted(scores, key=scores.get, reverse=True)]


for line in sys.stdin:
    request = json.loads(line)
    reply = {"hits": fuse(request["rankings"])} if request["op"] == "fuse" else {"error": "unsupported"}
    print(json.dumps(reply), flush=True)
