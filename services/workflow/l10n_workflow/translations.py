"""Reading, writing and moving one translation."""

from operator import itemgetter

from l10n_proto.workflow.v1 import translations_pb2 as pb
from l10n_runtime.errors import not_found
from l10n_runtime.locales import requested_locale
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Permission, Scope
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import from_enum, optional
from l10n_workflow.edit_shapes import edited_value
from l10n_workflow.editor import Editor, editing_one
from l10n_workflow.projects import permitted_project
from l10n_workflow.states import STEPS
from l10n_workflow.strings import KEYS_WITH_TRANSLATIONS, String, translation_message

_SHOWN = "k.id, t.state, t.revision, t.value, t.origin, t.updated_by, t.updated_at, t.approval"


class TranslationService:
    proto = pb

    @query
    def get_translation(self, request: pb.GetTranslationRequest, tx: Transaction) -> pb.GetTranslationResponse:
        locale = requested_locale(request.locale)
        rows = tx.bulk(
            f"p.workspace_id, k.project_id, {_SHOWN}",
            f"""
            FROM {KEYS_WITH_TRANSLATIONS} JOIN projects p ON p.id = k.project_id
            WHERE k.id = %(key_id)s AND (NOT k.obsolete OR (SELECT deleted_at IS NULL FROM files WHERE id = k.file_id))
            """,
            {"key_id": request.key_id, "locale": locale.identity_key},
        )
        if not rows:
            raise not_found("key")
        [(workspace_id, project_id, *shown)] = rows
        tx.caller.require(Permission.READ, Scope(workspace_id, project_id))
        return pb.GetTranslationResponse(translation=translation_message(locale.canonical, *shown))

    @query
    def list_translations(self, request: pb.ListTranslationsRequest, tx: Transaction) -> pb.ListTranslationsResponse:
        locale = requested_locale(request.locale)
        project = permitted_project(tx, request.project_id, Permission.READ)
        found = tx.bulk(
            _SHOWN,
            f"""
            FROM {KEYS_WITH_TRANSLATIONS}
            WHERE k.project_id = %(project_id)s AND k.id > %(after)s AND NOT k.obsolete AND coalesce(t.revision, 0) > 0
            ORDER BY k.id LIMIT %(limit)s
            """,
            {"project_id": project.id, "locale": locale.identity_key} | page_parameters(request.page),
        )
        rows, next_cursor = cut_page(found, request.page, itemgetter(0))
        translations = [translation_message(locale.canonical, *row) for row in rows]
        return pb.ListTranslationsResponse(translations=translations, next_cursor=next_cursor)

    @command
    def put_translation(self, request: pb.PutTranslationRequest, tx: Transaction) -> pb.PutTranslationResponse:
        locale = requested_locale(request.locale)
        with editing_one(tx, request.key_id, locale, Permission.TRANSLATE) as (editor, string):
            editor.edit(string, edited_value(request.edit), "human", optional(request.edit, "revision"))
        return pb.PutTranslationResponse(translation=string.as_translation(locale.canonical))

    @command
    def transition_translation(
        self, request: pb.TransitionTranslationRequest, tx: Transaction
    ) -> pb.TransitionTranslationResponse:
        locale, action = requested_locale(request.locale), from_enum(pb.Action, request.action)
        with editing_one(tx, request.key_id, locale, STEPS[action].permission) as (editor, string):
            editor.transition(string, action, optional(request, "revision"), request.reason)
        return pb.TransitionTranslationResponse(translation=with_signoffs(editor, string))


def with_signoffs(editor: Editor, string: String) -> pb.Translation:
    translation = string.as_translation(editor.locale.canonical)
    if string.signoffs:
        translation.approvals, translation.quorum = len(string.signoffs), editor.tx.caller.legal_quorum
    return translation
