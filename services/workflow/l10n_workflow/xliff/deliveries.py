"""Applies a delivered document, in one transaction."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from l10n_language.locales import parse_locale
from l10n_proto.workflow.v1 import xliff_pb2 as pb
from l10n_proto.workflow.v1.translations_pb2 import TranslationState
from l10n_runtime.errors import UnprocessableError
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import from_enum, to_enum
from l10n_workflow import states
from l10n_workflow.editor import Editor, editing_many
from l10n_workflow.judging import check_message, waiver_for
from l10n_workflow.xliff.conflicts import Since, changes_since_export, history_reason
from l10n_workflow.xliff.matching import UNKNOWN, Offer, match, refuse

_LADDER = ("", states.DRAFT, *states.VOUCHED_FOR)
_UNTOUCHED = Since()


class _Outcome(NamedTuple):
    result: str
    requested: str = ""
    clamped: str | None = None
    reason: str | None = None


def commit_delivery(
    header: pb.CommitDeliveryRequest.Header, units: Sequence[pb.DeliveredUnit], tx: Transaction
) -> pb.CommitDeliveryResponse:
    terms, locale = header.terms, requested_locale(header.target_locale)
    with editing_many(tx, terms.project_id, locale, Permission.TRANSLATE) as editor:
        _require_source_locale(editor, header.source_locales)
        offers, unknown = match(editor, units, partial=terms.partial)
        at_risk = [] if terms.overwrite else [(o.layout.string, o.first_unit) for o in offers if o.targets]
        since = changes_since_export(tx, locale, at_risk)
        outcomes = [_apply(editor, offer, since.get(offer.layout.string.key_id, _UNTOUCHED), terms) for offer in offers]

    results = Counter(outcome.result for outcome in outcomes)
    counts = {name: results[name] for name in ("written", "unchanged", "skipped")}
    counts["skipped"] += len({units[index].id.rsplit(".", 1)[0] for index in unknown})
    counts["conflicts"] = sum(outcome.reason == "conflict" for outcome in outcomes)
    tx.audit(
        "xliff_import",
        "project",
        editor.project.id,
        project_id=editor.project.id,
        locale=locale.content_form,
        format=f"xliff-{header.version}",
        sha256=header.sha256,
        units=len(units),
        partial=terms.partial,
        overwrite=terms.overwrite,
        **counts,
    )
    response = pb.CommitDeliveryResponse(imported=pb.XliffImported(locale=locale.canonical, units=None, **counts))
    rows = [response.imported.units.add(unit=unit.id, result=pb.UNIT_RESULT_SKIPPED) for unit in units]
    for index in unknown:
        rows[index].reason = UNKNOWN
    for offer, outcome in zip(offers, outcomes, strict=True):
        _report(editor, offer, outcome, rows)
    return response


def _require_source_locale(editor: Editor, tags: Sequence[str]) -> None:
    expected = editor.project.source_locale
    if {requested_locale(tag, 64).identity_key for tag in tags} != {parse_locale(expected, 64).identity_key}:
        raise UnprocessableError("source_changed", f"The document's source language is not the project's, {expected}.")


def _apply(editor: Editor, offer: Offer, since: Since, terms: pb.DeliveryTerms) -> _Outcome:
    if offer.fault or not offer.targets:
        return _Outcome("skipped", reason=offer.fault or "no_target")
    string, value = offer.layout.string, offer.value
    wanted = min((from_enum(TranslationState, offer.units[name].state) for name in offer.targets), key=_LADDER.index)
    # An export marks these as not translated. Whoever changed that has checked the text against this very source.
    confirms = bool(wanted) and string.state in states.STEPS["confirm"].starts
    # A confirmed text must also fit its key, which may have become a plural, or ceased to be one.
    writes = offer.is_new_text or (confirms and value != string.value)
    raises = confirms or (string.state in _LADDER and _LADDER.index(wanted) > _LADDER.index(string.state))
    if ((writes or confirms) and since.edited) or (raises and not writes and since.withdrawn):
        return _Outcome("skipped", wanted, reason="conflict")
    if writes or confirms:
        try:
            editor.check_value(string, value)
        except UnprocessableError as error:
            refuse(offer, error.code, error.detail, min(offer.indexes.values()), partial=terms.partial)
            return _Outcome("skipped", wanted, reason=error.code)
    if writes:
        wanted = wanted or states.DRAFT
        clamped = editor.write(string, value, "import", wanted, history_reason(offer.first_unit))
        return _Outcome("written", wanted, clamped)
    if confirms:
        editor.transition(string, "confirm", None)
    return _Outcome("unchanged", wanted, editor.raise_to(string, wanted))


def _report(editor: Editor, offer: Offer, outcome: _Outcome, rows: Sequence[pb.XliffUnitResult]) -> None:
    string = offer.layout.string
    failures = editor.verdict(string).failures if outcome.result == "written" or outcome.clamped else ()
    for category, index in offer.indexes.items():
        row = rows[index]
        row.key_id, row.state = string.key_id, to_enum(TranslationState, string.state)
        if category not in offer.targets:
            row.reason = offer.fault or "no_target"
            continue
        row.result = to_enum(pb.UnitResult, outcome.result)
        if outcome.requested:
            row.requested = to_enum(TranslationState, outcome.requested)
        if outcome.clamped:
            row.clamped = outcome.clamped
        if outcome.reason:
            row.reason, row.conflict = outcome.reason, outcome.reason == "conflict"
        if failures:
            row.checks.extend(check_message(failure, waiver_for(string, failure)) for failure in failures)
