"""Turns a credential into a caller token."""

from l10n_identity.api_keys import key_hash
from l10n_proto.identity.v1 import authentication_pb2 as pb
from l10n_runtime.caller import Caller, CallerKind, sign_token
from l10n_runtime.errors import UnauthenticatedError
from l10n_runtime.keyring import Keyring
from l10n_runtime.permissions import Grant, Scope
from l10n_runtime.rpc_server import only_from
from l10n_runtime.transaction import Call


class AuthenticationService:
    proto = pb

    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring

    @only_from("gateway")
    def authenticate(self, request: pb.AuthenticateRequest, call: Call) -> pb.AuthenticateResponse:
        with call.database.session(request.tenant_id, seconds=call.seconds_left) as session:
            found = session.execute(
                "SELECT principal_id, legal_quorum FROM api_keys, tenants WHERE secret_sha256 = %s",
                [key_hash(request.api_key)],
            ).fetchone()
            if found is None:
                raise UnauthenticatedError("unauthenticated", "The API key is not valid for this tenant.")
            principal_id, legal_quorum = found
            rows = session.execute(
                "SELECT template, workspace_id, project_id, locale FROM grants WHERE principal_id = %s", [principal_id]
            )
            grants = tuple(Grant(template, Scope(*(part or "" for part in scope))) for template, *scope in rows)
        caller = Caller(CallerKind.SERVICE_ACCOUNT, request.tenant_id, principal_id, grants, legal_quorum)
        return pb.AuthenticateResponse(caller_token=sign_token(self._keyring, caller))
