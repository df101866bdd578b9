"""Stores the memory's units: one for each approved key, locale and source, and for each pair of a TMX file."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from psycopg.types.json import Json

from l10n_language.locales import Locale, parse_locale
from l10n_language.values import Value, form_of
from l10n_proto.runtime.v1.events_pb2 import Event
from l10n_proto.workflow.v1.memory_pb2 import Approvals
from l10n_proto.workflow.v1.translations_pb2 import Origin
from l10n_runtime.database import Session
from l10n_runtime.events.consumer import Consumer
from l10n_runtime.permissions import Scope
from l10n_runtime.row_sets import id_array
from l10n_runtime.transaction import MEMORY_TOPIC
from l10n_runtime.wire import batches, from_enum, value_of

MAX_FUZZY_LENGTH = 2000  # Comparing takes the square of the length, so a longer text matches only exactly.
MAX_SOURCE_TAG = 64


@dataclass(frozen=True, slots=True)
class Unit:
    name: str  # What a later unit of the same project and locales must have, to replace this one.
    source: Value | None
    target: Value | None
    origin: str
    version: int = 0


@dataclass(frozen=True, slots=True)
class Shelf:
    """Where units go."""

    project: Scope
    source_locale: Locale
    target_locale: Locale
    imported: bool


def digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


def store(session: Session, deliveries: Iterable[tuple[Shelf, datetime, Sequence[Unit]]]) -> None:
    texts: dict[str, tuple[str, str]] = {}
    for shelf, at, units in deliveries:
        for part in batches(units, lambda _: 1, 5000):
            _store_units(session, shelf, at, part, texts)
    if texts:
        _lock_sources(session)
    for rows in batches(texts.items(), lambda _: 1, 5000):
        session.execute(
            """
            INSERT INTO sources (digest, locale, text)
            SELECT (r->>0)::uuid, r->1->>0, r->1->>1 FROM jsonb_array_elements(%s::jsonb) r ON CONFLICT DO NOTHING
            """,
            [Json(rows)],
        )


def _store_units(
    session: Session, shelf: Shelf, at: datetime, units: Sequence[Unit], texts: dict[str, tuple[str, str]]
) -> None:
    source_locale, target_locale = shelf.source_locale.identity_key, shelf.target_locale.identity_key
    rows = []
    for unit in units:
        text_digest = None
        if unit.source is not None:
            text = form_of(unit.source, "other")
            text_digest = digest(source_locale, text)
            if len(text) <= MAX_FUZZY_LENGTH:
                texts[text_digest] = source_locale, text
        rows.append(
            {
                "id": digest(shelf.project.project_id, source_locale, target_locale, unit.name),
                "digest": text_digest,
                "source": unit.source,
                "target": unit.target,
                "origin": unit.origin,
                "version": unit.version,
            }
        )
    session.execute(
        """
        INSERT INTO units (project_id, workspace_id, source_tag, target_tag, target_locale, imported, at,
                           id, digest, source, target, origin, version)
        SELECT %s, %s, %s, %s, %s, %s, %s, r.* FROM json_to_recordset(%s)
            AS r (id uuid, digest uuid, source jsonb, target jsonb, origin text, version integer)
        ON CONFLICT (id, tenant_id) DO UPDATE
        SET digest = excluded.digest, source = excluded.source, target = excluded.target, origin = excluded.origin,
            version = excluded.version, at = excluded.at
        WHERE excluded.version > units.version OR (excluded.imported AND excluded.target <> units.target)
        """,
        [
            *(shelf.project.project_id, shelf.project.workspace_id),
            *(shelf.source_locale.content_form, shelf.target_locale.content_form, target_locale),
            *(shelf.imported, at, Json(rows)),
        ],
    )


def forget_imports(session: Session, project_id: str) -> int:
    removed = session.execute(
        "DELETE FROM units WHERE project_id = %s AND imported RETURNING digest", [project_id]
    ).fetchall()
    _lock_sources(session)
    session.execute(
        """
        DELETE FROM sources s
        WHERE digest = ANY (%s::uuid[]) AND (SELECT true FROM units WHERE digest = s.digest LIMIT 1) IS NULL
        """,
        [id_array({text_digest for (text_digest,) in removed})],
    )
    return len(removed)


def _lock_sources(session: Session) -> None:
    """A tenant's texts so commit in the order of their positions, and an index that reads on from one misses none."""
    session.execute("SELECT pg_advisory_xact_lock(hashtext('l10n memory'), hashtext(%s))", [session.tenant_id])


def _delivery(event: Event) -> tuple[Shelf, datetime, list[Unit]]:
    approvals = Approvals.FromString(event.payload)
    shelf = Shelf(
        Scope(approvals.workspace_id, approvals.project_id),
        parse_locale(approvals.source_locale, MAX_SOURCE_TAG),
        parse_locale(approvals.target_locale),
        imported=False,
    )
    units = [
        Unit(
            f"{change.key_id} {change.source_sha256}",
            value_of(change.source) if change.HasField("target") else None,
            value_of(change.target) if change.HasField("target") else None,
            from_enum(Origin, change.origin),
            change.version,
        )
        for change in approvals.changes
    ]
    return shelf, approvals.at.ToDatetime(UTC), units


def _apply(session: Session, events: Sequence[Event]) -> None:
    store(session, map(_delivery, events))


APPROVALS = Consumer(MEMORY_TOPIC, _apply)
