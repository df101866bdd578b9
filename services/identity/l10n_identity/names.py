"""What to call the principals whom a history or a request names by id."""

from l10n_proto.identity.v1 import names_pb2 as pb
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import query
from l10n_runtime.transaction import Transaction


class NameService:
    proto = pb

    @query
    def get_names(self, request: pb.GetNamesRequest, tx: Transaction) -> pb.GetNamesResponse:
        sees_addresses = tx.caller.can(Permission.MEMBERS_MANAGE)
        rows = tx.execute(
            "SELECT id, coalesce(nullif(name, ''), CASE WHEN %s THEN email END) FROM principals WHERE id = ANY (%s)",
            [sees_addresses, list(request.principal_ids)],
        )
        return pb.GetNamesResponse(names={principal_id: name for principal_id, name in rows if name})
