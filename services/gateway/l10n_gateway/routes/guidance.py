from typing import Annotated, Literal

from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import LANGUAGE_CORE, LOCALE_ERRORS, LOCALE_REFUSALS, Body, LocaleTag, PathId, distinct
from l10n_proto.workflow.v1 import guidance_pb2 as pb
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import to_enum

routes = Routes("Guidance")
LocaleOrAll = Annotated[LocaleTag, Field(description="A tag, or * for every locale.")]
Length = Annotated[int, Field(ge=1, le=100_000)]


class StylePut(Body):
    locale: LocaleOrAll
    scope: Literal["default", "legal"]
    text: str = Field(max_length=8000, description="An empty text deletes the instruction.")
    formal: Literal["formal"] | None = Field(None, alias="register", description="Turns on check Q19.")


class InvisiblesPut(Body):
    locale: LocaleOrAll
    allowed: list[Literal["LRM", "RLM", "ALM", "ZWSP"]] = Field(max_length=4)


class KeyContextEntry(Body):
    path: str = Field(min_length=1, max_length=8192)
    context: str | None = Field(None, min_length=1, max_length=2000)
    min_length: Length | None = None
    max_length: Length | None = None
    key_class: Literal["prose", "claim", "legal"] | None = Field(None, alias="class")


class KeyContextPut(Body):
    keys: Annotated[list[KeyContextEntry], Field(min_length=1, max_length=1000), distinct("path")]


@routes.add("GET /v1/projects/{project_id}/style", Terms({200: pb.ListStylesResponse}, "read"))
async def list_styles(call: Call, project_id: PathId) -> Response:
    """The project's style instructions, by locale and scope."""
    return json_response(await call.ask(pb.ListStylesRequest(project_id=project_id), pb.ListStylesResponse))


@routes.add(
    "PUT /v1/projects/{project_id}/style",
    Terms(
        {200: pb.SetStyleResponse},
        "glossary-write",
        {422: f"register_scope, {LOCALE_REFUSALS}", 503: LANGUAGE_CORE},
        Keyed.REQUIRED,
    ),
)
async def set_style(call: Call, project_id: PathId, body: StylePut) -> Response:
    """Stores the instruction for one locale and scope. Translators see it, and so does the AI engine."""
    style = pb.Style(locale=body.locale, scope=body.scope, text=body.text, register=body.formal)
    return json_response(await call.ask(pb.SetStyleRequest(project_id=project_id, style=style), pb.SetStyleResponse))


@routes.add(
    "GET /v1/projects/{project_id}/invisible-characters", Terms({200: pb.ListAllowedInvisiblesResponse}, "read")
)
async def list_allowed_invisibles(call: Call, project_id: PathId) -> Response:
    """The invisible characters that check Q18 lets through, by locale."""
    request = pb.ListAllowedInvisiblesRequest(project_id=project_id)
    return json_response(await call.ask(request, pb.ListAllowedInvisiblesResponse))


@routes.add(
    "PUT /v1/projects/{project_id}/invisible-characters",
    Terms({200: pb.SetAllowedInvisiblesResponse}, "manage", LOCALE_ERRORS, Keyed.OPTIONAL),
)
async def set_allowed_invisibles(call: Call, project_id: PathId, body: InvisiblesPut) -> Response:
    """Lets a locale use direction marks or the zero-width space, as Persian, Hebrew and Khmer do."""
    request = pb.SetAllowedInvisiblesRequest(project_id=project_id, setting=pb.AllowedInvisibles(**body.model_dump()))
    return json_response(await call.ask(request, pb.SetAllowedInvisiblesResponse))


@routes.add("GET /v1/projects/{project_id}/files/{file_id}/context", Terms({200: pb.GetKeyContextResponse}, "read"))
async def get_key_context(call: Call, project_id: PathId, file_id: PathId) -> Response:
    """The keys that have a context, a limit or a class, by path. A description in the file counts as context."""
    request = pb.GetKeyContextRequest(project_id=project_id, file_id=file_id)
    return json_response(await call.ask(request, pb.GetKeyContextResponse, BULK_SECONDS))


@routes.add(
    "PUT /v1/projects/{project_id}/files/{file_id}/context",
    Terms(
        {200: pb.SetKeyContextResponse},
        "files-write",
        {422: "key_unknown, length_range, context_invalid"},
        Keyed.REQUIRED,
    ),
)
async def set_key_context(call: Call, project_id: PathId, file_id: PathId, body: KeyContextPut) -> Response:
    """Replaces the entries of the keys that are named, and leaves the others. Entries outlast uploads."""
    keys = [
        pb.KeyContext(
            **entry.model_dump(exclude={"key_class"}), key_class=to_enum(pb.KeyClass, entry.key_class) or None
        )
        for entry in body.keys
    ]
    request = pb.SetKeyContextRequest(project_id=project_id, file_id=file_id, keys=keys)
    return json_response(await call.ask(request, pb.SetKeyContextResponse))
