"""Whether a delivered unit would undo something that was done here since its export.

An exported unit carries its translation's `base`. A write records in the history which export it came from.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from psycopg.types.json import Json

from l10n_language.locales import Locale
from l10n_language.platforms import read_locale
from l10n_proto.workflow.v1.xliff_pb2 import DeliveredUnit
from l10n_runtime.database import Session
from l10n_workflow.strings import String

_EXPORT_ID = re.compile(r"[0-9a-f-]{36}")


class Since(NamedTuple):
    """What has happened to a translation since an export."""

    edited: bool = False  # Its text was written by anything but a delivery of that export.
    withdrawn: bool = False  # It was rejected, or its approval revoked.


def base_of(string: String) -> str:
    return f"{string.revision}.{string.changes}"


def history_reason(unit: DeliveredUnit) -> str:
    return f"XLIFF export {unit.export_id}" if _EXPORT_ID.fullmatch(unit.export_id) else ""


def changes_since_export(
    session: Session, locale: Locale, delivered: Iterable[tuple[String, DeliveredUnit]]
) -> dict[str, Since]:
    """By key id, for the strings that have changed. A unit without a base says nothing, so it is never a conflict."""
    exported_for: dict[str, bool] = {"": True}
    changed = {}
    for string, unit in delivered:
        if not unit.base or string.value is None:
            continue
        if (tag := unit.exported_locale) not in exported_for:
            exported_for[tag] = (named := read_locale(tag)) is not None and named.identity_key == locale.identity_key
        # A document that was exported for another locale has seen nothing of this one.
        base = unit.base if exported_for[tag] else "0.0"
        if base != base_of(string):
            changed[string.key_id] = base.partition(".")[0] != str(string.revision), history_reason(unit)
    if not changed:
        return {}
    rows = session.bulk(
        """
        key_id, (array_agg(reason ORDER BY position DESC) FILTER (WHERE action = 'write'))[1],
        (array_agg(action ORDER BY position DESC))[1]
        """,
        """
        FROM history WHERE key_id = ANY (ARRAY(SELECT json_array_elements_text(%s)::uuid)) AND locale = %s
        AND action IN ('write', 'approve', 'reject', 'revoke') GROUP BY key_id
        """,
        [Json(list(changed)), locale.identity_key],
    )
    found = {}
    for key_id, written_from, last_action in rows:
        rewritten, own_reason = changed[key_id]
        found[key_id] = Since(rewritten and written_from != own_reason, last_action in ("reject", "revoke"))
    return found
