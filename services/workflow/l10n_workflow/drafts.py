"""What AI is to draft, and the writing of its drafts."""

from datetime import UTC

from psycopg.types.json import Json

from l10n_language import qa
from l10n_language.locales import Locale
from l10n_proto.workflow.v1 import drafts_pb2 as pb
from l10n_proto.workflow.v1.memory_pb2 import Wording
from l10n_proto.workflow.v1.translations_pb2 import TranslationState
from l10n_runtime.errors import UnprocessableError
from l10n_runtime.ids import NIL_ID
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import query
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import to_enum, value_fields, value_of
from l10n_workflow.editor import Editor, editing_many
from l10n_workflow.files import File, permitted_file
from l10n_workflow.judging import covering_locales, rules_for, subject_of, terms_for
from l10n_workflow.memory_feed import MEMORY_BEHIND
from l10n_workflow.projects import Project
from l10n_workflow.states import DRAFT
from l10n_workflow.strings import KEYS_WITH_TRANSLATIONS, String, read_strings

Result = pb.WriteDraftsResponse.Result

_FAILURE = """
    FROM draft_failures f WHERE f.key_id = k.id AND f.locale = %(locale)s AND f.source_revision = k.source_revision
    AND f.revision = coalesce(t.revision, 0)
"""
# A person's draft is never among them.
_WANTED = """
    k.project_id = %(project_id)s AND k.file_id = %(file_id)s AND NOT k.obsolete AND (
        t.state IS NULL OR (t.state = 'outdated' AND %(outdated)s)
        OR (t.state = 'draft' AND t.origin = 'ai' AND t.updated_at < %(drafted_before)s))
"""
_COUNTS = "f.failed_at >= coalesce(%(failed_before)s::timestamptz, '-infinity')"
_SELECTED = f"{_WANTED} AND (SELECT true {_FAILURE} AND {_COUNTS}) IS NULL"
_INTRICATE = """(
    k.source::text LIKE '%%{%%' AND k.source::text ~* 'plural|select|choice'
    OR jsonb_typeof(k.source) = 'object' AND NOT k.source ? 'other')
"""


class DraftService:
    proto = pb

    @query
    def survey_drafts(self, request: pb.SurveyDraftsRequest, tx: Transaction) -> pb.SurveyDraftsResponse:
        project, file, locale, parameters = _open(tx, request.selection)
        located = parameters | {"locale": locale.identity_key}
        failed = tx.execute(
            f"""
            SELECT k.path, f.reason, f.rejected
            FROM {KEYS_WITH_TRANSLATIONS}, LATERAL (SELECT reason, rejected {_FAILURE} AND {_COUNTS} LIMIT 1) f
            WHERE {_WANTED} ORDER BY k.id
            """,
            located,
        )
        intricate = read_strings(tx, locale.identity_key, f"{_INTRICATE} AND {_SELECTED} ORDER BY k.id", **parameters)
        return pb.SurveyDraftsResponse(
            brief=_brief(tx, project, file, locale),
            file_path=file.path,
            selected=tx.value(f"SELECT count(*) FROM {KEYS_WITH_TRANSLATIONS} WHERE {_SELECTED}", located),
            intricate=[_key(project, string) for string in intricate],
            failed=[pb.FailedKey(path=path, reason=reason, rejected=rejected) for path, reason, rejected in failed],
        )

    @query
    def list_draft_keys(self, request: pb.ListDraftKeysRequest, tx: Transaction) -> pb.ListDraftKeysResponse:
        project, file, locale, parameters = _open(tx, request.selection)
        waited = f"greatest(t.updated_at, (SELECT f.failed_at {_FAILURE})) NULLS FIRST,"
        strings = read_strings(
            tx,
            locale.identity_key,
            f"""
            {_SELECTED} AND k.id > %(after)s AND k.id NOT IN (SELECT json_array_elements_text(%(skipped)s)::uuid)
            ORDER BY {"" if request.HasField("after") else waited} k.id LIMIT %(limit)s
            """,
            after=request.after or NIL_ID,
            skipped=Json(list(request.skipped_ids)),
            limit=request.limit,
            **parameters,
        )
        return pb.ListDraftKeysResponse(
            brief=_brief(tx, project, file, locale),
            keys=[_key(project, string) for string in strings],
            memory_behind=tx.value(f"SELECT {MEMORY_BEHIND}"),
        )

    @query
    def write_drafts(self, request: pb.WriteDraftsRequest, tx: Transaction) -> pb.WriteDraftsResponse:
        locale = requested_locale(request.locale)
        with editing_many(tx, request.project_id, locale, Permission.JOBS_RUN) as editor:
            strings = editor.strings_by_id([draft.version.key_id for draft in request.drafts])
            if editor.project.source_locale != request.source_locale:
                strings = {}
            results = [_write(editor, strings.get(draft.version.key_id), draft) for draft in request.drafts]
            _record_failures(editor, list(zip(request.drafts, results, strict=True)))
        return pb.WriteDraftsResponse(results=results)


def _open(tx: Transaction, selection: pb.DraftSelection) -> tuple[Project, File, Locale, dict[str, object]]:
    locale = requested_locale(selection.locale)
    project, file = permitted_file(tx, selection.project_id, selection.file_id, Permission.JOBS_RUN)
    parameters: dict[str, object] = {
        name: getattr(selection, name).ToDatetime(UTC) if selection.HasField(name) else None
        for name in ("drafted_before", "failed_before")
    }
    parameters |= {"project_id": project.id, "file_id": file.id, "outdated": selection.include_outdated}
    return project, file, locale, parameters


def _brief(tx: Transaction, project: Project, file: File, locale: Locale) -> pb.DraftBrief:
    rules = rules_for(tx, project, file, locale)
    styles = tx.execute(
        "SELECT scope, text FROM styles WHERE project_id = %s AND locale = ANY (%s) ORDER BY length(locale)",
        [project.id, covering_locales(locale)],
    ).fetchall()
    return pb.DraftBrief(
        source_locale=project.source_locale,
        kind=file.kind,
        syntax=file.syntax,
        placeholder_pattern=file.placeholder_pattern,
        own_zero=file.own_zero,
        terms=[
            pb.DraftBrief.Term(kind=term.kind, source=term.source, target=term.target)
            for term in terms_for(tx, project.id, locale)
        ],
        formal=rules.formal,
        allowed_invisibles="".join(rules.allowed_invisibles),
        styles=[text for scope, text in styles if scope == "default"],
        legal_styles=[text for scope, text in styles if scope == "legal"],
    )


def _version(string: String) -> pb.KeyVersion:
    return pb.KeyVersion(
        key_id=string.key_id,
        source_revision=string.source_revision,
        revision=string.revision,
        state=to_enum(TranslationState, string.state),
    )


def _key(project: Project, string: String) -> pb.DraftKey:
    return pb.DraftKey(
        version=_version(string),
        path=string.path,
        source=Wording(**value_fields(string.source)),
        ordinal=string.ordinal,
        legal=string.is_legal(project),
        context=string.context,
        min_length=string.min_length,
        max_length=string.max_length,
    )


def _write(editor: Editor, string: String | None, draft: pb.NewDraft) -> Result:
    if string is None or string.obsolete or _version(string) != draft.version:
        return Result(status=pb.DRAFT_STATUS_SKIPPED, reason="changed")
    if draft.HasField("failure"):
        return Result(status=pb.DRAFT_STATUS_FAILED, reason=draft.failure.reason)
    value = value_of(draft.value)
    try:
        editor.check_value(string, value)
    except UnprocessableError as refusal:
        return Result(status=pb.DRAFT_STATUS_FAILED, reason=refusal.code)
    # The ai service has checked this, but the file's syntax may have been changed since.
    failures = qa.failures(subject_of(string, value), editor.rules(string.file_id), blocking_only=True)
    if any(failure.check in qa.STRUCTURAL for failure in failures):
        return Result(status=pb.DRAFT_STATUS_SKIPPED, reason="changed")
    editor.write(
        string,
        value,
        "ai",
        DRAFT,
        via=draft.via,
        model=draft.model or None,
        request_ids=list(draft.request_ids),
        prompt_sha256=draft.prompt_sha256 or None,
    )
    return Result(status=pb.DRAFT_STATUS_DRAFTED, qa_failed=[failure.check for failure in failures])


def _record_failures(editor: Editor, outcomes: list[tuple[pb.NewDraft, Result]]) -> None:
    rows = [
        {
            "key_id": draft.version.key_id,
            "source_revision": draft.version.source_revision,
            "revision": draft.version.revision,
            "reason": result.reason,
            "rejected": draft.failure.rejected,
        }
        for draft, result in outcomes
        if result.status == pb.DRAFT_STATUS_FAILED
    ]
    if rows:
        editor.tx.execute(
            """
            INSERT INTO draft_failures (locale, failed_at, key_id, source_revision, revision, reason, rejected)
            SELECT %s, %s, r.* FROM json_to_recordset(%s)
                AS r (key_id uuid, source_revision integer, revision integer, reason text, rejected text)
            ON CONFLICT (key_id, locale, tenant_id) DO UPDATE
            SET source_revision = excluded.source_revision, revision = excluded.revision, reason = excluded.reason,
                rejected = excluded.rejected, failed_at = excluded.failed_at
            """,
            [editor.locale.identity_key, editor.now, Json(rows)],
        )
