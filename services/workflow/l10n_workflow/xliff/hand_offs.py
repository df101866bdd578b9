"""The units of an export."""

from collections.abc import Iterator

from l10n_language.locales import Locale
from l10n_language.values import Value, form_of
from l10n_proto.workflow.v1 import xliff_pb2 as pb
from l10n_proto.workflow.v1.translations_pb2 import TranslationState
from l10n_runtime.ids import new_id
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import to_enum
from l10n_workflow import states
from l10n_workflow.files import File, permitted_file
from l10n_workflow.judging import judge, rules_for
from l10n_workflow.strings import MADE_FROM, String, read_strings
from l10n_workflow.xliff.conflicts import base_of
from l10n_workflow.xliff.units import Layout

_UNFINISHED = (states.UNTRANSLATED, states.OUTDATED, states.NEEDS_ATTENTION)


def hand_off(request: pb.HandOffRequest, tx: Transaction) -> pb.HandOffResponse:
    locale = requested_locale(request.locale)
    project, file = permitted_file(tx, request.project_id, request.file_id, Permission.EXPORT)
    strings = read_strings(tx, locale.identity_key, "k.file_id = %(id)s AND NOT k.obsolete ORDER BY k.id", id=file.id)
    if request.needs_work:
        rules = rules_for(tx, project, file, locale)
        strings = [string for string in strings if string.state in _UNFINISHED or judge(string, rules).blocking]
    head = pb.HandOff(
        export_id=new_id(), file=file.as_version(), source_locale=project.source_locale, target_locale=locale.canonical
    )
    outdated = any(string.state == states.OUTDATED for string in strings)
    made_from = _previous_sources(tx, file, locale) if outdated else {}
    response = pb.HandOffResponse(head=head)
    for string in strings:
        response.units.extend(_units(string, Layout(string, file, locale), made_from.get(string.key_id)))
    tx.audit(
        "export",
        "file",
        file.id,
        project_id=project.id,
        format=f"xliff-{request.version}",
        version=file.version,
        locale=locale.content_form,
        export_id=head.export_id,
        needs_work=request.needs_work,
        units=len(response.units),
    )
    return response


def _previous_sources(tx: Transaction, file: File, locale: Locale) -> dict[str, Value]:
    rows = tx.bulk(
        "t.key_id, s.source",
        f"""
        FROM translations t, {MADE_FROM} s
        WHERE t.file_id = %s AND t.locale = %s AND t.state = 'outdated'
        """,
        [file.id, locale.identity_key],
    )
    return dict(rows)


def _units(string: String, layout: Layout, made_from: Value | None) -> Iterator[pb.HandedUnit]:
    for category in layout.categories():
        target = layout.target(category)
        unit = pb.HandedUnit(
            id=layout.unit_id(category),
            name=string.path,
            source=layout.source(category),
            target=target,
            state=to_enum(TranslationState, states.UNTRANSLATED if target is None else string.state),
            base=base_of(string),
            context=string.context,
            min_length=string.min_length or 0,
            max_length=string.max_length or 0,
        )
        if category:
            unit.category, unit.ordinal, unit.optional_form = category, string.ordinal, category in layout.optional
        if made_from is not None and (previous := form_of(made_from, category)) != unit.source:
            unit.previous_source = previous
        yield unit
