"""The private port, for Prometheus and for probes: /metrics, /healthz and /readyz. Imported only where it is set."""

import asyncio
import socket
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from l10n_runtime import logs, metrics
from l10n_runtime.startup import StartupError


def serve_monitor(host: str, port: int, is_ready: Callable[[], bool], measure: Callable[[], object]) -> None:
    """Alive means that the calling event loop still turns. `measure` sets the gauges, before each scrape."""
    loop = asyncio.get_running_loop()

    def is_alive() -> bool:
        try:
            return asyncio.run_coroutine_threadsafe(asyncio.sleep(0, True), loop).result(5)
        except TimeoutError:
            return False

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            body, status = b"", 404
            if self.path == "/metrics":
                with logs.failure_logged("measuring_failed"):
                    measure()
                body, status = generate_latest(), 200
            elif check := {"/healthz": is_alive, "/readyz": is_ready}.get(self.path):
                status = 200 if check() else 503
            self.send_response(status)
            self.send_header("Content-Type", CONTENT_TYPE_LATEST)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    metrics.enable()
    try:
        Thread(target=Server((host, port), Handler).serve_forever, daemon=True).start()
    except OSError as error:
        raise StartupError(f"L10N_METRICS_PORT: {error.strerror}.") from None
