"""Relays before a real API server, for the faults that it cannot be made to show by itself."""

import base64
import contextlib
import http.client
import json
import re
import socket
import socketserver
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def server_context(plane):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(plane.server_cert, plane.server_key)
    return context


def accept_connect(client, logins):
    request = client.recv(65536).decode()
    if login := re.search(r"Proxy-Authorization: Basic (\S+)", request):
        logins.append(base64.b64decode(login[1]).decode())
    client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
    return request.split()[1]


def accept_socks(client):
    """With no login, and for a host that is given by name."""
    client.recv(256)
    client.sendall(b"\x05\x00")
    request = client.recv(512)
    client.sendall(b"\x05\x00\x00\x01" + bytes(6))
    return f"{request[5:-2].decode()}:{int.from_bytes(request[-2:])}"


class Background:
    """Serves on a thread for the length of a `with` block."""

    daemon_threads = True
    block_on_close = False
    request_queue_size = 128

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Connections are cut on purpose here."""


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, self.path, self.headers))
        self.server.handle_exchange(self)

    do_GET = do_POST = do_PATCH = do_DELETE = serve

    def forward(self, **headers):
        plane = self.server.plane
        with contextlib.closing(
            http.client.HTTPSConnection("127.0.0.1", plane.port, context=self.server.trust)
        ) as upstream:
            upstream.request(self.command, self.path, self.body or None, {**self.headers, **headers})
            answer = upstream.getresponse()
            relayed = ("Content-Type", "Content-Encoding", "Location")
            kept = {name: value for name, value in answer.getheaders() if name in relayed}
            return answer.status, answer.read(), kept

    def answer(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {**(headers or {}), "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def relay(self, **headers):
        self.answer(*self.forward(**headers))

    def refuse(self, status, message, headers=None):
        self.answer(
            status, json.dumps({"kind": "Status", "code": status, "message": message}).encode(), headers
        )

    def hang_up(self):
        self.close_connection = True

    def log_message(self, *_):
        pass


class FaultProxy(Background, ThreadingHTTPServer):
    """Speaks only HTTP/1.1. A test replaces `handle_exchange`."""

    def __init__(self, plane, tls=True):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.plane, self.seen, self.handle_exchange = plane, [], Exchange.relay
        self.trust = ssl.create_default_context(cafile=plane.ca_file)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            context = server_context(plane)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def on(self, method, fault, times=None, path=""):
        """Runs `fault(exchange)` for the first `times` requests that match, and relays the rest."""
        left = iter(range(times or 1_000_000))

        def handle(exchange):
            matches = exchange.command == method and path in exchange.path
            (fault if matches and next(left, None) is not None else Exchange.relay)(exchange)

        self.handle_exchange = handle

    def count(self, method):
        return sum(seen[0] == method for seen in self.seen)


class Tunnel(Background, socketserver.ThreadingTCPServer):
    """Passes bytes on, so HTTP/2 goes through. Each connection may fail after so many from the client.

    With a `proxy_scheme` it notes where it is asked to connect, but always leads to the control plane.
    """

    def __init__(self, plane, cut_after=None, first_falls_silent_after=None, proxy_scheme=None):
        super().__init__(("127.0.0.1", 0), None)
        self.plane, self.cut_after, self.silent_after = plane, cut_after, first_falls_silent_after
        self.proxy_scheme, self.targets, self.logins = proxy_scheme, [], []
        self.address = f"127.0.0.1:{self.server_address[1]}"

    def finish_request(self, client, _):
        silent_after, self.silent_after = self.silent_after, None
        if self.proxy_scheme == "https":
            client = server_context(self.plane).wrap_socket(client, server_side=True)
        if self.proxy_scheme == "socks5":
            self.targets.append(accept_socks(client))
        elif self.proxy_scheme:
            self.targets.append(accept_connect(client, self.logins))
        with socket.create_connection(("127.0.0.1", self.plane.port)) as server:
            threading.Thread(target=self.carry_answers, args=(server, client), daemon=True).start()
            carried = 0
            while (data := client.recv(16384)) and carried < (self.cut_after or carried + 1):
                carried += len(data)
                if carried <= (silent_after or carried):
                    server.sendall(data)
            server.shutdown(socket.SHUT_RDWR)

    @staticmethod
    def carry_answers(server, client):
        with contextlib.suppress(OSError):
            while data := server.recv(65536):
                client.sendall(data)
