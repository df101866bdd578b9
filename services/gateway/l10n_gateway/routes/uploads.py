import re
from typing import Annotated, Literal

from fastapi import Path, Query
from pydantic import AfterValidator
from starlette.responses import Response

from l10n_gateway.call import FILE_MEDIA_TYPES, Call, Keyed, download
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import MAX_INT64, PathId, require_parameter
from l10n_proto.audit.v1.imports_pb2 import ResolveImportRequest, ResolveImportResponse
from l10n_proto.catalog.v1 import files_pb2 as pb
from l10n_proto.catalog.v1.projects_pb2 import GetProjectRequest, GetProjectResponse
from l10n_proto.workflow.v1 import imports_pb2 as imports
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.wire import upload_parts

routes = Routes("Files")
PARSE_REFUSALS = (
    "malformed, duplicate_key, yaml_alias_refused, yaml_tag_refused, encoding_invalid, nesting_too_deep, "
    "parse_timeout, too_many_units, key_invalid, key_too_long, value_unrepresentable, unsupported_construct"
)


def relative_path(path: str) -> str:
    if re.search(r"[\x00-\x1f\x7f-\x9f\\]|^[A-Za-z]:/", path) or not {"", ".", ".."}.isdisjoint(path.split("/")):
        raise ValueError("Must be relative, with no empty, '.' or '..' segment, no backslash and no control character")
    return path


Kind = Literal["json", "yaml", "properties", "android", "ios-strings", "ios-stringsdict", "po"]
Syntax = Literal["icu", "i18next", "ruby", "printf", "java-messageformat", "vue", "chrome", "none"]
DryRun = Annotated[bool, Query(description="Say what would happen, and change nothing.")]


@routes.add(
    "POST /v1/projects/{project_id}/files",
    Terms(
        {201: imports.FileImported, 200: imports.UploadPreview},
        "files-write",
        {409: "conflict, format_mismatch", 422: f"format_not_offered, pattern_invalid, {PARSE_REFUSALS}"},
        Keyed.REQUIRED,
        accepts=FILE_MEDIA_TYPES,
    ),
)
async def upload_file(
    call: Call,
    project_id: PathId,
    kind: Kind,
    path: Annotated[
        str,
        Query(min_length=1, max_length=512, description="The file's name in the project."),
        AfterValidator(relative_path),
    ],
    profile: Annotated[Literal["rails", "flat"] | None, Query(description="For yaml, where it is required.")] = None,
    locale: Annotated[
        str | None,
        Query(min_length=1, max_length=255, description="For rails: the root, if it is not the source locale."),
    ] = None,
    dialect: Annotated[Literal["chrome", "arb", "formatjs"] | None, Query(description="For json.")] = None,
    duplicates: Annotated[Literal["refuse", "last"], Query(description="What to do with a repeated key.")] = "refuse",
    syntax: Annotated[Syntax | None, Query(description="The syntax of the messages. Detected if absent.")] = None,
    placeholder_pattern: Annotated[
        str | None, Query(max_length=200, description="The file's own placeholders, by example, such as %name%.")
    ] = None,
    renames: Annotated[
        Literal["ignore", "carry"], Query(description="carry gives a key that was only renamed its translations.")
    ] = "ignore",
    dry_run: DryRun = False,
) -> Response:
    """Stores a source file, or a new version of the one at `path`.

    Keys are added, changed, obsoleted and restored in one transaction. A changed key's translations become outdated.
    """
    require_parameter(profile is not None or kind != "yaml", "profile", "is required for kind=yaml: rails or flat")
    require_parameter(profile is None or kind == "yaml", "profile", "goes only with kind=yaml")
    require_parameter(locale is None or profile == "rails", "locale", "goes only with profile=rails")
    require_parameter(dialect is None or kind == "json", "dialect", "goes only with kind=json")
    content = await call.upload()
    header = pb.UploadFileRequest.Header(
        project_id=project_id,
        path=path,
        format=imports.FileFormat(
            kind=kind,
            profile=profile or "",
            dialect=dialect or "",
            root_locale=locale or "",
            last_duplicate_wins=duplicates == "last",
        ),
        syntax=syntax,
        placeholder_pattern=placeholder_pattern,
        dry_run=dry_run,
        carry_renames=renames == "carry",
    )
    parts = upload_parts(pb.UploadFileRequest, header, content)
    answer = await call.ask(parts, pb.UploadFileResponse, BULK_SECONDS)
    return json_response(answer.preview) if dry_run else json_response(answer.imported, 201)


@routes.add(
    "GET /v1/projects/{project_id}/files/{file_id}/imports/{seq}/manifest",
    Terms({200: "text/tab-separated-values"}, "read"),
)
async def get_import_manifest(
    call: Call,
    project_id: PathId,
    file_id: PathId,
    seq: Annotated[int, Path(ge=1, le=MAX_INT64, description="The seq of the import's audit event.")],
) -> Response:
    """A line for each key that an import affected: its id, the change, and its source's hash before and after."""
    # First, so that only a reader of the project can learn which events are its imports.
    await call.ask(GetProjectRequest(project_id=project_id), GetProjectResponse)
    own_token = call.backends.own_token((await call.caller()).tenant_id)
    event = await call.backends.ask(
        ResolveImportRequest(file_id=file_id, seq=seq), ResolveImportResponse, own_token, seconds=BULK_SECONDS
    )
    request = imports.GetManifestRequest(project_id=project_id, file_id=file_id, version=event.version)
    _, rest = await call.open(request, imports.GetManifestResponse)
    return download(rest, "text/tab-separated-values", {})
