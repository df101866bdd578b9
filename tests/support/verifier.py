"""Someone else's receipt verifier, on loopback, with or without TLS."""

import datetime
import ssl
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.bindings import answer_to, canonical

JSON = ("Content-Type", "application/json")


def http_reply(body=b"", status=200, headers=None):
    headers = [JSON, ("Content-Length", len(body))] if headers is None else headers
    lines = [f"HTTP/1.1 {status} Status", *(f"{name}: {value}" for name, value in headers), "", ""]
    return "\r\n".join(lines).encode() + body


def verdict(verified):
    return lambda body: http_reply(canonical(answer_to(body, verified)))


def write_certificate(path):
    """A key and a certificate for the name localhost, which is its own authority."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + certificate.public_bytes(pem))
    return path


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes
    at: float


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append(Received(self.path, dict(self.headers), body, time.monotonic()))
        reply = self.server.reply(body)
        for piece in [reply] if isinstance(reply, bytes) else reply:
            self.wfile.write(piece)


class Verifier(ThreadingHTTPServer):
    """`reply` turns a request's body into the bytes to send back, or into pieces of them."""

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.certificate, self._tls = certificate, None
        if certificate:
            self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            self._tls.load_cert_chain(certificate)
        self.url = f"{'https://localhost' if certificate else 'http://127.0.0.1'}:{self.server_port}/verify"
        self.reset()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def reset(self):
        self.reply, self.received, self.connections = verdict(True), [], 0

    def finish_request(self, request, address):
        self.connections += 1
        with suppress(OSError), self._tls.wrap_socket(request, server_side=True) if self._tls else request as stream:
            super().finish_request(stream, address)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
