from typing import Annotated

from fastapi import Query
from pydantic import AfterValidator, Field
from starlette.responses import Response

from l10n_gateway.call import Call, Keyed
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.routes.exports import State
from l10n_gateway.routes.uploads import Syntax, relative_path
from l10n_gateway.shapes import LOCALE_ERRORS, NO_LIMIT, Body, Cursor, OptionalLimit, PathId, page
from l10n_proto.workflow.v1 import files_pb2 as pb
from l10n_proto.workflow.v1.snapshots_pb2 import Selection
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import to_enum

routes = Routes("Files")
FilePath = Annotated[str, Field(min_length=1, max_length=512), AfterValidator(relative_path)]


class FilePatch(Body):
    path: FilePath | None = None
    syntax: Syntax | None = None
    placeholder_pattern: Annotated[str, Field(max_length=200, description="Empty for none.")] | None = None


class FileRestore(Body):
    path: FilePath | None = None


@routes.add("GET /v1/projects/{project_id}/files", Terms({200: pb.ListFilesResponse}, "read"))
async def list_files(
    call: Call,
    project_id: PathId,
    deleted: Annotated[bool, Query(description="List the deleted files instead.")] = False,
    cursor: Cursor = None,
    limit: OptionalLimit = None,
) -> Response:
    """The project's source files, oldest first."""
    request = pb.ListFilesRequest(project_id=project_id, deleted=deleted, page=page(cursor, limit or NO_LIMIT))
    return json_response(await call.ask(request, pb.ListFilesResponse))


@routes.add("GET /v1/projects/{project_id}/files/{file_id}", Terms({200: pb.SourceFile}, "read"))
async def get_file(call: Call, project_id: PathId, file_id: PathId) -> Response:
    """A file's path, format, syntax and current version."""
    found = await call.ask(pb.GetFileRequest(project_id=project_id, file_id=file_id), pb.GetFileResponse)
    return json_response(found.file)


@routes.add(
    "PATCH /v1/projects/{project_id}/files/{file_id}",
    Terms({200: pb.SourceFile}, "files-write", {409: "path_taken", 422: "pattern_invalid"}, Keyed.OPTIONAL),
)
async def update_file(call: Call, project_id: PathId, file_id: PathId, body: FilePatch) -> Response:
    """Moves a file, or sets the syntax and the placeholder pattern that QA reads its texts by."""
    request = pb.UpdateFileRequest(project_id=project_id, file_id=file_id, **body.model_dump())
    return json_response((await call.ask(request, pb.UpdateFileResponse, BULK_SECONDS)).file)


@routes.add(
    "DELETE /v1/projects/{project_id}/files/{file_id}", Terms({200: pb.SourceFile}, "files-write", {}, Keyed.OPTIONAL)
)
async def delete_file(call: Call, project_id: PathId, file_id: PathId) -> Response:
    """Takes a file, its keys and its translations out of the project until it is restored or uploaded again."""
    request = pb.DeleteFileRequest(project_id=project_id, file_id=file_id)
    return json_response((await call.ask(request, pb.DeleteFileResponse, BULK_SECONDS)).file)


@routes.add(
    "POST /v1/projects/{project_id}/files/{file_id}/restore",
    Terms({200: pb.SourceFile}, "files-write", {409: "file_not_deleted, path_taken"}, Keyed.OPTIONAL),
)
async def restore_file(call: Call, project_id: PathId, file_id: PathId, body: FileRestore | None = None) -> Response:
    """Brings a deleted file back as it was, at its old path or at another."""
    request = pb.RestoreFileRequest(project_id=project_id, file_id=file_id, path=(body and body.path) or "")
    return json_response((await call.ask(request, pb.RestoreFileResponse, BULK_SECONDS)).file)


@routes.add("GET /v1/projects/{project_id}/revisions", Terms({200: pb.ListRevisionsResponse}, "read", LOCALE_ERRORS))
async def list_revisions(
    call: Call,
    project_id: PathId,
    locales: Annotated[
        str | None,
        Query(min_length=1, max_length=8000, description="Tags, with commas between. If absent, the project's."),
    ] = None,
    state: State = None,
) -> Response:
    """Each file's revision in each locale: what the ETag of an export or a merge with this `state` would hold."""
    request = pb.ListRevisionsRequest(
        project_id=project_id, locales=locales.split(",") if locales else [], selection=to_enum(Selection, state)
    )
    return json_response(await call.ask(request, pb.ListRevisionsResponse))
