from typing import Annotated, Literal, Self

from fastapi import Query
from pydantic import Field, model_validator
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.routes.checks import CHECK_PATTERN
from l10n_gateway.routes.translations import Action, Reason, Revision, TranslationPut
from l10n_gateway.shapes import (
    DEFAULT_LIMIT,
    LANGUAGE_CORE,
    LOCALE_ERRORS,
    LOCALE_REFUSALS,
    MAX_INT32,
    Body,
    Cursor,
    Limit,
    LocaleQuery,
    LocaleTag,
    PathId,
    Uuid,
    distinct,
    page,
)
from l10n_proto.workflow.v1 import review_pb2 as pb
from l10n_proto.workflow.v1 import translations_pb2 as translations
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import enum_words, to_enum

routes = Routes("Review")
MAX_ITEMS = 10_000
_STATE = "|".join(enum_words(translations.TranslationState.DESCRIPTOR).values())
_BULK_ERRORS = {422: f"too_many_strings, {LOCALE_REFUSALS}", 503: LANGUAGE_CORE}

States = Annotated[
    str | None, Field(pattern=f"^({_STATE})(,({_STATE})){{0,5}}$", description="States, with commas between.")
]
Qa = Annotated[
    Literal["blocking", "failed", "passed"] | None, Field(description="blocking leaves out waived failures.")
]
Check = Annotated[str | None, Field(pattern=CHECK_PATTERN, description="Only strings that fail this check.")]
Origin = Literal["ai", "human", "import"] | None
Search = Annotated[
    str | None, Field(max_length=1000, description="Text in the key, source or translation, in any case.")
]


class Filter(Body):
    file: Uuid | None = None
    state: States = None
    qa: Qa = None
    check: Check = None
    origin: Origin = None
    q: Search = None

    def as_message(self) -> pb.StringFilter:
        return pb.StringFilter(
            file_id=self.file or "",
            states=[to_enum(translations.TranslationState, state) for state in self.state.split(",")]
            if self.state
            else [],
            qa=to_enum(pb.QaFilter, self.qa),
            check=self.check or "",
            origin=to_enum(translations.Origin, self.origin),
            search=self.q or "",
        )


class BulkEditItem(TranslationPut):
    key_id: Uuid


class Replacement(Body):
    find: str = Field(min_length=1, max_length=1000, description="Exact text, in this letter case.")
    replacement: str = Field(alias="with", max_length=1000)


class BulkEdit(Body):
    locale: LocaleTag
    edits: Annotated[list[BulkEditItem], Field(min_length=1, max_length=MAX_ITEMS), distinct("key_id")] | None = None
    filter: Filter | None = None
    replace: Replacement | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.edits is None) == (self.replace is None) or (self.edits and self.filter):
            raise ValueError("Send either edits, or replace with an optional filter")
        return self


class BulkKey(Body):
    key_id: Uuid
    revision: Revision = None


class BulkTransition(Body):
    locale: LocaleTag
    action: Action
    reason: Reason = ""
    keys: Annotated[list[BulkKey], Field(min_length=1, max_length=MAX_ITEMS), distinct("key_id")] | None = None
    filter: Filter | None = None

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.keys is None) == (self.filter is None):
            raise ValueError("Send either keys or a filter")
        return self


@routes.add("GET /v1/projects/{project_id}/strings", Terms({200: pb.ListStringsResponse}, "read", LOCALE_ERRORS))
async def list_strings(
    call: Call,
    project_id: PathId,
    locale: LocaleQuery,
    file: Uuid | None = None,
    state: States = None,
    qa: Qa = None,
    check: Check = None,
    origin: Origin = None,
    q: Search = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Response:
    """Keys with their source, their translation and its failed checks, by key id."""
    wanted = Filter(file=file, state=state, qa=qa, check=check, origin=origin, q=q).as_message()
    request = pb.ListStringsRequest(project_id=project_id, locale=locale, filter=wanted, page=page(cursor, limit))
    return json_response(await call.ask(request, pb.ListStringsResponse, BULK_SECONDS))


@routes.add(
    "GET /v1/keys/{key_id}/translations/{locale}/history", Terms({200: pb.ListHistoryResponse}, "read", LOCALE_ERRORS)
)
async def list_history(
    call: Call,
    key_id: PathId,
    locale: str,
    cursor: Annotated[int | None, Query(ge=1, le=MAX_INT32, description="The next_cursor of the page before.")] = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Response:
    """Everything that has happened to a translation, newest first."""
    request = pb.ListHistoryRequest(key_id=key_id, locale=locale, before=cursor, limit=limit)
    return json_response(await call.ask(request, pb.ListHistoryResponse))


@routes.add("GET /v1/projects/{project_id}/progress", Terms({200: pb.GetProgressResponse}, "read", LOCALE_ERRORS))
async def get_progress(
    call: Call,
    project_id: PathId,
    file: Uuid | None = None,
    locale: Annotated[str | None, Query(min_length=1, max_length=255, description="Only this locale.")] = None,
) -> Response:
    """Keys and source words in each state: for the target locales or, if none are set, for those with translations."""
    request = pb.GetProgressRequest(project_id=project_id, file_id=file or "", locale=locale or "")
    return json_response(await call.ask(request, pb.GetProgressResponse))


@routes.add(
    "POST /v1/projects/{project_id}/translations/bulk-edit",
    Terms({200: pb.BulkReport}, "translate, for the locale", _BULK_ERRORS, Keyed.REQUIRED),
)
async def bulk_edit(call: Call, project_id: PathId, body: BulkEdit) -> Response:
    """Writes many drafts: those listed, or those made by replacing text. Each is written or refused by itself."""
    request = pb.BulkEditRequest(
        project_id=project_id,
        locale=body.locale,
        edits=[
            pb.BulkEditRequest.Item(key_id=item.key_id, edit=item.as_edit(item.revision)) for item in body.edits or ()
        ],
        filter=body.filter.as_message() if body.filter else None,
        **(body.replace.model_dump() if body.replace else {}),
    )
    return json_response((await call.ask(request, pb.BulkEditResponse, BULK_SECONDS)).report)


@routes.add(
    "POST /v1/projects/{project_id}/translations/bulk-transition",
    Terms({200: pb.BulkReport}, "as for one transition", _BULK_ERRORS, Keyed.REQUIRED),
)
async def bulk_transition(call: Call, project_id: PathId, body: BulkTransition) -> Response:
    """Takes one action on the keys listed, or on all that a filter matches. Each is moved or refused by itself."""
    request = pb.BulkTransitionRequest(
        project_id=project_id,
        locale=body.locale,
        action=to_enum(translations.Action, body.action),
        reason=body.reason,
        keys=[pb.BulkTransitionRequest.Item(key_id=key.key_id, revision=key.revision) for key in body.keys or ()],
        filter=body.filter.as_message() if body.filter else None,
    )
    return json_response((await call.ask(request, pb.BulkTransitionResponse, BULK_SECONDS)).report)
