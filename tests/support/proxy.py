"""A loopback proxy in front of the cluster, which can speak TLS, demand credentials, push back and keep a record."""

import http.client
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Proxy(ThreadingHTTPServer):
    def __init__(self, upstream, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.upstream = urlsplit(upstream).netloc
        self.passed_headers = ["content-type"]
        self.requests = []
        self.largest_reply = 0
        # Given a request's method, path, headers and body: a status to answer with instead, or None.
        self.refuse = lambda *_: None
        self.refusal = {"error": {"type": "refused_by_the_proxy", "reason": ""}}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Failed handshakes and killed clients are what the tests provoke."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def forward(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.requests.append((self.command, self.path))
        status = self.server.refuse(self.command, self.path, self.headers, body)
        reply = json.dumps(self.server.refusal).encode()
        if status is None:
            upstream = http.client.HTTPConnection(self.server.upstream, timeout=60)
            headers = {name: self.headers[name] for name in self.server.passed_headers if name in self.headers}
            try:
                upstream.request(self.command, self.path, body, headers)
                response = upstream.getresponse()
                status, reply = response.status, response.read()
            except (OSError, http.client.HTTPException):
                status = 502
            finally:
                upstream.close()
        self.server.largest_reply = max(self.server.largest_reply, len(reply))
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_PUT = do_DELETE = forward

    def log_message(self, *_):
        pass
