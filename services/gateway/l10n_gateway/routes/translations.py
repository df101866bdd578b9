from typing import Annotated, Literal

from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import (
    DEFAULT_LIMIT,
    LANGUAGE_CORE,
    LOCALE_ERRORS,
    LOCALE_REFUSALS,
    MAX_INT32,
    SENDABLE,
    Body,
    Cursor,
    Limit,
    LocaleQuery,
    PathId,
    page,
)
from l10n_proto.workflow.v1 import keys_pb2
from l10n_proto.workflow.v1 import translations_pb2 as pb
from l10n_runtime.wire import to_enum

routes = Routes("Translations")


Text = Annotated[str, Field(max_length=262_144), SENDABLE]
Action = Literal["review", "reject", "approve", "revoke", "confirm"]
Reason = Annotated[str, Field(max_length=2000, description="Kept in the history, for the translator.")]
Revision = Annotated[int | None, Field(ge=1, le=MAX_INT32, description="The revision that you looked at.")]
EDIT_REFUSALS = f"edit_shape, value_too_long, value_unrepresentable, {LOCALE_REFUSALS}"


class TranslationValue(Body):
    judged_by_service = frozenset({"text", "forms"})

    # A factory keeps the default out of the OpenAPI document, from which generated clients would send it.
    text: Text = Field(default_factory=str, description="For a plain key. At most 65,536 bytes of UTF-8.")
    forms: dict[Annotated[str, SENDABLE], Text] = Field(
        default_factory=dict,
        min_length=1,
        max_length=6,
        description="For a plural: each CLDR category of the target locale.",
    )

    def as_edit(self, revision: int | None = None) -> pb.Edit:
        return pb.Edit(text=self.text if "text" in self.model_fields_set else None, forms=self.forms, revision=revision)


class TranslationPut(TranslationValue):
    revision: int | None = Field(
        None, ge=0, le=MAX_INT32, description="The revision that you edited; 0 if there was none."
    )


class TranslationTransition(Body):
    action: Action
    revision: Revision = None
    reason: Reason = ""


@routes.add("GET /v1/projects/{project_id}/keys", Terms({200: keys_pb2.ListKeysResponse}, "read"))
async def list_keys(call: Call, project_id: PathId, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT) -> Response:
    """The keys of the latest version of each file, by id."""
    request = keys_pb2.ListKeysRequest(project_id=project_id, page=page(cursor, limit))
    return json_response(await call.ask(request, keys_pb2.ListKeysResponse))


@routes.add(
    "GET /v1/projects/{project_id}/translations", Terms({200: pb.ListTranslationsResponse}, "read", LOCALE_ERRORS)
)
async def list_translations(
    call: Call, project_id: PathId, locale: LocaleQuery, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Response:
    """The stored translations in one locale, by key id."""
    request = pb.ListTranslationsRequest(project_id=project_id, locale=locale, page=page(cursor, limit))
    return json_response(await call.ask(request, pb.ListTranslationsResponse))


@routes.add("GET /v1/keys/{key_id}/translations/{locale}", Terms({200: pb.Translation}, "read", LOCALE_ERRORS))
async def get_translation(call: Call, key_id: PathId, locale: str) -> Response:
    """One translation. If there is none, its state is untranslated and its revision 0."""
    found = await call.ask(pb.GetTranslationRequest(key_id=key_id, locale=locale), pb.GetTranslationResponse)
    return json_response(found.translation)


@routes.add(
    "PUT /v1/keys/{key_id}/translations/{locale}",
    Terms(
        {200: pb.Translation, 201: pb.Translation},
        "translate, for the locale",
        {
            409: "key_obsolete, revision_mismatch",
            422: EDIT_REFUSALS,
            503: LANGUAGE_CORE,
        },
        Keyed.REQUIRED,
    ),
)
async def put_translation(call: Call, key_id: PathId, locale: str, body: TranslationPut) -> Response:
    """Stores the text as a draft, whatever the state was. The first one is answered with 201."""
    request = pb.PutTranslationRequest(key_id=key_id, locale=locale, edit=body.as_edit(body.revision))
    translation = (await call.ask(request, pb.PutTranslationResponse)).translation
    return json_response(translation, 201 if translation.revision == 1 else 200)


@routes.add(
    "POST /v1/keys/{key_id}/translations/{locale}/transition",
    Terms(
        {200: pb.Translation, 202: pb.Translation},
        "for the locale: review to review or reject, approve to approve or revoke, translate to confirm",
        {
            409: "invalid_transition, revision_mismatch, key_obsolete",
            422: f"qa_failed, edit_shape, value_unrepresentable, {LOCALE_REFUSALS}",
            503: LANGUAGE_CORE,
        },
        Keyed.REQUIRED,
    ),
)
async def transition_translation(call: Call, key_id: PathId, locale: str, body: TranslationTransition) -> Response:
    """Moves a translation to another state. A failed blocking check refuses review and approve.

    202 means that a legal key needs more approvers: `approvals` and `quorum` give the count.
    """
    request = pb.TransitionTranslationRequest(
        key_id=key_id, locale=locale, action=to_enum(pb.Action, body.action), revision=body.revision, reason=body.reason
    )
    translation = (await call.ask(request, pb.TransitionTranslationResponse)).translation
    return json_response(translation, 202 if translation.HasField("quorum") else 200)
