"""A loopback server that serves attachments, well or badly."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Host(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {}
        # The target and the Authorization header of each request.
        self.requests = []
        self.released = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def attach(self, body=b"", status=200, headers=None, *, path=None):
        """The address of a new file. A list is sent piece by piece; None in it stalls until `released` is set."""
        path = path or f"/user-attachments/assets/{len(self.routes)}"
        if isinstance(body, bytes):
            body, headers = [body], {"Content-Length": len(body), **(headers or {})}
        self.routes[path] = body, status, headers or {}
        return self.url + path

    def redirect(self, target):
        return self.attach(status=302, headers={"Location": target})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        pieces, status, headers = self.server.routes.get(self.path.partition("?")[0], ([], 404, {}))
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in pieces:
                if piece is None:
                    self.server.released.wait()
                else:
                    self.wfile.write(piece)

    def log_message(self, *_):
        pass
