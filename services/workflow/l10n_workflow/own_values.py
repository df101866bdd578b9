"""A locale's own numbers, flags and references, which an export has in place of the source's. They are opaque here."""

from collections.abc import Mapping

from psycopg.types.json import Jsonb

from l10n_runtime.database import Session


def store_own_values(
    session: Session, file_id: str, locale: str, literals: Mapping[str, str], *, replace: bool
) -> None:
    """Adds to the stored ones unless told to replace them, as a file may be partial. The locale must be locked."""
    stored = read_own_values(session, file_id, locale)
    if (wanted := dict(literals) if replace else {**stored, **literals}) != stored:
        session.execute(
            """
            INSERT INTO own_values AS o (file_id, locale, literals) VALUES (%s, %s, %s)
            ON CONFLICT (file_id, locale, tenant_id) DO UPDATE SET literals = excluded.literals, changes = o.changes + 1
            """,
            [file_id, locale, Jsonb(wanted)],
        )


def read_own_values(session: Session, file_id: str, locale: str) -> dict[str, str]:
    return session.value("SELECT literals FROM own_values WHERE file_id = %s AND locale = %s", [file_id, locale]) or {}
