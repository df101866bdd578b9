from typing import Annotated

from fastapi import Header
from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import LANGUAGE_CORE, LOCALE_ERRORS, LOCALE_REFUSALS, Body, PathId
from l10n_proto.catalog.v1 import locales_pb2 as pb
from l10n_proto.identity.v1.grants_pb2 import ListGrantedLocalesRequest, ListGrantedLocalesResponse
from l10n_runtime.rpc import BULK_SECONDS

routes = Routes("Locales")
Tag = Annotated[str, Field(min_length=1, max_length=64)]
IfMatch = Annotated[str, Header(alias="If-Match", description="The ETag that you last read. Without it: 428.")]
_CONDITIONAL = {412: "precondition_failed", 428: "precondition_required", 503: LANGUAGE_CORE}
_TARGETS_ETAG, _SOURCE_ETAG = {"ETag": '"v<version>"'}, {"ETag": '"s<version>"'}


class LocaleValidate(Body):
    tag: Tag


class TargetLocalesPut(Body):
    locales: list[Tag] = Field(min_length=1, max_length=100)


class SourceLocalePut(Body):
    source_locale: Tag


@routes.add("GET /v1/locales", Terms({200: pb.ListLocalesResponse}, "authenticated", {503: LANGUAGE_CORE}))
async def list_locales(call: Call) -> Response:
    """The locales for which CLDR has plural rules, by tag. Any other valid tag can be used too."""
    return json_response(await call.ask(pb.ListLocalesRequest(), pb.ListLocalesResponse, BULK_SECONDS))


@routes.add("POST /v1/locales/validate", Terms({200: pb.ValidateLocaleResponse}, "authenticated", {503: LANGUAGE_CORE}))
async def validate_locale(call: Call, body: LocaleValidate) -> Response:
    """A tag's canonical form, content form and identity key; or the code with which it would be refused."""
    return json_response(await call.ask(pb.ValidateLocaleRequest(tag=body.tag), pb.ValidateLocaleResponse))


@routes.add("GET /v1/locales/{locale}/profile", Terms({200: pb.LocaleProfile}, "authenticated", LOCALE_ERRORS))
async def get_locale_profile(call: Call, locale: str) -> Response:
    """A locale's direction and plural categories."""
    return json_response((await call.ask(pb.GetLocaleRequest(tag=locale), pb.GetLocaleResponse)).profile)


@routes.add("GET /v1/projects/{project_id}/locales", Terms({200: pb.TargetLocales}, "read", headers=_TARGETS_ETAG))
async def get_target_locales(call: Call, project_id: PathId) -> Response:
    """The locales that the project is meant to be translated into."""
    found = await call.ask(pb.GetTargetLocalesRequest(project_id=project_id), pb.GetTargetLocalesResponse)
    return _targets(found.targets)


@routes.add(
    "PUT /v1/projects/{project_id}/locales",
    Terms(
        {200: pb.TargetLocales},
        "manage",
        _CONDITIONAL | {409: "locale_has_grants", 422: f"locale_duplicate, locale_is_source, {LOCALE_REFUSALS}"},
        Keyed.OPTIONAL,
        headers=_TARGETS_ETAG,
    ),
)
async def set_target_locales(
    call: Call, project_id: PathId, body: TargetLocalesPut, if_match: IfMatch = ""
) -> Response:
    """Replaces the set of targets. Translations into a dropped locale are kept."""
    own_token = call.backends.own_token((await call.caller()).tenant_id)
    granted = await call.backends.ask(
        ListGrantedLocalesRequest(project_id=project_id), ListGrantedLocalesResponse, own_token
    )
    request = pb.SetTargetLocalesRequest(
        project_id=project_id, if_match=if_match, tags=body.locales, granted=granted.identity_keys
    )
    return _targets((await call.ask(request, pb.SetTargetLocalesResponse, BULK_SECONDS)).targets)


@routes.add("GET /v1/projects/{project_id}/source-locale", Terms({200: pb.SourceLocale}, "read", headers=_SOURCE_ETAG))
async def get_source_locale(call: Call, project_id: PathId) -> Response:
    """The locale that the project's source files are written in."""
    return _source(
        (await call.ask(pb.GetSourceLocaleRequest(project_id=project_id), pb.GetSourceLocaleResponse)).source
    )


@routes.add(
    "PUT /v1/projects/{project_id}/source-locale",
    Terms(
        {200: pb.SourceLocale},
        "manage",
        _CONDITIONAL | {409: "locale_source_is_target", 422: f"locale_source_not_countable, {LOCALE_REFUSALS}"},
        Keyed.OPTIONAL,
        headers=_SOURCE_ETAG,
    ),
)
async def set_source_locale(call: Call, project_id: PathId, body: SourceLocalePut, if_match: IfMatch = "") -> Response:
    """Changes the source locale, which makes every translation outdated and ends every licence."""
    request = pb.SetSourceLocaleRequest(project_id=project_id, if_match=if_match, tag=body.source_locale)
    return _source((await call.ask(request, pb.SetSourceLocaleResponse, BULK_SECONDS)).source)


def _targets(targets: pb.TargetLocales) -> Response:
    return json_response(targets, headers={"ETag": f'"v{targets.version}"'})


def _source(source: pb.SourceLocale) -> Response:
    return json_response(source, headers={"ETag": f'"s{source.version}"'})
