"""What a translation's history says about a text that arrives from a team's own file."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from l10n_language.locales import Locale
from l10n_language.plurals import counting_categories
from l10n_language.values import Value, form_of
from l10n_runtime.database import Session
from l10n_runtime.row_sets import id_array
from l10n_workflow import states
from l10n_workflow.strings import String

# The reasons in history that tell these changes from an XLIFF delivery, which has the same origin.
FROM_FILE = "Imported from a translated file"
FROM_RENAMED_KEY = "Taken over from a renamed key"


class Step(NamedTuple):
    action: str
    value: Value | None
    reason: str | None


def read_steps(session: Session, key_ids: Collection[str], locale: Locale) -> dict[str, list[Step]]:
    """By key, oldest first."""
    steps: dict[str, list[Step]] = defaultdict(list)
    if key_ids:
        rows = session.bulk(
            "key_id, action, value, reason",
            """
            FROM history WHERE key_id = ANY (%s::uuid[]) AND locale = %s
            ORDER BY position
            """,
            [id_array(key_ids), locale.identity_key],
        )
        for key_id, action, value, reason in rows:
            steps[key_id].append(Step(action, value, reason))
    return steps


def read_earlier_sources(session: Session, key_ids: Collection[str]) -> dict[str, list[Value]]:
    sources: dict[str, list[Value]] = defaultdict(list)
    rows = session.bulk(
        "key_id, source",
        "FROM earlier_sources WHERE key_id = ANY (%s::uuid[])",
        [id_array(key_ids)],
    )
    for key_id, source in rows:
        sources[key_id].append(source)
    return sources


def could_come_from(value: Value, earlier: Value, string: String, locale: Locale) -> bool:
    """Whether a file that was written with `earlier` could be read as `value`.

    A file may do without the forms that no whole number selects, and reading it fills them in from another.
    """
    if isinstance(value, str):
        return value == form_of(earlier, "other")
    counting, texts = counting_categories(locale, ordinal=string.ordinal), list(value.values())
    return all(
        text == form_of(earlier, category) or (category not in counting and texts.count(text) > 1)
        for category, text in value.items()
    )


def is_stored(value: Value, string: String, locale: Locale) -> bool:
    stored = string.value
    if isinstance(value, dict) and isinstance(stored, dict):
        return value.keys() == stored.keys() and could_come_from(value, stored, string, locale)
    return value == stored


def last_write_of(value: Value, string: String, steps: Sequence[Step], locale: Locale) -> int | None:
    """The index of the step that last stored this text."""
    for index in reversed(range(len(steps))):
        if (earlier := steps[index].value) is not None and could_come_from(value, earlier, string, locale):
            return index
    return None


def why_keep(value: Value, string: String, steps: Sequence[Step], locale: Locale) -> str | None:
    """Why the stored text should stay although the file has another; None if the file's should replace it."""
    if (index := last_write_of(value, string, steps, locale)) is not None:
        # An old text comes back only if nothing but the team's own files has touched the string since.
        return None if all(step.reason == FROM_FILE for step in steps[index:]) else "superseded"
    if string.origin == "ai" and string.state not in states.VOUCHED_FOR:
        # A person's text beats a machine's draft, unless it is only the source that an export fell back to.
        return "superseded" if could_come_from(value, string.source, string, locale) else None
    written_as = next((step.reason for step in reversed(steps) if step.action == "write"), None)
    return None if string.origin == "import" and written_as in (FROM_FILE, FROM_RENAMED_KEY) else "edited_here"


def was_sent_back(steps: Sequence[Step]) -> bool:
    """Whether someone here has rejected the stored text, or revoked its approval. A review does not undo that."""
    decisions = (step.action for step in reversed(steps) if step.action in ("write", "approve", "reject", "revoke"))
    return next(decisions, None) in ("reject", "revoke")
