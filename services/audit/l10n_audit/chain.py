"""A tenant's chain in the database."""

from collections.abc import Iterable
from datetime import UTC, datetime

import orjson

from l10n_chain.events import NO_HASH, Event, event_hash
from l10n_proto.runtime.v1.events_pb2 import AuditBatch
from l10n_runtime.database import Session
from l10n_runtime.ids import new_ids


def time_text(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%S.%f}Z"


def lock(session: Session) -> None:
    """Keeps every other replica from appending to this chain until the transaction ends."""
    session.execute("SELECT pg_advisory_xact_lock(hashtext('l10n audit chain'), hashtext(%s))", [session.tenant_id])


def head(session: Session) -> tuple[int, str]:
    """The last seq and hash. They outlive their event, so that new events do not paper over a cut tail."""
    row = session.execute("""
        SELECT seq, hash FROM heads
        UNION ALL (SELECT seq, encode(hash, 'hex') FROM events ORDER BY seq DESC LIMIT 1)
        ORDER BY seq DESC LIMIT 1
    """).fetchone()
    return (row[0], row[1]) if row else (0, NO_HASH)


def append(session: Session, batches: Iterable[AuditBatch]) -> None:
    """The caller holds the lock."""
    seq, last_hash = head(session)
    rows = []
    for batch in batches:
        shared = time_text(batch.occurred_at.ToDatetime(UTC)), batch.actor_kind, batch.actor_id, batch.request_id
        for event_id, entry in zip(new_ids(len(batch.entries)), batch.entries, strict=True):
            # PostgreSQL would refuse U+0000, and the tenant's log would be stuck at this event.
            target_id = entry.target_id.replace("\0", "\ufffd")
            fields = event_id, *shared, entry.action, entry.target_type, target_id, entry.payload.decode(), last_hash
            seq += 1
            last_hash = event_hash(session.tenant_id, seq, fields)
            rows.append((seq, *fields, last_hash))
    # One JSON parameter, as the driver takes longer to write twelve arrays than PostgreSQL takes to insert them.
    session.execute(
        """
        INSERT INTO events (seq, event_id, occurred_at, actor_kind, actor_id, request_id,
                            action, target_type, target_id, payload, prev_hash, hash)
        SELECT (e->0)::bigint, (e->>1)::uuid, e->>2, e->>3, e->>4, e->>5,
               e->>6, e->>7, e->>8, (e->>9)::json, decode(e->>10, 'hex'), decode(e->>11, 'hex')
        FROM jsonb_array_elements(%s::jsonb) e
        """,
        [orjson.dumps(rows).decode()],
    )
    session.execute(
        """
        INSERT INTO heads (seq, hash) VALUES (%s, %s)
        ON CONFLICT (tenant_id) DO UPDATE SET seq = excluded.seq, hash = excluded.hash
        """,
        [seq, last_hash],
    )


def events_after(session: Session, after_seq: int, limit: int) -> list[Event]:
    # The planner may take the tenant to have few events, and would then sort them all for each page.
    session.execute("SET LOCAL enable_sort = off")
    rows = session.execute(
        """
        SELECT seq, event_id, occurred_at, actor_kind, actor_id, request_id,
               action, target_type, target_id, payload::text, encode(prev_hash, 'hex'), encode(hash, 'hex')
        FROM events WHERE seq > %s ORDER BY seq LIMIT %s
        """,
        [after_seq, limit],
    )
    return list(map(Event._make, rows.fetchall()))
