"""Every check's result for one string, and waivers of those that fail."""

from dataclasses import replace

from l10n_language import qa
from l10n_language.locales import Locale
from l10n_proto.workflow.v1 import annotations_pb2 as pb
from l10n_proto.workflow.v1.translations_pb2 import TranslationState
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import command
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import optional, to_enum
from l10n_workflow.edit_shapes import check_shape, check_storable, edited_value
from l10n_workflow.editor import editing_one, require_revision
from l10n_workflow.judging import check_message, rules_for, subject_of, waiver_for
from l10n_workflow.strings import String, readable_string


class AnnotationService:
    proto = pb

    def annotate(self, request: pb.AnnotateRequest, call: Call) -> pb.AnnotateResponse:
        locale = requested_locale(request.locale)
        with call.transaction(snapshot=True) as tx:
            project, file, string = readable_string(tx, request.key_id, locale)
            rules = rules_for(tx, project, file, locale)
        if request.HasField("trial"):
            value = edited_value(request.trial)
            check_shape(value, string, file, locale)
            check_storable(value, string, file)
            string = replace(string, value=value, waivers=None)
        return pb.AnnotateResponse(annotations=_annotations(string, rules, locale))

    @command
    def waive_check(self, request: pb.WaiveCheckRequest, tx: Transaction) -> pb.WaiveCheckResponse:
        locale = requested_locale(request.locale)
        with editing_one(tx, request.key_id, locale, Permission.APPROVE) as (editor, string):
            require_revision(string, optional(request, "revision"))
            editor.waive(string, request.check, request.reason)
        return pb.WaiveCheckResponse(annotations=_annotations(string, editor.rules(string.file_id), locale))

    @command
    def end_waiver(self, request: pb.EndWaiverRequest, tx: Transaction) -> pb.EndWaiverResponse:
        locale = requested_locale(request.locale)
        with editing_one(tx, request.key_id, locale, Permission.APPROVE) as (editor, string):
            editor.end_waiver(string, request.check)
        return pb.EndWaiverResponse(annotations=_annotations(string, editor.rules(string.file_id), locale))


def _annotations(string: String, rules: qa.Rules, locale: Locale) -> pb.Annotations:
    results = [] if string.value is None else qa.annotate(subject_of(string, string.value), rules)
    return pb.Annotations(
        key_id=string.key_id,
        locale=locale.canonical,
        state=to_enum(TranslationState, string.state),
        revision=string.revision,
        checks=[check_message(result, waiver_for(string, result)) for result in results],
        blocking_failed=[r.check for r in results if r.blocking and r.status == "fail" and not waiver_for(string, r)],
    )
