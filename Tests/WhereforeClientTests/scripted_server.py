#!/usr/bin/env python3
"""The conformance stand-in for Parse Server, with a route by which a test gives it data and makes it misbehave.

    scripted_server.py DATABASE [MAX_LIMIT]

It prints its URL, and ends when its standard input does. `POST /control` takes any of these, and answers with the
requests and the number of objects sent since it was last called:

    {"script": [step, ...]}   what to do with each of the next requests, before the usual answers resume
    {"always": step}          what to do with every request after those
    {"objects": {class: [object, ...]}, "schema": [...]}   other data for these classes, or for another schema

A step is {} to answer, {"reply": {status, headers, body}}, {"cut": "silently" or "midway" or "unframed"},
{"sleep": seconds}, or {"objects": ...} to change the data first.
"""

import json
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Conformance"))
import parse_http  # noqa: E402


class Server(parse_http.StandIn):
    def __init__(self, database, max_limit):
        super().__init__(database, max_limit)
        self.RequestHandlerClass = Handler
        self.database, self.script, self.always, self.requests = database, [], {}, []
        self.files = {file.name: file.read_text() for file in (parse_http.CORPUS / "data").iterdir()}

    def load(self, objects, schema=None):
        if schema is not None:
            self.schemas, self.files = {entry["className"]: entry for entry in schema}, {}
        for name, rows in objects.items():
            self.files[name.replace(":", ".") + ".jsonl"] = "\n".join(map(json.dumps, rows))
        with tempfile.TemporaryDirectory() as folder:
            for name, text in self.files.items():
                Path(folder, name).write_text(text)
            Path(folder, "schema.json").write_text(json.dumps({"results": list(self.schemas.values())}))
            self.mongodb = parse_http.MODELS["mongodb"](folder, Path(folder, "schema.json"))
            self.model = parse_http.MODELS[self.database](folder, Path(folder, "schema.json"))

    def handle_error(self, request, address):
        """A client that times out or is cancelled hangs up."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, address)


class Handler(parse_http.Handler):
    def do_POST(self):
        if self.path != "/control":
            return super().do_POST()
        order, server = json.loads(self.body()), self.server
        server.script, server.always = order.get("script", server.script), order.get("always", server.always)
        if "objects" in order:
            server.load(order["objects"], order.get("schema"))
        log = {"requests": server.requests, "objectsSent": sum(server.objects_sent)}
        server.requests, server.objects_sent, self.step = [], [], {}
        self.send(200, log)

    def answer(self, body):
        server = self.server
        server.requests.append({"method": self.command, "url": self.path, "headers": dict(self.headers), "body": body})
        self.step = server.script.pop(0) if server.script else server.always
        if "objects" in self.step:
            server.load(self.step["objects"])
        time.sleep(self.step.get("sleep", 0))
        return (0, None) if "reply" in self.step else super().answer(body)

    def send(self, status, reply):
        step, self.step = getattr(self, "step", {}), {}
        if not step.keys() & {"reply", "cut"}:
            return super().send(status, reply)
        given = step.get("reply", {"status": status, "body": reply})
        content = given.get("body", "")
        body = (content if isinstance(content, str) else json.dumps(content)).encode()
        self.close_connection = "cut" in step
        if step.get("cut") == "silently":
            return None
        self.send_response(given["status"])
        for name, value in given.get("headers", {}).items():
            self.send_header(name, value)
        if step.get("cut") != "unframed":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if "cut" in step else body)


with Server(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else None) as running:
    threading.Thread(target=running.serve_forever, daemon=True).start()
    print(running.url, flush=True)
    sys.stdin.read()
