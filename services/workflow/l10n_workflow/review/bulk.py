"""Edits and transitions of many strings in one transaction, each under the rules for a single one."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from l10n_language.values import Value, texts_of
from l10n_proto.workflow.v1 import review_pb2 as pb
from l10n_proto.workflow.v1.translations_pb2 import Action, Edit, TranslationState
from l10n_runtime.errors import DomainError, UnprocessableError, not_found
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import command
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import from_enum, optional, to_enum
from l10n_workflow.edit_shapes import MAX_VALUE_BYTES, edited_value, value_too_long
from l10n_workflow.editor import Editor, editing_many
from l10n_workflow.review.filters import filter_sql
from l10n_workflow.states import STEPS
from l10n_workflow.stored_checks import refresh_checks
from l10n_workflow.strings import String

MAX_FILTERED = 100_000
# A key's id, its string if there is one, and what to do with it.
Task = tuple[str, String | None, Callable[[String], None]]


class BulkService:
    proto = pb

    @command
    def bulk_edit(self, request: pb.BulkEditRequest, tx: Transaction) -> pb.BulkEditResponse:
        with editing_many(tx, request.project_id, requested_locale(request.locale), Permission.TRANSLATE) as editor:
            tasks: Iterable[Task]
            if request.edits:
                strings = editor.strings_by_id([item.key_id for item in request.edits])
                tasks = ((i.key_id, strings.get(i.key_id), partial(_edit, editor, i.edit)) for i in request.edits)
            else:
                change = partial(_replace, editor, request.find, request.replacement)
                holders = (s for s in _filtered(editor, request.filter) if s.value and _holds(s.value, request.find))
                tasks = ((string.key_id, string, change) for string in holders)
            return pb.BulkEditResponse(report=_run(editor, tasks))

    @command
    def bulk_transition(self, request: pb.BulkTransitionRequest, tx: Transaction) -> pb.BulkTransitionResponse:
        action = from_enum(Action, request.action)
        with editing_many(tx, request.project_id, requested_locale(request.locale), STEPS[action].permission) as editor:
            move = partial(editor.transition, action=action, revision=None, reason=request.reason)
            tasks: Iterable[Task]
            if request.keys:
                strings = editor.strings_by_id([item.key_id for item in request.keys])
                tasks = (
                    (i.key_id, strings.get(i.key_id), partial(move, revision=optional(i, "revision")))
                    for i in request.keys
                )
            else:
                tasks = ((string.key_id, string, move) for string in _filtered(editor, request.filter))
            return pb.BulkTransitionResponse(report=_run(editor, tasks))


def _filtered(editor: Editor, wanted: pb.StringFilter) -> list[String]:
    files = [editor.file(wanted.file_id)] if wanted.file_id else list(editor.files.values())
    if wanted.qa or wanted.check:
        refresh_checks(editor.tx, editor.project, files, editor.locale)
    where, parameters = filter_sql(editor.project, wanted)
    strings = editor.strings_where(f"{where} ORDER BY k.id LIMIT {MAX_FILTERED + 1}", **parameters)
    if len(strings) > MAX_FILTERED:
        raise UnprocessableError(
            "too_many_strings", f"The filter matches more than {MAX_FILTERED:,} strings. Narrow it."
        )
    return strings


def _edit(editor: Editor, edit: Edit, string: String) -> None:
    editor.edit(string, edited_value(edit), "human", optional(edit, "revision"))


def _holds(value: Value, text: str) -> bool:
    return any(text in form for form in texts_of(value))


def _replace(editor: Editor, find: str, replacement: str, string: String) -> None:
    def replaced(text: str) -> str:
        if len(text) + text.count(find) * (len(replacement) - len(find)) > MAX_VALUE_BYTES:  # Before it is built.
            raise value_too_long()
        return text.replace(find, replacement)

    before = string.value or ""
    value = replaced(before) if isinstance(before, str) else {name: replaced(text) for name, text in before.items()}
    if value != before:
        editor.edit(string, value, "human", None)


def _run(editor: Editor, tasks: Iterable[Task]) -> pb.BulkReport:
    report = pb.BulkReport(locale=editor.locale.canonical)
    for key_id, string, change in tasks:
        result = report.results.add(key_id=key_id)
        try:
            if string is None:
                raise not_found("key")
            changes = string.changes
            change(string)
            result.result = pb.BULK_OUTCOME_UNCHANGED if string.changes == changes else pb.BULK_OUTCOME_CHANGED
        except DomainError as refusal:
            result.result, result.code, result.detail = pb.BULK_OUTCOME_REFUSED, refusal.code, refusal.detail
        if string is not None:
            result.state, result.revision = to_enum(TranslationState, string.state), string.revision
    outcomes = Counter(from_enum(pb.BulkOutcome, result.result) for result in report.results)
    report.changed, report.unchanged, report.refused = (outcomes[name] for name in ("changed", "unchanged", "refused"))
    return report
