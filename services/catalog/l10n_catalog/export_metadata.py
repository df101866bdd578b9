"""The companion of an export: for each of its texts, the hashes and the approval that a build can check it against."""

from datetime import UTC

import orjson

from l10n_catalog.documents import translations_in
from l10n_catalog.formats import Document, Entry
from l10n_language.locales import Locale
from l10n_language.values import form_of, value_hash
from l10n_proto.workflow.v1.snapshots_pb2 import EntryDetails, ExportTerms, SnapshotEntry
from l10n_proto.workflow.v1.translations_pb2 import TranslationState
from l10n_runtime.wire import from_enum, value_of

_UNTRANSLATED = EntryDetails(state=TranslationState.TRANSLATION_STATE_UNTRANSLATED)


def render_metadata(
    document: Document, terms: ExportTerms, locale: Locale, revision: int, stored: list[SnapshotEntry]
) -> bytes:
    details = {entry.identity: entry.details for entry in stored}
    selected = translations_in(entry for entry in stored if entry.details.selected)
    metadata = {
        "project_id": terms.project_id,
        "file_id": terms.file_id,
        "locale": locale.canonical,
        "revision": revision,
        "entries": {
            entry.name: _describe(entry, details.get(entry.unit.identity, _UNTRANSLATED))
            for entry in document.entries(selected, locale, omit=terms.omit)
        },
    }
    return orjson.dumps(metadata, option=orjson.OPT_UTC_Z)


def _describe(entry: Entry, details: EntryDetails) -> dict[str, object]:
    source = value_of(details.made_from) if details.HasField("made_from") else entry.unit.value
    return {
        "sourceHash": value_hash(form_of(source, entry.category or "other")),
        "targetHash": value_hash(entry.text),
        "status": from_enum(TranslationState, details.state),
        "approvedAt": details.approved_at.ToDatetime(UTC) if details.HasField("approved_at") else None,
        "approvedBy": details.approved_by or None,
    }
