"""Meilisearch with its default ranking rules, and without its cap of 1,000 hits.

It starts the server that is installed beside this Python, in a temporary folder and on a free loopback port.
"""

import json
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from serve import body, serve


@contextmanager
def server():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    command = [Path(sys.prefix, "bin/meilisearch"), "--http-addr", f"127.0.0.1:{port}", "--no-analytics", "--log-level", "OFF"]
    quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, cwd=folder, **quiet) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield port
        finally:
            process.terminate()


class Meilisearch:
    def __init__(self, port):
        self.port = port
        self._change("POST", "/indexes", {"uid": "docs", "primaryKey": "id"})
        self._change("PATCH", "/indexes/docs/settings", {"searchableAttributes": ["body"], "pagination": {"maxTotalHits": 100_000}})

    def _call(self, method, path, payload=None):
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request(method, path, payload and json.dumps(payload), {"Content-Type": "application/json"})
        response = connection.getresponse()
        reply = json.load(response)
        connection.close()
        if response.status >= 400 or reply.get("error"):
            raise RuntimeError(reply.get("error", reply)["message"])
        return reply

    def _change(self, *request):
        task = self._call(*request)["taskUid"]
        while self._call("GET", f"/tasks/{task}")["status"] != "succeeded":
            time.sleep(0.005)

    def index(self, docs):
        self._change("DELETE", "/indexes/docs/documents")
        self.add(docs)

    def add(self, docs):
        # An id may hold only a few kinds of character.
        self._change("POST", "/indexes/docs/documents", [{"id": doc["id"].encode().hex(), "body": body(doc)} for doc in docs])

    upsert = add

    def delete(self, ids):
        self._change("POST", "/indexes/docs/documents/delete-batch", [id.encode().hex() for id in ids])

    def search(self, query, k):
        request = {"q": query, "limit": k, "showRankingScore": True, "attributesToRetrieve": ["id"]}
        return [(bytes.fromhex(hit["id"]).decode(), hit["_rankingScore"]) for hit in self._call("POST", "/indexes/docs/search", request)["hits"]]


with server() as port:
    serve(Meilisearch(port))
