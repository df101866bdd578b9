"""Accounts for every entry of an imported translation."""

from collections import Counter
from operator import attrgetter

from l10n_catalog.formats import Attention, TranslatedFile, Unused
from l10n_proto.catalog.v1 import translated_files_pb2 as pb
from l10n_proto.workflow.v1 import translation_imports_pb2 as imports
from l10n_proto.workflow.v1.translations_pb2 import TRANSLATION_STATE_NEEDS_ATTENTION, TRANSLATION_STATE_OUTDATED
from l10n_runtime.wire import from_enum

_TAKEN = (imports.IMPORT_OUTCOME_WRITTEN, imports.IMPORT_OUTCOME_UNCHANGED)
_COUNTED_STATES = {TRANSLATION_STATE_NEEDS_ATTENTION: "needs_attention", TRANSLATION_STATE_OUTDATED: "outdated"}
_COUNTED_AS = {
    Unused.EMPTY: "empty",
    Unused.UNKNOWN_KEY: "unknown_keys",
    Unused.SURPLUS_FORM: "surplus_forms",
    Unused.DUPLICATE: "duplicates",
    Unused.OWN_VALUE: "own_values",
    Unused.UNUSABLE: "refused",
}
_UNUSABLE = "The value is not a text, or holds U+0000 or half of a surrogate pair."


def import_report(
    theirs: TranslatedFile, imported: imports.ImportTranslationsResponse, *, dry_run: bool
) -> pb.TranslationImportReport:
    counts = Counter(_COUNTED_AS[entry.reason] for entry in theirs.unused)
    for outcome, count in Counter(result.outcome for result in imported.results).items():
        counts[from_enum(imports.ImportOutcome, outcome)] += count
    counts["entries"] = counts.total()

    notes = [
        pb.ImportNote(key=entry.name, line=entry.line, result="refused", reason=entry.reason, detail=_UNUSABLE)
        if entry.reason is Unused.UNUSABLE
        else pb.ImportNote(key=entry.name, line=entry.line, result=entry.reason)
        for entry in theirs.unused
        if entry.reason is not Unused.EMPTY
    ]
    paths = {unit.identity: unit.path for unit in theirs.source.units}
    for identity, result in zip(theirs.values, imported.results, strict=True):
        taken, state = result.outcome in _TAKEN, _COUNTED_STATES.get(result.state)
        counts["raised"] += result.raised
        if taken and not (state or result.clamped or result.checks):
            continue
        note = _note(paths[identity], theirs.line_of(identity) or 0, result)
        notes.append(note)
        if taken:
            counts.update(filter(None, [state, result.clamped and "clamped", "blocked" if result.checks else None]))
            if result.state == TRANSLATION_STATE_NEEDS_ATTENTION and identity in theirs.attention:
                note.reason, note.detail = _why_attention(theirs.attention[identity])
    report = pb.TranslationImportReport(
        file_id=imported.file.file_id,
        locale=theirs.locale.canonical,
        dry_run=dry_run,
        revision=imported.revision,
        missing=len(paths.keys() - theirs.values.keys() - theirs.own_values.keys()),
        notes=sorted(notes, key=attrgetter("line")),
    )
    for name, count in counts.items():
        setattr(report, name, count)
    return report


def _note(key: str, line: int, result: imports.ImportedTextResult) -> pb.ImportNote:
    return pb.ImportNote(
        key=key,
        line=line,
        result=from_enum(imports.ImportOutcome, result.outcome),
        state=result.state or None,
        reason=result.reason or None,
        detail=result.detail or None,
        clamped=result.clamped or None,
        checks=result.checks,
    )


def _why_attention(attention: Attention) -> tuple[str, str]:
    if attention.fuzzy:
        return "fuzzy", "The file marks this translation as fuzzy."
    return "forms_filled", f"These forms are missing, and were filled in from another: {', '.join(attention.filled)}."
