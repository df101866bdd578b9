"""The texts of a team's own translated file, taken in through the editor in one transaction."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from l10n_language.locales import Locale
from l10n_language.values import Value
from l10n_proto.workflow.v1 import translation_imports_pb2 as pb
from l10n_proto.workflow.v1.translations_pb2 import TranslationState
from l10n_runtime.errors import ConflictError, InvalidError, UnprocessableError
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import enum_words, from_enum, to_enum, value_of
from l10n_workflow import past_texts, states
from l10n_workflow.dry_runs import dry_run
from l10n_workflow.edit_shapes import check_shape, check_storable
from l10n_workflow.editor import Editor, editing_many
from l10n_workflow.files import permitted_file
from l10n_workflow.judging import check_message
from l10n_workflow.own_values import store_own_values
from l10n_workflow.past_texts import Step
from l10n_workflow.snapshots import file_revision
from l10n_workflow.strings import String, read_strings

_Header = pb.ImportTranslationsRequest.Header
_PART = 1000


class _Text(NamedTuple):
    identity: str
    value: Value
    state: str


class TranslationImportService:
    proto = pb

    def prepare_translation_import(
        self, request: pb.PrepareTranslationImportRequest, call: Call
    ) -> pb.PrepareTranslationImportResponse:
        with call.transaction() as tx:
            if (earlier := call.replay(tx, pb.ImportTranslationsResponse)) is not None:
                return pb.PrepareTranslationImportResponse(replayed=earlier, file=earlier.file)
            locale = requested_locale(request.locale)
            _, file = permitted_file(tx, request.project_id, request.file_id, Permission.TRANSLATE, locale.identity_key)
        return pb.PrepareTranslationImportResponse(file=file.as_version())

    def import_translations(
        self, parts: Iterator[pb.ImportTranslationsRequest], call: Call
    ) -> pb.ImportTranslationsResponse:
        header, words = next(parts).header, enum_words(TranslationState.DESCRIPTOR)
        texts = [_Text(text.identity, value_of(text), words[text.state]) for part in parts for text in part.texts]
        if len(texts) != header.text_count:  # A cancelled stream can look like one that has ended.
            raise InvalidError("invalid_body", "The upload ended early.")
        effect = partial(_import, header, texts)
        return dry_run(call, effect) if header.dry_run else call.once(pb.ImportTranslationsResponse, effect)

    def find_unseen_texts(self, parts: Iterator[pb.FindUnseenTextsRequest], call: Call) -> pb.FindUnseenTextsResponse:
        header = next(parts).header
        values = {text.identity: value_of(text) for part in parts for text in part.texts}
        locale = requested_locale(header.locale)
        with call.transaction(snapshot=True) as tx:
            _, file = permitted_file(tx, header.project_id, header.file_id, Permission.EXPORT)
            where = "k.file_id = %(file_id)s AND k.identity = ANY (%(identities)s)"
            strings = read_strings(tx, locale.identity_key, where, file_id=file.id, identities=list(values))
            steps = past_texts.read_steps(tx, [string.key_id for string in strings], locale)
            sources = past_texts.read_earlier_sources(tx, [string.key_id for string in strings])
        for string in strings:
            written = (step.value for step in steps[string.key_id] if step.value is not None)
            if any(
                past_texts.could_come_from(values[string.identity], earlier, string, locale)
                for earlier in (*written, string.source, *sources[string.key_id])
            ):
                del values[string.identity]
        return pb.FindUnseenTextsResponse(identities=values)


def _import(header: _Header, texts: list[_Text], tx: Transaction) -> pb.ImportTranslationsResponse:
    locale, response = requested_locale(header.locale), pb.ImportTranslationsResponse()
    with editing_many(tx, header.project_id, locale, Permission.TRANSLATE) as editor:
        if (file := editor.file(header.file_id)).version != header.file_version:
            raise ConflictError("conflict", "A new version of the source file came first. Send this file again.")
        strings = {string.identity: string for string in editor.strings_of(file.id)}
        pairs = [(text, strings.get(text.identity)) for text in texts]
        contested = [] if header.overwrite else [s.key_id for text, s in pairs if s and _would_change(text, s)]
        steps = past_texts.read_steps(tx, contested, locale)
        with tx.connection.pipeline():  # PostgreSQL stores one part while the next is being checked.
            for start in range(0, len(pairs), _PART):
                for text, string in pairs[start : start + _PART]:
                    result = response.results.add()
                    if string is None:  # The stored keys were made by an earlier release's reader.
                        result.outcome, result.reason = pb.IMPORT_OUTCOME_REFUSED, "key_unknown"
                        result.detail = "Upload the source file again, and then this one."
                    else:
                        _apply(editor, text, string, steps.get(string.key_id, ()), result)
                editor.save()
    store_own_values(tx, file.id, locale.identity_key, header.own_values, replace=header.overwrite)
    response.file.CopyFrom(file.as_version())
    response.revision = file_revision(tx, file, locale)
    _audit(tx, header, locale, response)
    return response


def _would_change(text: _Text, string: String) -> bool:
    if string.value is None:
        return False
    return text.value != string.value or (text.state != string.state and text.state != states.DRAFT)


def _apply(editor: Editor, text: _Text, string: String, steps: Sequence[Step], result: pb.ImportedTextResult) -> None:
    """`steps` is the string's history, where that may stand in the way."""
    before = string.state
    if past_texts.is_stored(text.value, string, editor.locale) and not _mark_has_changed(text, string, steps):
        result.outcome = pb.IMPORT_OUTCOME_UNCHANGED
        if text.state in states.VOUCHED_FOR and past_texts.was_sent_back(steps):
            clamped = "sent_back" if text.state != before else None
        else:
            clamped = editor.raise_to(string, text.state, past_texts.FROM_FILE)
        result.raised = string.state != before
    elif (
        steps and text.value != string.value and (why := past_texts.why_keep(text.value, string, steps, editor.locale))
    ):
        result.outcome, result.reason, result.state = pb.IMPORT_OUTCOME_KEPT, why, to_enum(TranslationState, before)
        return
    else:
        try:
            _check(editor, string, text)
        except UnprocessableError as error:
            result.outcome, result.reason, result.detail = pb.IMPORT_OUTCOME_REFUSED, error.code, error.detail
            result.state = to_enum(TranslationState, before)
            return
        result.outcome = pb.IMPORT_OUTCOME_WRITTEN
        clamped = editor.write(string, text.value, "import", text.state, past_texts.FROM_FILE)
    result.state = to_enum(TranslationState, string.state)
    if clamped:
        result.clamped = clamped
    if (string.blocked or clamped == "qa") and (blocking := editor.verdict(string).blocking):
        result.checks.extend(map(check_message, blocking))


def _mark_has_changed(text: _Text, string: String, steps: Sequence[Step]) -> bool:
    """The text is the one that was imported before, but the file now doubts it, or no longer does."""
    was_doubted, is_doubted = string.state == states.NEEDS_ATTENTION, text.state == states.NEEDS_ATTENTION
    if was_doubted == is_doubted or string.origin != "import" or string.state == states.OUTDATED:
        return False
    # A doubt does not undo what was decided here.
    return was_doubted or not steps or steps[-1].reason == past_texts.FROM_FILE


def _check(editor: Editor, string: String, text: _Text) -> None:
    file = editor.files[string.file_id]
    if not (file.profile == "rails" and isinstance(text.value, dict)):  # It may have forms where the source has none.
        check_shape(text.value, string, file, editor.locale)
    check_storable(text.value, string, file, fuzzy=text.state == states.NEEDS_ATTENTION)


def _audit(tx: Transaction, header: _Header, locale: Locale, response: pb.ImportTranslationsResponse) -> None:
    outcomes = Counter(result.outcome for result in response.results)
    tx.audit(
        "translation_import",
        "file",
        header.file_id,
        project_id=header.project_id,
        locale=locale.content_form,
        sha256=header.sha256,
        overwrite=header.overwrite,
        own_values=len(header.own_values),
        **{from_enum(pb.ImportOutcome, outcome): outcomes[outcome] for outcome in pb.ImportOutcome.values() if outcome},
    )
