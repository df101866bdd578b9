"""The producer's side: sends outbox rows to JetStream, and deletes those that the consumer confirms."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress

import nats.errors
from nats.aio.msg import Msg
from nats.js.errors import NoStreamResponseError

from l10n_proto.runtime.v1.events_pb2 import Confirmation, Delivery, Event, FlushRequest
from l10n_runtime import logs
from l10n_runtime.database import Database
from l10n_runtime.events.bus import FLUSH_SECONDS, FLUSHED, Bus
from l10n_runtime.wire import batches

_GATHER_SECONDS = 0.1  # Writes that come together share one message. A reader does not wait for this: it flushes.
_SWEEP_SECONDS = 1.0
_ROWS = 200
_MESSAGE_BYTES = 512 << 10


class Relay:
    def __init__(self, service: str, database: Database, bus: Bus) -> None:
        self._service, self._database, self._bus = service, database, bus
        self._loop = asyncio.get_running_loop()
        self._written = asyncio.Event()
        self._flushes: set[asyncio.Task[None]] = set()

    def wake(self) -> None:
        """Called from any thread after a commit that wrote events."""
        if not self._written.is_set():
            self._loop.call_soon_threadsafe(self._written.set)

    async def run(self) -> None:
        await self._bus.connected.wait()
        await self._bus.serve("confirm", self._service, self._on_confirmation)
        await self._bus.serve("flush", self._service, self._on_flush)
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._written.wait(), _SWEEP_SECONDS)
                await asyncio.sleep(_GATHER_SECONDS)
            self._written.clear()
            try:
                for tenant_id in await asyncio.to_thread(self._database.tenants_from, "tenants_with_due_events"):
                    if await self._send(tenant_id) == _ROWS:
                        self._written.set()
            except Exception as error:
                logs.log_failure("relay_failed", error)

    async def _send(self, tenant_id: str, awaited_topic: str | None = None) -> int:
        if not self._bus.client.is_connected:
            return 0
        by_topic = await asyncio.to_thread(self._claim, tenant_id, awaited_topic)
        for topic, events in by_topic.items():
            for batch in batches(events, Event.ByteSize, _MESSAGE_BYTES):
                delivery = Delivery(producer=self._service, tenant_id=tenant_id, events=batch).SerializeToString()
                try:
                    await self._bus.jetstream.publish(self._bus.subject("events", topic), delivery)
                except NoStreamResponseError:
                    await self._bus.ensure_stream()
                    await self._bus.jetstream.publish(self._bus.subject("events", topic), delivery)
        return sum(map(len, by_topic.values()))

    def _claim(self, tenant_id: str, awaited_topic: str | None) -> dict[str, list[Event]]:
        """Rows to send now. Unconfirmed ones come due after a growing pause, which a waiting reader cuts short."""
        due = "topic = %(topic)s AND sent_at < now() - interval '2 seconds'" if awaited_topic else "due_at <= now()"
        by_topic = defaultdict(list)
        with self._database.session(tenant_id) as session:
            session.execute("SET LOCAL synchronous_commit = off")  # Losing this only means sending twice.
            for event_id, topic, payload, traceparent in session.execute(
                f"""
                WITH claimed AS (
                    UPDATE outbox SET sent_at = now(), attempts = attempts + 1,
                                      due_at = now() + interval '4 seconds' * 2 ^ least(attempts, 4)
                    WHERE id = ANY (ARRAY(
                        SELECT id FROM outbox WHERE {due} ORDER BY position LIMIT {_ROWS} FOR UPDATE SKIP LOCKED))
                    RETURNING position, id, topic, payload, traceparent)
                SELECT id, topic, payload, traceparent FROM claimed ORDER BY position
                """,
                {"topic": awaited_topic},
            ):
                by_topic[topic].append(Event(id=event_id, payload=payload, traceparent=traceparent))
        return by_topic

    async def _on_confirmation(self, message: Msg) -> None:
        await asyncio.to_thread(self._delete, Confirmation.FromString(message.data))

    def _delete(self, confirmation: Confirmation) -> None:
        with self._database.session(confirmation.tenant_id) as session:
            session.execute("SET LOCAL synchronous_commit = off")
            session.execute("DELETE FROM outbox WHERE id = ANY (%s::uuid[])", [list(confirmation.event_ids)])

    async def _on_flush(self, message: Msg) -> None:
        if not message.data:  # Only asks whether anyone is there.
            await message.respond(b"")
            return
        # In a task of its own, so that one tenant's backlog does not hold up another's read.
        task = asyncio.create_task(self._answer_flush(message))
        self._flushes.add(task)
        task.add_done_callback(self._flushes.discard)

    async def _answer_flush(self, message: Msg) -> None:
        try:
            flushed = await self._flush(FlushRequest.FromString(message.data))
        except Exception as error:
            logs.log_failure("flush_failed", error)
            flushed = False
        with suppress(nats.errors.Error):
            await message.respond(FLUSHED if flushed else b"")

    async def _flush(self, request: FlushRequest) -> bool:
        give_up_at, pause = time.monotonic() + FLUSH_SECONDS, 0.003
        # Rows written from here on have higher positions, so steady writing cannot keep the reader waiting.
        last = await asyncio.to_thread(self._last_pending, request, None)
        while last is not None:
            if time.monotonic() > give_up_at:
                return False
            if await self._send(request.tenant_id, request.topic) < _ROWS:
                await asyncio.sleep(pause)
                pause = min(pause * 1.5, 0.1)
            last = await asyncio.to_thread(self._last_pending, request, last)
        return True

    def _last_pending(self, request: FlushRequest, up_to: int | None) -> int | None:
        with self._database.session(request.tenant_id) as session:
            position: int | None = session.value(
                "SELECT max(position) FROM outbox WHERE topic = %s AND position <= coalesce(%s, position)",
                [request.topic, up_to],
            )
            return position
