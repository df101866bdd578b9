"""The last approved texts of translations that have since been edited or outdated, where they are still safe."""

from collections.abc import Mapping, Sequence

from l10n_language import qa
from l10n_language.locales import parse_locale
from l10n_language.values import Value
from l10n_proto.workflow.v1.snapshots_pb2 import SnapshotEntry
from l10n_runtime.database import Session
from l10n_runtime.wire import value_fields
from l10n_workflow.files import File
from l10n_workflow.judging import rules_for, subject_of
from l10n_workflow.projects import Project
from l10n_workflow.strings import String, read_strings

# Revoking an approval clears `last_approved`.
_NO_LONGER_APPROVED = """
    k.file_id = %(file_id)s AND NOT k.obsolete AND t.state <> 'approved' AND t.last_approved IS NOT NULL
"""


def last_approved_entries(
    session: Session, project: Project, files: Sequence[File], tags: Mapping[str, str]
) -> dict[tuple[str, str], list[SnapshotEntry]]:
    """By file id and locale. Waivers ended with the text or the source that they were given for, so none counts."""
    found: dict[tuple[str, str], list[SnapshotEntry]] = {}
    for file in files:
        for locale, tag in tags.items():
            rules = rules_for(session, project, file, parse_locale(tag))
            for string in read_strings(session, locale, _NO_LONGER_APPROVED, file_id=file.id):
                value = string.last_approved
                if value is None or string.is_legal(project) or not _has_the_shape(value, string, file):
                    continue
                if not qa.failures(subject_of(string, value), rules, blocking_only=True):
                    entry = SnapshotEntry(identity=string.identity, **value_fields(value))
                    found.setdefault((file.id, locale), []).append(entry)
    return found


def _has_the_shape(value: Value, string: String, file: File) -> bool:
    """The source may have become a plural since, or stopped being one."""
    if isinstance(value, str):
        return isinstance(string.source, str)
    return isinstance(string.source, dict) or file.profile == "rails"
