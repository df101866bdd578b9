"""The strings view, and each string's history."""

from functools import partial
from operator import attrgetter

from psycopg.types.json import Json

from l10n_language import qa
from l10n_language.locales import Locale
from l10n_language.values import Value
from l10n_proto.workflow.v1 import review_pb2 as pb
from l10n_proto.workflow.v1.guidance_pb2 import KeyClass
from l10n_proto.workflow.v1.translations_pb2 import Origin, TranslationState
from l10n_runtime.database import Session
from l10n_runtime.locales import requested_locale
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Permission
from l10n_runtime.row_sets import BY_ID, looked_up
from l10n_runtime.rpc_server import query
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import optional, to_enum, to_forms, value_fields
from l10n_workflow.files import File
from l10n_workflow.judging import check_message, judge, rules_for, waiver_for
from l10n_workflow.projects import Project, permitted_project
from l10n_workflow.review.filters import files_in, filter_sql
from l10n_workflow.stored_checks import read_checked, require_current_checks
from l10n_workflow.strings import String, read_strings, readable_string


class StringService:
    proto = pb

    def list_strings(self, request: pb.ListStringsRequest, call: Call) -> pb.ListStringsResponse:
        return read_checked(call, partial(_list, request, requested_locale(request.locale)))

    @query
    def list_history(self, request: pb.ListHistoryRequest, tx: Transaction) -> pb.ListHistoryResponse:
        locale = requested_locale(request.locale)
        *_, string = readable_string(tx, request.key_id, locale)
        rows = tx.execute(
            """
            SELECT number, action, state, revision, value, origin, reason, actor_id, at
            FROM (SELECT row_number() OVER (ORDER BY position) AS number, *
                  FROM history WHERE key_id = %s AND locale = %s) h
            WHERE number < coalesce(%s, number + 1) ORDER BY number DESC LIMIT %s
            """,
            [string.key_id, locale.identity_key, optional(request, "before"), request.limit],
        )
        history = [
            pb.HistoryEntry(
                number=number,
                action=action,
                state=to_enum(TranslationState, state),
                revision=revision,
                origin=to_enum(Origin, origin) or None,
                reason=reason,
                actor_id=actor_id or None,
                at=at,
                **({} if value is None else value_fields(value)),
            )
            for number, action, state, revision, value, origin, reason, actor_id, at in rows
        ]
        has_more = history and history[-1].number > 1
        return pb.ListHistoryResponse(history=history, next_cursor=str(history[-1].number) if has_more else None)


def _list(request: pb.ListStringsRequest, locale: Locale, tx: Transaction) -> pb.ListStringsResponse:
    project = permitted_project(tx, request.project_id, Permission.READ)
    files = {file.id: file for file in files_in(tx, project, request.filter.file_id)}
    require_current_checks(tx, project, list(files.values()), locale)
    where, parameters = filter_sql(project, request.filter)
    where += " AND k.id > %(after)s ORDER BY k.id LIMIT %(limit)s"
    found = read_strings(tx, locale.identity_key, where, **parameters, **page_parameters(request.page))
    strings, next_cursor = cut_page(found, request.page, attrgetter("key_id"))

    response = views_of(tx, project, files, locale, strings)
    if next_cursor:
        response.next_cursor = next_cursor
    return response


def views_of(
    tx: Transaction, project: Project, files: dict[str, File], locale: Locale, strings: list[String]
) -> pb.ListStringsResponse:
    response, earlier = pb.ListStringsResponse(), _earlier_sources(tx, strings)
    for string in strings:
        view = _view(response, string, project, locale)
        if string.key_id in earlier:
            view.previous_source.CopyFrom(pb.StringView.Source(**value_fields(earlier[string.key_id])))
        if string.failed_checks:  # Only their ids are stored.
            _add_failures(view, string, rules_for(tx, project, files[string.file_id], locale))
    return response


def _view(response: pb.ListStringsResponse, string: String, project: Project, locale: Locale) -> pb.StringView:
    view = response.strings.add(
        key_id=string.key_id,
        file_id=string.file_id,
        path=string.path,
        context=string.context or None,
        min_length=string.min_length,
        max_length=string.max_length,
        key_class=to_enum(KeyClass, string.key_class) or None,
        legal=string.is_legal(project),
        translation=string.as_translation(locale.canonical),
        blocked=string.blocked,
    )
    if isinstance(string.source, str):
        view.source = string.source
    else:
        view.plural = True
        view.source_forms.CopyFrom(to_forms(string.source))
    return view


def _add_failures(view: pb.StringView, string: String, rules: qa.Rules) -> None:
    failures = judge(string, rules).failures
    view.failed_checks.extend(check_message(failure, waiver_for(string, failure)) for failure in failures)


def _earlier_sources(session: Session, strings: list[String]) -> dict[str, Value]:
    wanted = {s.key_id: s.made_from_revision for s in strings if s.made_from_revision not in (0, s.source_revision)}
    if not wanted:
        return {}
    earlier = looked_up("earlier_sources", "key_id = w.key AND source_revision = w.value::integer")
    return dict(session.bulk("s.key_id, s.source", f"FROM {BY_ID} w, {earlier} s", [Json(wanted)]))
