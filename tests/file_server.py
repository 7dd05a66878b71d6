"""A file server on loopback that misbehaves on request."""

import hashlib
import os
import ssl
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

PORTAL = b"<!DOCTYPE html>\n<html><title>Sign in</title>d41d8cd98f00b204e9800998ecf8427e</html>"


class Request(NamedTuple):
    path: str
    range: str | None
    time: float
    form: dict | None = None


class FileServer(ThreadingHTTPServer):
    """Serves `files`, and for a folder a listing. Each request for a path suffers its next fault:

    "drop" or "bad TLS" (after half of what is left), "busy" (429), "portal" (a page, with 200),
    "corrupt", "no ranges", or for a POST a status with its headers.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.requests = {}, defaultdict(list), []
        self.answer_form = self.tls = None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def add_with_md5(self, path, data):
        checksum = f"MD5({path.rpartition('/')[2]})= {hashlib.md5(data).hexdigest()}\n"
        self.files |= {path: data, f"{path}.md5": checksum.encode()}

    def use_tls(self, certificate, key):
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(certificate, key)
        self.url = self.url.replace("http:", "https:")

    def get_request(self):
        connection, address = super().get_request()
        return self.tls.wrap_socket(connection, True) if self.tls else connection, address

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_HEAD(self):
        data = self.server.files.get(unquote(self.path))
        self._send(404 if data is None else 200, b"", {"Content-Length": len(data or b"")})

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        form = {key: value for key, (value,) in form.items()}
        self.server.requests.append(Request(self.path, None, time.monotonic(), form))
        fault = self._next_fault(self.path)
        if isinstance(fault, tuple):
            return self._send(fault[0], b"", fault[1])
        return self._send(200, self.server.answer_form(dict(form)), fault=fault)

    def do_GET(self):
        path, files = unquote(self.path), self.server.files
        self.server.requests.append(Request(path, self.headers["Range"], time.monotonic()))
        fault = self._next_fault(path)
        if fault == "busy":
            return self._send(429, b"", {"Retry-After": 1})
        if fault == "portal":
            return self._send(200, PORTAL, {"Content-Type": "text/html"})
        if path.endswith("/"):
            names = ["../", *(name.removeprefix(path) for name in files if name.startswith(path))]
            return self._send(200, "".join(f'<a href="{n}">{n}</a>' for n in names).encode())
        if path not in files:
            return self._send(404, b"")
        data, status = files[path], 200
        headers = {"ETag": f'"{hashlib.md5(data).hexdigest()}"'}
        if self.headers["If-Range"] == headers["ETag"] and fault != "no ranges":
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
            headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
            data, status = data[start:], 206 if start < len(data) else 416
        if fault == "corrupt":
            data = data[::-1]
        return self._send(status, data, headers, fault)

    def _next_fault(self, path):
        return self.server.faults[path].pop(0) if self.server.faults[path] else None

    def _send(self, status, body, headers=None, fault=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault in ("drop", "bad TLS") else body)
        if fault == "bad TLS":  # a record that does not decrypt
            os.write(self.connection.fileno(), b"\x17\x03\x03\x00\x20" + bytes(32))
