"""The consumer's side: applies each event once, in the transaction that notes its id, and then confirms it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nats.aio.msg import Msg
from nats.js.api import ConsumerConfig

from l10n_proto.runtime.v1.events_pb2 import Confirmation, Delivery, Event
from l10n_runtime import logs
from l10n_runtime.database import Database, Session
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
        with database.session(delivery.tenant_id) as session:
            noted = session.execute(
                "INSERT INTO inbox (event_id) SELECT unnest(%s::uuid[]) ON CONFLICT DO NOTHING RETURNING event_id",
                [[event.id for event in delivery.events]],
            )
            unseen = {event_id for (event_id,) in noted}
            if unseen:
                self.apply(session, [event for event in delivery.events if event.id in unseen])
