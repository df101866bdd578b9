from typing import Annotated

from fastapi import Path
from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.routes.translations import EDIT_REFUSALS, Revision, TranslationValue
from l10n_gateway.shapes import LANGUAGE_CORE, LOCALE_ERRORS, Body, PathId
from l10n_proto.workflow.v1 import annotations_pb2 as pb

routes = Routes("Quality")
CHECK_PATTERN = r"^Q[0-9]{2}$"
CheckId = Annotated[str, Path(pattern=CHECK_PATTERN, description="A check's id, such as Q02.")]


class WaiverPut(Body):
    reason: str = Field(pattern=r"\S", max_length=2000)
    revision: Revision = None


@routes.add("GET /v1/keys/{key_id}/annotations/{locale}", Terms({200: pb.Annotations}, "read", LOCALE_ERRORS))
async def get_annotations(call: Call, key_id: PathId, locale: str) -> Response:
    """Every check's result for the stored translation, under the current rules."""
    return json_response(
        (await call.ask(pb.AnnotateRequest(key_id=key_id, locale=locale), pb.AnnotateResponse)).annotations
    )


@routes.add(
    "POST /v1/keys/{key_id}/annotations/{locale}",
    Terms({200: pb.Annotations}, "read", {422: EDIT_REFUSALS, 503: LANGUAGE_CORE}),
)
async def try_translation(call: Call, key_id: PathId, locale: str, body: TranslationValue) -> Response:
    """Every check's result for the text that is sent. Nothing is stored."""
    request = pb.AnnotateRequest(key_id=key_id, locale=locale, trial=body.as_edit())
    return json_response((await call.ask(request, pb.AnnotateResponse)).annotations)


@routes.add(
    "PUT /v1/keys/{key_id}/waivers/{locale}/{check}",
    Terms(
        {200: pb.Annotations},
        "approve, for the locale",
        LOCALE_ERRORS | {409: "check_not_failing, revision_mismatch, key_obsolete"},
        Keyed.OPTIONAL,
    ),
)
async def waive_check(call: Call, key_id: PathId, locale: str, check: CheckId, body: WaiverPut) -> Response:
    """Lets the translation through this one failure. The waiver ends when the source or the translation changes."""
    request = pb.WaiveCheckRequest(
        key_id=key_id, locale=locale, check=check, reason=body.reason, revision=body.revision
    )
    return json_response((await call.ask(request, pb.WaiveCheckResponse)).annotations)


@routes.add(
    "DELETE /v1/keys/{key_id}/waivers/{locale}/{check}",
    Terms({200: pb.Annotations}, "approve, for the locale", LOCALE_ERRORS | {409: "waiver_in_use"}, Keyed.OPTIONAL),
)
async def end_waiver(call: Call, key_id: PathId, locale: str, check: CheckId) -> Response:
    """Takes a waiver back. A reviewed or approved translation must first return to draft."""
    request = pb.EndWaiverRequest(key_id=key_id, locale=locale, check=check)
    return json_response((await call.ask(request, pb.EndWaiverResponse)).annotations)
