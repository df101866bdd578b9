"""One POST on one new connection: no proxy, no redirect, no second try."""

import http.client
import socket
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from functools import cached_property
from typing import NamedTuple, Protocol
from urllib.parse import urlsplit

from l10n_verifier.messages import MAX_RESPONSE_BYTES


class Reply(NamedTuple):
    status: int
    headers: tuple[tuple[str, str], ...]
    body: bytes


class Transport(Protocol):
    def post(self, url: str, headers: Mapping[str, str], body: bytes, *, timeout: float) -> Reply: ...


class HTTPTransport:
    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        """Without `tls`, a server's certificate and name are checked against the system's authorities."""
        self._given_tls = tls

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return self._given_tls or ssl.create_default_context()

    def post(self, url: str, headers: Mapping[str, str], body: bytes, *, timeout: float) -> Reply:
        deadline, parts = time.monotonic() + timeout, urlsplit(url)
        host = parts.hostname or ""
        connection = (
            http.client.HTTPSConnection(host, parts.port or 443, timeout=timeout, context=self._tls)
            if parts.scheme == "https"
            else http.client.HTTPConnection(host, parts.port or 80, timeout=timeout)
        )
        with closing(connection):
            connection.connect()
            # A socket's timeout is for each read, so a server that sends a byte at a time would never reach it.
            alarm = threading.Timer(deadline - time.monotonic(), _cut_off, [connection.sock])
            alarm.daemon = True
            alarm.start()
            try:
                connection.request("POST", parts.path, body, {**headers, "Connection": "close"})
                with connection.getresponse() as response:
                    content = response.read(MAX_RESPONSE_BYTES + 1) if response.status == 200 else b""
            finally:
                alarm.cancel()
        if time.monotonic() >= deadline:
            raise TimeoutError
        return Reply(response.status, tuple(response.getheaders()), content)


def _cut_off(connected: socket.socket) -> None:
    with suppress(OSError):
        # Not the TLS socket's own method, which changes its state under the thread that reads.
        socket.socket.shutdown(connected, socket.SHUT_RDWR)
