"""The consumer's side: applies each event once, in the transaction that notes its id, and then confirms it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import psycopg
from nats.aio.msg import Msg
from nats.js.api import ConsumerConfig

from l10n_proto.runtime.v1.events_pb2 import Confirmation, Delivery, Event
from l10n_runtime import logs, tracing
from l10n_runtime.database import Database, Session
from l10n_runtime.events import inbox
from l10n_runtime.events.bus import Bus


@dataclass(frozen=True, slots=True)
class Consumer:
    """`apply` gets one tenant's unseen events. After an outage they may come in any order."""

    topic: str
    apply: Callable[[Session, Sequence[Event]], None]

    async def run(self, database: Database, bus: Bus) -> None:
        await bus.connected.wait()
        while True:
            try:
                await self._consume(database, bus)
            except Exception as error:
                logs.log_failure("consumer_failed", error, topic=self.topic)
                await asyncio.sleep(0.5)

    async def _consume(self, database: Database, bus: Bus) -> None:
        """Returns after a quiet spell, which is also how a deleted stream looks, so that it is made again."""
        await bus.ensure_stream()
        subscription = await bus.jetstream.pull_subscribe(
            bus.subject("events", self.topic),
            durable=self.topic,
            stream=bus.stream,
            config=ConsumerConfig(ack_wait=5, max_deliver=3),
        )
        try:
            while True:
                for message in await subscription.fetch(timeout=2):
                    await self._receive(message, database, bus)
        except TimeoutError:
            return
        finally:
            await subscription.unsubscribe()

    async def _receive(self, message: Msg, database: Database, bus: Bus) -> None:
        delivery = Delivery.FromString(message.data)
        # What fails is not confirmed, so its producer sends it again after a pause. Other tenants need not wait.
        with logs.failure_logged("delivery_failed", topic=self.topic, tenant_id=delivery.tenant_id):
            await asyncio.to_thread(self._commit, delivery, database)
            done = Confirmation(tenant_id=delivery.tenant_id, event_ids=[event.id for event in delivery.events])
            await bus.client.publish(bus.subject("confirm", delivery.producer), done.SerializeToString())
        await message.ack()

    def _commit(self, delivery: Delivery, database: Database) -> None:
        spans = [
            tracing.begin(f"process {self.topic}", e.traceparent, "CONSUMER") for e in delivery.events if e.traceparent
        ]
        applied = False
        try:
            applied = self._apply_or_park(delivery, delivery.events, database)
        finally:
            for span in filter(None, spans):
                tracing.end(span, {"messaging.system": "nats"}, failed=not applied)

    def _apply_or_park(self, delivery: Delivery, events: Sequence[Event], database: Database) -> bool:
        """An event that fails by itself is set aside, so that it holds up neither the others nor the tenant's reads."""
        try:
            with database.session(delivery.tenant_id) as session:
                if unseen := inbox.note_unseen(session, self.topic, delivery.producer, events):
                    self.apply(session, unseen)
        except Exception as error:
            if _may_pass(error):
                raise
            if len(events) > 1:
                return all([self._apply_or_park(delivery, [event], database) for event in events])  # noqa: C419
            logs.log_failure("event_parked", error, topic=self.topic, tenant_id=delivery.tenant_id, id=events[0].id)
            with database.session(delivery.tenant_id) as session:
                inbox.park(session, self.topic, inbox.note_unseen(session, self.topic, delivery.producer, events))
            return False
        return True

    def retry_parked(self, database: Database) -> None:
        """They go through once the cause is mended, as by an upgrade."""
        for tenant_id in database.tenants_from("tenants_with_parked_events"):
            with database.session(tenant_id) as session:
                event_ids = inbox.parked_ids(session, self.topic)
            for event_id in event_ids:
                with (
                    logs.failure_logged("event_still_parked", topic=self.topic, tenant_id=tenant_id, id=event_id),
                    database.session(tenant_id) as session,
                ):
                    if event := inbox.unpark(session, event_id):
                        self.apply(session, [event])


def _may_pass(error: Exception) -> bool:
    """An outage, a deadlock or a timeout. Class 54 is a value past one of PostgreSQL's limits."""
    return isinstance(error, psycopg.OperationalError) and not (error.sqlstate or "").startswith("54")
