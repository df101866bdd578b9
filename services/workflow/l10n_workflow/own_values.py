"""A locale's own numbers, flags and references, which an export has in place of the source's. They are opaque here."""

from collections.abc import Mapping

from psycopg.types.json import Jsonb

from l10n_runtime.database import Session


def store_own_values(session: Session, file_id: str, locale: str, literals: Mapping[str, str]) -> None:
    """Adds to those that are stored, as a file may be only a part of the translation. The locale must be locked."""
    if literals:
        session.execute(
            """
            INSERT INTO own_values AS o (file_id, locale, literals) VALUES (%s, %s, %s)
            ON CONFLICT (file_id, locale, tenant_id) DO UPDATE
            SET literals = o.literals || excluded.literals, changes = o.changes + 1
            WHERE NOT o.literals @> excluded.literals
            """,
            [file_id, locale, Jsonb(dict(literals))],
        )


def read_own_values(session: Session, file_id: str, locale: str) -> dict[str, str]:
    return session.value("SELECT literals FROM own_values WHERE file_id = %s AND locale = %s", [file_id, locale]) or {}
