"""The part that each service plays when the master key is rotated."""

from l10n_proto.runtime.v1 import data_keys_pb2 as pb
from l10n_runtime.encryption import Vault
from l10n_runtime.errors import ConflictError
from l10n_runtime.keyring import MASTER, Keyring
from l10n_runtime.rpc_server import only_from
from l10n_runtime.transaction import Call


class DataKeyService:
    proto = pb

    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring

    @only_from("operator")
    def rewrap_data_keys(self, request: pb.RewrapDataKeysRequest, call: Call) -> pb.RewrapDataKeysResponse:
        tenant_ids = call.database.tenants_from("tenants_with_data_keys")
        # A service that encrypts nothing need not be given the master key.
        if tenant_ids and self._keyring.newest(MASTER) != request.master_key_id:
            raise ConflictError("master_key_differs", "The service's newest master key is not the one that you have.")
        vault, rewrapped = Vault(self._keyring), 0
        for tenant_id in tenant_ids:
            with call.database.session(tenant_id) as session:
                rewrapped += vault.rewrap(session, request.master_key_id)
        return pb.RewrapDataKeysResponse(rewrapped=rewrapped)
