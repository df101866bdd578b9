"""The NATS connection, the stream, and the names of subjects."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js.api import DiscardPolicy, RetentionPolicy
from nats.js.errors import NotFoundError

from l10n_proto.runtime.v1.events_pb2 import FlushRequest
from l10n_runtime import logs
from l10n_runtime.errors import unavailable

FLUSHED = b"flushed"
FLUSH_SECONDS = 8.0
_RESTART_SECONDS = 2.0  # How long a flush waits for a producer, or for NATS, that is not there.


class Bus:
    def __init__(self, url: str, namespace: str, replicas: int = 1) -> None:
        self._url, self._replicas = url, replicas
        self.stream = namespace
        self.client = Client()
        self.jetstream = self.client.jetstream(timeout=2)
        self.connected = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def subject(self, kind: str, name: str) -> str:
        return f"{self.stream}.{kind}.{name}"

    async def run(self) -> None:
        """Connects, however long that takes, and reconnects. Returns only if the client has given up for good."""
        closed = asyncio.Event()

        async def report(error: Exception) -> None:
            logs.log("nats_error", error=type(error).__qualname__)

        async def on_close() -> None:
            closed.set()

        await self.client.connect(
            self._url,
            error_cb=report,
            closed_cb=on_close,
            max_reconnect_attempts=-1,
            reconnect_time_wait=1,
            ping_interval=10,
        )
        self.connected.set()
        await closed.wait()

    async def serve(self, kind: str, name: str, callback: Callable[[Msg], Awaitable[None]]) -> None:
        """One replica of the service gets each message."""
        await self.client.subscribe(self.subject(kind, name), queue=name, cb=callback)

    async def ensure_stream(self) -> None:
        """One that exists is left as it is, as its operator may have changed it."""
        with suppress(NotFoundError):
            await self.jetstream.stream_info(self.stream)
            return
        # The limits may drop messages: their producers send them again.
        await self.jetstream.add_stream(
            name=self.stream,
            subjects=[self.subject("events", "*")],
            retention=RetentionPolicy.WORK_QUEUE,
            discard=DiscardPolicy.OLD,
            max_age=600,
            max_bytes=256 << 20,
            num_replicas=self._replicas,
        )

    def catch_up(self, tenant_id: str, topic: str, producers: Iterable[str]) -> None:
        """Blocks until the topic's consumer has committed all that the producers wrote before now. 503 if it cannot."""
        request = FlushRequest(tenant_id=tenant_id, topic=topic).SerializeToString()

        async def flush_all() -> bool:
            return all(await asyncio.gather(*(self._flush(producer, request) for producer in producers)))

        if not asyncio.run_coroutine_threadsafe(flush_all(), self._loop).result(FLUSH_SECONDS * 2):
            raise unavailable("event bus, or a service that writes to it,")

    async def _flush(self, producer: str, request: bytes) -> bool:
        give_up_at = time.monotonic() + _RESTART_SECONDS
        while time.monotonic() < give_up_at:
            try:
                if self.client.is_connected:
                    return await self._ask(self.subject("flush", producer), request) == FLUSHED
            except nats.errors.NoRespondersError:
                pass
            except nats.errors.Error:
                return False
            await asyncio.sleep(0.05)
        return False

    async def _ask(self, subject: str, request: bytes) -> bytes:
        """A backlog may take long to flush, but silence ends the wait: an empty request is answered at once."""
        reply = asyncio.create_task(self.client.request(subject, request, FLUSH_SECONDS))
        try:
            while not (await asyncio.wait([reply], timeout=0.5))[0]:
                await self.client.request(subject, b"", _RESTART_SECONDS)
            return reply.result().data
        finally:
            reply.cancel()
