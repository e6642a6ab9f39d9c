"""A stand-in for an OpenAI-compatible service, with the faults that real ones have."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from bot.review.request import wording
from bot.review.settings import ModelSettings

KEY = "kq7-model-key-5f1c"
PLANTS = [plant for language in wording()["plants"].values() for plant in language.values()]


def completion(content, **choice):
    message = {"role": "assistant", "content": content}
    usage = {"prompt_tokens": 900, "completion_tokens": 7}
    return {"choices": [{"message": message, "finish_reason": "stop", **choice}], "usage": usage}


def shown_in(messages):
    """The issue and the candidates."""
    return json.JSONDecoder().raw_decode(messages[-1]["content"])[0]


def choosing(*words):
    """Chooses the real candidates in which one of the words stands, as in `advice`, `ask` or a title."""

    def behave(handler, body):
        candidates = shown_in(body["messages"])["candidates"]
        real = {
            name: json.dumps(shown, ensure_ascii=False) for name, shown in candidates.items() if shown not in PLANTS
        }
        ids = [name for name, shown in real.items() if any(word in shown for word in words)]
        handler.send(200, completion(json.dumps({"post": ids})))

    return behave


def saying(content, **choice):
    return lambda handler, body: handler.send(200, completion(content, **choice))


def failing(status, reply=None, **headers):
    return lambda handler, body: handler.send(status, reply or {"error": {"message": f"bad key {KEY}"}}, **headers)


def choosing_all(handler, body):
    handler.send(200, completion(json.dumps({"post": list(shown_in(body["messages"])["candidates"])})))


def dripping(handler, body):
    """As DeepSeek does when it is busy."""
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.released.wait(0.02):
        handler.wfile.write(b"\n")


def stalling(handler, body):
    handler.server.released.wait()


def hanging_up(handler, body):
    handler.close_connection = True


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body)
        if self.path != "/v2/chat/completions":
            behave = failing(404)
        elif self.headers["Authorization"] != f"Bearer {KEY}":
            behave = failing(401)
        elif body.get("response_format", {}).get("type") == "json_schema":
            behave = failing(400)  # As DeepSeek, and FastDeploy by default.
        else:
            behave = self.server.behave
        with suppress(ConnectionError):
            behave(self, body)

    def send(self, status, reply, **headers):
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class StandInModel(ThreadingHTTPServer):
    """Set `behave` to one of the functions above. At first it chooses nothing."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.behave, self.requests, self.released = choosing(), [], threading.Event()
        url = f"http://127.0.0.1:{self.server_port}/v2"
        self.environment = {"TRIAGE_MODEL_URL": url, "TRIAGE_MODEL": "stand-in", "TRIAGE_MODEL_KEY": KEY}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    @property
    def shown(self):
        return shown_in(self.requests[-1]["messages"])

    def settings(self, **fields):
        return ModelSettings(**{name.lower(): value for name, value in self.environment.items()} | fields)
