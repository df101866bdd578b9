"""Turns the batches that arrive from producers into the chain, in an order that respects cause and effect.

Batches arrive in any order. But if request A was answered before B was sent, A was committed before B's
`occurred_at`. So once every producer has been flushed, nothing that had to precede a batch seen before that flush
is still on its way, and sorting by `occurred_at` puts it first.
"""

import random
from collections.abc import Sequence
from datetime import UTC, datetime

from l10n_audit import chain
from l10n_proto.runtime.v1.events_pb2 import AuditBatch, Event
from l10n_runtime import logs
from l10n_runtime.database import Database, Session
from l10n_runtime.errors import UnavailableError
from l10n_runtime.events.bus import Bus
from l10n_runtime.settings import SERVICES
from l10n_runtime.transaction import AUDIT_TOPIC

_PRODUCERS = [name for name in SERVICES if name != "audit"]
# What one transaction seals at most, so that a backlog takes no more memory than a moment's writes.
_BATCHES, _BYTES = 2000, 1 << 20


def store_arrivals(session: Session, events: Sequence[Event]) -> None:
    payloads = [event.payload for event in events]
    batches = list(map(AuditBatch.FromString, payloads))
    session.execute(
        """
        INSERT INTO arrivals (occurred_at, part, batch)
        SELECT * FROM unnest(%b::timestamptz[], %b::integer[], %b::bytea[])
        """,
        [[batch.occurred_at.ToDatetime(UTC) for batch in batches], [batch.part for batch in batches], payloads],
    )


class Sealer:
    def __init__(self, database: Database, bus: Bus, patience_seconds: float) -> None:
        self._database, self._bus, self._patience_seconds = database, bus, patience_seconds

    def catch_up(self, tenant_id: str) -> None:
        """Returns once the chain holds every write that was acknowledged before the call. 503 if it cannot."""
        self._bus.catch_up(tenant_id, AUDIT_TOPIC, _PRODUCERS)
        self._seal_arrived(tenant_id)

    def seal_all(self) -> None:
        """The background round. An event that waits is not yet protected, so none waits long for a silent producer."""
        tenants = self._database.tenants_from("tenants_with_arrivals")
        random.shuffle(tenants)  # So that one tenant's trouble does not always come before the others' turn.
        producers_answer = True
        for tenant_id in tenants:
            with logs.failure_logged("sealing_failed", tenant_id=tenant_id):
                if producers_answer:
                    try:
                        self._seal_arrived(tenant_id)
                    except UnavailableError:
                        producers_answer = False
                if not producers_answer and (cut_off := self._newest_arrival(tenant_id, self._patience_seconds)):
                    logs.log("sealing_without_flush", tenant_id=tenant_id)
                    self._seal_up_to(tenant_id, cut_off)

    def _seal_arrived(self, tenant_id: str) -> None:
        if cut_off := self._newest_arrival(tenant_id):
            self._bus.catch_up(tenant_id, AUDIT_TOPIC, _PRODUCERS)
            self._seal_up_to(tenant_id, cut_off)

    def _newest_arrival(self, tenant_id: str, waited_seconds: float | None = None) -> datetime | None:
        with self._database.session(tenant_id) as session:
            newest: datetime | None = session.value(
                """
                SELECT max(occurred_at) FROM arrivals
                WHERE received_at <= coalesce(now() - make_interval(secs => %s), 'infinity')
                """,
                [waited_seconds],
            )
            return newest

    def _seal_up_to(self, tenant_id: str, cut_off: datetime) -> None:
        more = True
        while more:
            with self._database.session(tenant_id) as session:
                chain.lock(session)
                if batches := _take_oldest(session, cut_off):
                    chain.append(session, batches)
                more = session.value("SELECT EXISTS (SELECT FROM arrivals WHERE occurred_at <= %s)", [cut_off])


def _take_oldest(session: Session, cut_off: datetime) -> list[AuditBatch]:
    rows = session.connection.execute(
        """
        WITH oldest AS (
            SELECT id, sum(length(batch)) OVER (ORDER BY occurred_at, part, id) - length(batch) AS bytes_before
            FROM arrivals WHERE occurred_at <= %s ORDER BY occurred_at, part, id LIMIT %s
        ), taken AS (
            DELETE FROM arrivals WHERE id = ANY (ARRAY(SELECT id FROM oldest WHERE bytes_before < %s)) RETURNING *
        )
        SELECT batch FROM taken ORDER BY occurred_at, part, id
        """,
        [cut_off, _BATCHES, _BYTES],
        binary=True,
    )
    return [AuditBatch.FromString(batch) for (batch,) in rows]
