from typing import Literal

from pydantic import Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed, download
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import DEFAULT_LIMIT, Body, Cursor, IfNoneMatch, Limit, PathId, entity_tags, page
from l10n_proto.catalog.v1 import releases_pb2 as pb
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import to_enum

routes = Routes("Releases")
_ETAG = {"ETag": "The zip's SHA-256, quoted."}
_WITHDRAWN = {410: "release_withdrawn"}


class ReleaseCreate(Body):
    layout: Literal["locale", "app"] = Field(
        "locale", description="locale: <locale>/<path>. app: each file at the path where its app expects it."
    )
    fallback: Literal["source", "last_approved"] = Field(
        "source", description="last_approved ships an edited or outdated string's last approved text, if it is safe."
    )


@routes.add(
    "POST /v1/projects/{project_id}/releases",
    Terms(
        {201: pb.Release},
        "release",
        {409: "receipts_missing, content_rejected", 422: "release_too_large, layout_collision"},
        Keyed.REQUIRED,
        headers=_ETAG,
    ),
)
async def create_release(call: Call, project_id: PathId, body: ReleaseCreate | None = None) -> Response:
    """Zips every file in every locale that has an approved translation. What is not approved keeps its source text."""
    options = body or ReleaseCreate.model_validate({})
    request = pb.CreateReleaseRequest(
        project_id=project_id,
        layout=to_enum(pb.Layout, options.layout),
        fallback=to_enum(pb.Fallback, options.fallback),
    )
    created = await call.ask(request, pb.CreateReleaseResponse, BULK_SECONDS)
    return json_response(created.release, 201, _etag(created.release))


@routes.add("GET /v1/projects/{project_id}/releases", Terms({200: pb.ListReleasesResponse}, "read"))
async def list_releases(
    call: Call, project_id: PathId, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Response:
    """The project's releases, oldest first, withdrawn ones too."""
    request = pb.ListReleasesRequest(project_id=project_id, page=page(cursor, limit))
    return json_response(await call.ask(request, pb.ListReleasesResponse))


@routes.add("GET /v1/releases/{release_id}", Terms({200: pb.Release}, "read"))
async def get_release(call: Call, release_id: PathId) -> Response:
    """A release's record."""
    return json_response((await call.ask(pb.GetReleaseRequest(release_id=release_id), pb.GetReleaseResponse)).release)


@routes.add(
    "GET /v1/releases/{release_id}/bundle.zip",
    Terms({200: "application/zip", 304: None}, "export", _WITHDRAWN, headers=_ETAG),
)
async def download_release(call: Call, release_id: PathId, if_none_match: IfNoneMatch = None) -> Response:
    """The zip: the same bytes every time."""
    request = pb.DownloadReleaseRequest(release_id=release_id, known_sha256=entity_tags(if_none_match))
    first, rest = await call.open(request, pb.DownloadReleaseResponse)
    release = first.header.release
    if first.header.not_modified:
        return Response(status_code=304, headers=_etag(release))
    headers = {"Content-Length": str(release.size), "Content-Disposition": f'attachment; filename="{release.id}.zip"'}
    return download(rest, "application/zip", _etag(release) | headers)


@routes.add("POST /v1/releases/{release_id}/withdraw", Terms({200: pb.Release}, "release", _WITHDRAWN, Keyed.REQUIRED))
async def withdraw_release(call: Call, release_id: PathId) -> Response:
    """Ends downloads of a release for good. Its record stays."""
    withdrawn = await call.ask(pb.WithdrawReleaseRequest(release_id=release_id), pb.WithdrawReleaseResponse)
    return json_response(withdrawn.release)


def _etag(release: pb.Release) -> dict[str, str]:
    return {"ETag": f'"{release.sha256}"'}
