"""Finds the version of a file that an import event recorded, for the route that serves its manifest."""

from l10n_audit.sealing import Sealer
from l10n_proto.audit.v1 import imports_pb2 as pb
from l10n_runtime.errors import not_found
from l10n_runtime.rpc_server import only_from
from l10n_runtime.transaction import Call


class ImportEventService:
    proto = pb

    def __init__(self, sealer: Sealer) -> None:
        self._sealer = sealer

    @only_from("gateway")
    def resolve_import(self, request: pb.ResolveImportRequest, call: Call) -> pb.ResolveImportResponse:
        # A sealed event never changes, so only a miss needs the producers.
        if (version := _imported_version(request, call)) is None:
            self._sealer.catch_up(call.caller.tenant_id)
            if (version := _imported_version(request, call)) is None:
                raise not_found("import of this file")
        return pb.ResolveImportResponse(version=version)


def _imported_version(request: pb.ResolveImportRequest, call: Call) -> int | None:
    with call.transaction() as tx:
        payload = tx.value(
            "SELECT payload FROM events "
            "WHERE seq = %s AND action = 'import' AND target_type = 'file' AND target_id = %s",
            [request.seq, request.file_id],
        )
        return None if payload is None else int(payload["version"])
