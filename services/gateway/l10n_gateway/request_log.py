"""Gives each request an id and a log line, and makes sure that even a crash is answered as a problem."""

import re
import secrets
import time

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from l10n_gateway.problems import problem_response
from l10n_runtime import logs, tracing
from l10n_runtime.errors import internal_error
from l10n_runtime.metrics import Metric

_REQUEST_ID = re.compile(r"[A-Za-z0-9._-]{1,64}")
_REQUESTS = Metric("Histogram", "l10n_http_request_seconds", "HTTP requests.", "method", "route", "status")


class RequestLog:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began, status = time.monotonic(), 0
        request_headers = Headers(scope=scope)
        span = tracing.begin("request", request_headers.get(tracing.HEADER, "")) if tracing.is_on() else None
        given = request_headers.get("x-request-id", "")
        request_id = given if _REQUEST_ID.fullmatch(given) else secrets.token_hex(16)
        logs.request_id.set(request_id)

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = [(b"x-request-id", request_id.encode()), (b"x-content-type-options", b"nosniff")]
                if not any(name == b"cache-control" for name, _ in message["headers"]):
                    headers.append((b"cache-control", b"no-store"))
                message["headers"] = [*message["headers"], *headers]
            await send(message)

        try:
            await self._app(scope, receive, send_with_headers)
        except Exception as error:
            logs.log_failure("request_failed", error)
            if not status:
                await problem_response(internal_error())(scope, receive, send_with_headers)
        finally:
            # The route's pattern, as the path and the query hold what users typed.
            route = getattr(scope.get("route"), "path", None)
            method, seconds = scope["method"], time.monotonic() - began
            logs.log("request", method=method, route=route, status=status, ms=round(seconds * 1000, 1))
            _REQUESTS.record(seconds, method, route or "", status)
            if span:
                span.update_name(f"{method} {route}" if route else method)
                facts = {"http.request.method": method, "http.route": route or "", "http.response.status_code": status}
                tracing.end(span, facts | {"l10n.request_id": request_id}, failed=status >= 500)
