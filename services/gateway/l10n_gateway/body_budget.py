"""Bodies are held in memory until their request is answered, so their total is bounded, and so is their time."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from l10n_runtime.errors import InvalidError, UnavailableError
from l10n_runtime.metrics import Metric

_SMALL_BYTES = 64 << 10  # Such a body is never refused, so edits go on while uploads are shed.
_ARRIVAL_SECONDS = 600
_HELD = Metric("Gauge", "l10n_http_body_bytes", "What the gateway holds of running requests' bodies.")


class BodyBudget:
    """Counts bytes as they arrive: a length that is only announced holds nothing back from others."""

    def __init__(self, app: ASGIApp, budget: int) -> None:
        self._app, self._budget, self._held = app, budget, 0

    def _count(self, change: int) -> None:
        self._held += change
        _HELD.record(self._held)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] == "GET":
            await self._app(scope, receive, send)
            return
        size = 0
        give_up_at: float | None = asyncio.get_running_loop().time() + _ARRIVAL_SECONDS

        async def receive_within_budget() -> Message:
            nonlocal size, give_up_at
            try:
                async with asyncio.timeout_at(give_up_at):
                    message = await receive()
            except TimeoutError:
                raise InvalidError("invalid_body", f"The body did not arrive in {_ARRIVAL_SECONDS} seconds.") from None
            if not message.get("more_body"):
                give_up_at = None
            size += (piece := len(message.get("body", b"")))
            self._count(piece)
            if piece and self._held > self._budget and size > _SMALL_BYTES:
                # Given back now, or every other upload would be refused too before this one's answer is out.
                self._count(-size)
                size = 0
                detail = "Too many large requests are running. Send this one again, with the same Idempotency-Key."
                raise UnavailableError("service_unavailable", detail, headers={"Retry-After": "5"})
            return message

        try:
            await self._app(scope, receive_within_budget, send)
        finally:
            self._count(-size)
