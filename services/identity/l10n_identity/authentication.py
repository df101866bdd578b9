"""Turns a credential into a caller token."""

from datetime import timedelta

from l10n_identity.principals import grants_of, tenant_suspended
from l10n_identity.secret_values import hash_of
from l10n_proto.identity.v1 import authentication_pb2 as pb
from l10n_runtime.caller import Caller, CallerKind, sign_token
from l10n_runtime.database import Session
from l10n_runtime.errors import UnauthenticatedError
from l10n_runtime.keyring import Keyring
from l10n_runtime.rpc_server import only_from, query
from l10n_runtime.transaction import Call, Transaction

SESSION_ENDED = "The session has ended. Sign in again."


def _holder(session: Session, table: str, is_valid: str, parameters: dict[str, object]) -> str | None:
    """The principal whose credential this is. Its last use is written once a minute, so most calls only read."""
    principal_id: str | None = session.value(
        f"""
        WITH found AS (SELECT id, principal_id FROM {table} WHERE secret_sha256 = %(hash)s AND {is_valid}),
        noted AS (
            UPDATE {table} SET last_used_at = now()
            WHERE id = (SELECT id FROM found) AND coalesce(last_used_at < now() - interval '1 minute', true)
        )
        SELECT principal_id FROM found
        """,
        parameters,
    )
    return principal_id


class AuthenticationService:
    proto = pb

    def __init__(self, keyring: Keyring, session_idle_time: timedelta) -> None:
        self._keyring, self._session_idle_time = keyring, session_idle_time

    @only_from("gateway")
    def authenticate(self, request: pb.AuthenticateRequest, call: Call) -> pb.AuthenticateResponse:
        with call.database.session(request.tenant_id, seconds=call.seconds_left) as session:
            if request.HasField("api_key"):
                holder = _holder(session, "api_keys", "revoked_at IS NULL", {"hash": hash_of(request.api_key)})
                refusal = "The API key is not valid for this tenant."
            else:
                holder = _holder(
                    session,
                    "sessions",
                    "expires_at > now() AND last_used_at > now() - %(idle)s",
                    {"hash": hash_of(request.session_secret), "idle": self._session_idle_time},
                )
                refusal = SESSION_ENDED
            return pb.AuthenticateResponse(caller_token=self._token(session, holder, refusal))

    @only_from("ai")
    @query
    def issue_job_token(self, request: pb.IssueJobTokenRequest, tx: Transaction) -> pb.IssueJobTokenResponse:
        refusal = "Whoever started the job has lost access to the tenant."
        return pb.IssueJobTokenResponse(caller_token=self._token(tx, request.principal_id, refusal))

    def _token(self, session: Session, principal_id: str | None, refusal: str) -> bytes:
        found = session.execute(
            "SELECT kind, legal_quorum, suspended FROM principals, tenants WHERE id = %s AND status = 'active'",
            [principal_id],
        ).fetchone()
        if principal_id is None or found is None:
            raise UnauthenticatedError("unauthenticated", refusal)
        kind, legal_quorum, suspended = found
        if suspended:
            raise tenant_suspended()
        grants = grants_of(session, principal_id)
        return sign_token(
            self._keyring, Caller(CallerKind(kind), session.tenant_id, principal_id, grants, legal_quorum)
        )
