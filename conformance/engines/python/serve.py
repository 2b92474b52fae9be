"""The live protocol, for an engine that is an object with one method for each operation it offers."""

import json
import sys


def body(doc):
    return doc["title"] + " " + doc["text"]


def answer(engine, op, **arguments):
    if not hasattr(engine, op):
        return {"error": "unsupported"}
    try:
        result = getattr(engine, op)(**arguments)
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}
    if op.startswith("search"):
        return {"hits": [{"id": id, "score": float(score)} for id, score in result]}
    return {"value": float(result)} if op == "measure" else {"ok": True}


def serve(engine):
    for line in sys.stdin.buffer:
        print(json.dumps(answer(engine, **json.loads(line))), flush=True)
