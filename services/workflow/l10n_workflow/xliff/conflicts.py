"""Whether a delivered unit would undo something that was done here since its export.

An exported unit carries its translation's `base`. A write records in the history which export it came from.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from l10n_language.locales import Locale
from l10n_language.platforms import read_locale
from l10n_proto.workflow.v1.xliff_pb2 import DeliveredUnit
from l10n_runtime.database import Session
from l10n_workflow.past_texts import read_steps, was_sent_back
from l10n_workflow.strings import String

_BASE = re.compile(r"[0-9]+\.[0-9]+")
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
        if not _BASE.fullmatch(unit.base) or string.value is None:
            continue
        if (tag := unit.exported_locale) not in exported_for:
            exported_for[tag] = (named := read_locale(tag)) is not None and named.identity_key == locale.identity_key
        # A document that was exported for another locale has seen nothing of this one.
        base = unit.base if exported_for[tag] else "0.0"
        if base != base_of(string):
            changed[string.key_id] = base.partition(".")[0] != str(string.revision), history_reason(unit)
    found = {}
    for key_id, history in read_steps(session, changed, locale).items():
        rewritten, own_reason = changed[key_id]
        written_as = [step.reason for step in history if step.action == "write"][-1:]
        found[key_id] = Since(rewritten and written_as != [own_reason], was_sent_back(history))
    return found
