"""Releases. One never changes, and can only be withdrawn."""

from collections.abc import Iterator
from functools import partial
from operator import attrgetter

from psycopg.types.json import Jsonb

from l10n_catalog.blobs import Blobs
from l10n_catalog.bundles import Bundle, build_bundle, entry_of, snapshot_request
from l10n_catalog.documents import Documents
from l10n_catalog.gate.keeper import Gatekeeper, record_receipts
from l10n_catalog.memory_cache import MemoryCache
from l10n_catalog.project_store import permitted_project
from l10n_language.locales import Locale, parse_locale
from l10n_proto.catalog.v1 import releases_pb2 as pb
from l10n_proto.workflow.v1.imports_pb2 import FileVersion
from l10n_proto.workflow.v1.snapshots_pb2 import SnapshotReleaseResponse
from l10n_runtime.errors import GoneError, NotFoundError, not_found
from l10n_runtime.ids import new_id
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_client import Peers
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import chunks, from_enum

_CACHE_BYTES = 32 << 20
_COLUMNS = """
    id, project_id, sha256, size, files, locales, entries, created_by, created_at,
    withdrawn_at IS NOT NULL AS withdrawn, withdrawn_at,
    upper('layout_' || layout) AS layout, upper('fallback_' || fallback) AS fallback, strings
"""


class ReleaseService:
    proto = pb

    def __init__(self, peers: Peers, documents: Documents, blobs: Blobs, keeper: Gatekeeper) -> None:
        self._peers, self._documents, self._blobs, self._keeper = peers, documents, blobs, keeper

    def create_release(self, request: pb.CreateReleaseRequest, call: Call) -> pb.CreateReleaseResponse:
        return call.once(pb.CreateReleaseResponse, partial(self._create, request, call))

    def _create(self, request: pb.CreateReleaseRequest, call: Call, tx: Transaction) -> pb.CreateReleaseResponse:
        project = permitted_project(tx, request.project_id, Permission.RELEASE)
        snapshot = self._peers.on_behalf_of(call).stream(
            snapshot_request(project.id, request.fallback), SnapshotReleaseResponse
        )
        bundle = build_bundle(tx, self._documents, snapshot, app_layout=request.layout == pb.LAYOUT_APP)
        checks = self._keeper.admit(call, tx, project, bundle)
        release = self._store(tx, request, bundle)
        record_receipts(tx, project, release.id, checks)
        return pb.CreateReleaseResponse(release=release)

    def _store(self, tx: Transaction, request: pb.CreateReleaseRequest, bundle: Bundle) -> pb.Release:
        facts = {
            "project_id": request.project_id,
            "sha256": self._blobs.put(tx, bundle.content),
            "size": len(bundle.content),
            "files": bundle.files,
            "locales": bundle.locales,
            "entries": bundle.entries,
            "layout": from_enum(pb.Layout, request.layout),
            "fallback": from_enum(pb.Fallback, request.fallback),
        }
        [release] = tx.all(
            pb.Release,
            f"""
            INSERT INTO releases (id, created_by, strings, {", ".join(facts)})
            VALUES (%s, %s, %s{", %s" * len(facts)}) RETURNING {_COLUMNS}
            """,
            [new_id(), tx.caller.principal_id, Jsonb(bundle.strings), *facts.values()],
        )
        tx.audit("release", "release", release.id, strings=bundle.strings, **facts)
        return release

    @query
    def get_release(self, request: pb.GetReleaseRequest, tx: Transaction) -> pb.GetReleaseResponse:
        return pb.GetReleaseResponse(release=permitted_release(tx, request.release_id, Permission.READ))

    @query
    def list_releases(self, request: pb.ListReleasesRequest, tx: Transaction) -> pb.ListReleasesResponse:
        project = permitted_project(tx, request.project_id, Permission.READ)
        found = tx.all(
            pb.Release,
            f"""
            SELECT {_COLUMNS} FROM releases
            WHERE project_id = %(project_id)s AND id > %(after)s ORDER BY id LIMIT %(limit)s
            """,
            {"project_id": project.id} | page_parameters(request.page),
        )
        releases, next_cursor = cut_page(found, request.page, attrgetter("id"))
        return pb.ListReleasesResponse(releases=releases, next_cursor=next_cursor)

    def download_release(self, request: pb.DownloadReleaseRequest, call: Call) -> Iterator[pb.DownloadReleaseResponse]:
        with call.transaction() as tx:
            release = permitted_release(tx, request.release_id, Permission.EXPORT)
            if release.withdrawn:
                raise _withdrawn()
            not_modified = not {release.sha256, "*"}.isdisjoint(request.known_sha256)
            content = b"" if not_modified else self._blobs.get(tx, release.sha256)
        yield pb.DownloadReleaseResponse(
            header=pb.DownloadReleaseResponse.Header(release=release, not_modified=not_modified)
        )
        yield from (pb.DownloadReleaseResponse(chunk=chunk) for chunk in chunks(content))

    @command
    def withdraw_release(self, request: pb.WithdrawReleaseRequest, tx: Transaction) -> pb.WithdrawReleaseResponse:
        release_id = permitted_release(tx, request.release_id, Permission.RELEASE).id
        release = tx.one(
            pb.Release,
            f"UPDATE releases SET withdrawn_at = now() WHERE id = %s AND withdrawn_at IS NULL RETURNING {_COLUMNS}",
            [release_id],
        )
        if release is None:
            raise _withdrawn()
        tx.audit("release_withdraw", "release", release.id, project_id=release.project_id, sha256=release.sha256)
        return pb.WithdrawReleaseResponse(release=release)


class ReleasedFiles:
    """Single files out of releases. A client asks for a release's files one by one, so its zip is kept at hand."""

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._bundles: MemoryCache[bytes] = MemoryCache(_CACHE_BYTES)

    def content(self, tx: Transaction, project_id: str, release_id: str, file: FileVersion, locale: Locale) -> bytes:
        release = permitted_release(tx, release_id, Permission.EXPORT)
        if release.project_id != project_id:
            raise not_found("release")
        if release.withdrawn:
            raise _withdrawn()
        if (bundle := self._bundles.get(release.id)) is None:
            bundle = self._blobs.get(tx, release.sha256)
            self._bundles.put(release.id, bundle, len(bundle))
        for tag in release.locales:
            if parse_locale(tag).identity_key == locale.identity_key and (
                content := entry_of(bundle, file, tag, app_layout=release.layout == pb.LAYOUT_APP)
            ):
                return content
        raise NotFoundError("not_in_release", "The release has no file at this path in this locale.")


def permitted_release(tx: Transaction, release_id: str, permission: Permission) -> pb.Release:
    if (release := tx.one(pb.Release, f"SELECT {_COLUMNS} FROM releases WHERE id = %s", [release_id])) is None:
        raise not_found("release")
    permitted_project(tx, release.project_id, permission)
    return release


def _withdrawn() -> GoneError:
    return GoneError("release_withdrawn", "This release has been withdrawn.")
