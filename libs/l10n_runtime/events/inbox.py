"""What a consumer has seen, so that it applies nothing twice; and what it could not apply, so that nothing is lost."""

from collections.abc import Sequence

from l10n_proto.runtime.v1.events_pb2 import Event
from l10n_runtime import logs
from l10n_runtime.database import Database, Session
from l10n_runtime.events.bus import Bus


def note_unseen(session: Session, topic: str, producer: str, events: Sequence[Event]) -> list[Event]:
    event_ids = [event.id for event in events]
    noted = session.execute(
        "INSERT INTO inbox (topic, producer, event_id) SELECT %s, %s, unnest(%s::uuid[]) "
        "ON CONFLICT DO NOTHING RETURNING event_id",
        [topic, producer, event_ids],
    )
    unseen = {event_id for (event_id,) in noted}
    if len(unseen) < len(events):
        session.execute("UPDATE inbox SET received_at = now() WHERE event_id = ANY (%s::uuid[])", [event_ids])
    return [event for event in events if event.id in unseen]


def park(session: Session, topic: str, events: Sequence[Event]) -> None:
    for event in events:
        session.execute(
            "INSERT INTO parked_events (event_id, topic, payload) VALUES (%s, %s, %b)", [event.id, topic, event.payload]
        )


def parked_ids(session: Session, topic: str) -> list[str]:
    rows = session.execute("SELECT event_id FROM parked_events WHERE topic = %s ORDER BY parked_at", [topic])
    return [event_id for (event_id,) in rows]


def unpark(session: Session, event_id: str) -> Event | None:
    payload = session.blob("DELETE FROM parked_events WHERE event_id = %s RETURNING payload", [event_id])
    return None if payload is None else Event(id=event_id, payload=payload)


def prune(database: Database, bus: Bus) -> None:
    """Forgets the events that can never come again.

    Age alone does not show that: a producer that was down may still hold the row. A flush has it send what it holds,
    which makes those entries new again. What is still old after that is in no outbox, and too old for the stream.
    """
    is_old = "received_at < now() - interval '7 days'"
    for tenant_id in database.tenants_from("tenants_with_old_inbox"):
        with database.session(tenant_id) as session:
            sources = session.execute(f"SELECT DISTINCT topic, producer FROM inbox WHERE {is_old}").fetchall()
        for topic, producer in sources:
            with logs.failure_logged("pruning_failed", tenant_id=tenant_id):
                bus.catch_up(tenant_id, topic, [producer])
                with database.session(tenant_id, seconds=600) as session:
                    session.execute(
                        f"DELETE FROM inbox WHERE topic = %s AND producer = %s AND {is_old}", [topic, producer]
                    )
