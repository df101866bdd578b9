"""The two ways in for people: through the provider, or, while there is none, by a link from the operator."""

import hmac
import time
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from cryptography.exceptions import InvalidTag

from l10n_identity.grants import add_grant
from l10n_identity.members import add_member, email_key
from l10n_identity.people import Person
from l10n_identity.principals import find_principal, lock_access, tenant_suspended
from l10n_identity.refusals import sign_in_failed
from l10n_identity.secret_values import hash_of, new_secret
from l10n_identity.sessions import admit_person, lock_for_sign_in, start_session
from l10n_identity.settings import IdentitySettings
from l10n_proto.identity.v1 import sessions_pb2 as pb
from l10n_runtime.encryption import Vault
from l10n_runtime.errors import ConflictError, NotFoundError, UnauthenticatedError
from l10n_runtime.permissions import Grant
from l10n_runtime.rpc_server import only_from, query
from l10n_runtime.transaction import Call, Transaction

if TYPE_CHECKING:
    from l10n_identity.oidc import Provider

_LOGIN_SECONDS = 600
_LOGIN_LABEL = "login state"


class SignInService:
    proto = pb

    def __init__(self, provider: "Provider | None", vault: Vault, settings: IdentitySettings) -> None:
        self._provider, self._vault, self._settings = provider, vault, settings

    @only_from("gateway")
    def begin_sign_in(self, request: pb.BeginSignInRequest, call: Call) -> pb.BeginSignInResponse:
        login = pb.LoginState(
            state=new_secret(),
            nonce=new_secret(),
            code_verifier=new_secret(),
            next_path=request.next_path,
            expires_at=int(time.time()) + _LOGIN_SECONDS,
        )
        with call.transaction() as tx:
            if not tx.value("SELECT NOT suspended FROM tenants"):
                raise NotFoundError("not_found", "There is no such tenant, or it is suspended.")
            if self._provider is None:
                detail = (
                    "No sign-in provider is configured. Ask the operator for a link from 'l10n-admin sign-in-link'."
                )
                raise NotFoundError("provider_not_configured", detail)
            sealed = self._vault.seal(tx, login.SerializeToString(), _LOGIN_LABEL)
        url = self._provider.authorization_url(login)
        return pb.BeginSignInResponse(authorization_url=url, sealed_state=sealed, valid_seconds=_LOGIN_SECONDS)

    @only_from("gateway")
    def complete_sign_in(self, request: pb.CompleteSignInRequest, call: Call) -> pb.CompleteSignInResponse:
        if self._provider is None or not request.code:
            raise sign_in_failed("no code")
        if not call.caller.tenant_id:
            raise sign_in_failed("no login cookie")
        with call.transaction() as tx:
            try:
                login = pb.LoginState.FromString(self._vault.unseal(tx, request.sealed_state, _LOGIN_LABEL))
            except (InvalidTag, ValueError):
                raise sign_in_failed("login cookie") from None
        if login.expires_at < time.time():
            raise sign_in_failed("login cookie expired")
        if not hmac.compare_digest(login.state.encode(), request.state.encode()):
            raise sign_in_failed("state")
        person = self._provider.identify(login, request.code, request.issuer if request.HasField("issuer") else None)
        with call.transaction() as tx:
            started = admit_person(tx, person, self._session_end(), "oidc")
        return pb.CompleteSignInResponse(started=started, next_path=login.next_path)

    @only_from("operator")
    @query
    def create_sign_in_link(self, request: pb.CreateSignInLinkRequest, tx: Transaction) -> pb.CreateSignInLinkResponse:
        lock_access(tx)
        if lock_for_sign_in(tx):
            raise tenant_suspended()
        if self._provider:
            detail = (
                f"People sign in through the provider: {self._settings.public_url}/auth/login?tenant={tx.tenant_id}"
            )
            raise ConflictError("provider_configured", detail)
        member_id = tx.value(
            "SELECT id FROM principals WHERE email_key = %s AND status IN ('pending', 'active')",
            [email_key(request.email)],
        )
        if request.make_admin:
            member_id = member_id or add_member(tx, request.email).id
            add_grant(tx, member_id, Grant("org_admin"))
        if member_id is None:
            raise NotFoundError("not_found", "No member has this address. Add them first, or pass --admin.")
        secret, expires_at = new_secret(), datetime.now(UTC) + timedelta(minutes=request.valid_minutes)
        tx.execute(
            """
            INSERT INTO sign_in_links (principal_id, secret_sha256, expires_at) VALUES (%s, %s, %s)
            ON CONFLICT (principal_id, tenant_id) DO UPDATE
            SET secret_sha256 = excluded.secret_sha256, expires_at = excluded.expires_at
            """,
            [member_id, hash_of(secret), expires_at],
        )
        tx.audit("sign_in_link.create", "member", member_id)
        # Browsers do not send a fragment, so no log, proxy or link preview sees the secret.
        url = f"{self._settings.public_url}/auth/link#{tx.tenant_id}.{secret}"
        return pb.CreateSignInLinkResponse(url=url, member_id=member_id, expires_at=expires_at)

    @only_from("gateway")
    @query
    def redeem_sign_in_link(self, request: pb.RedeemSignInLinkRequest, tx: Transaction) -> pb.RedeemSignInLinkResponse:
        lock_for_sign_in(tx)
        member_id = tx.value(
            "DELETE FROM sign_in_links WHERE secret_sha256 = %s AND expires_at > now() RETURNING principal_id",
            [hash_of(request.secret)],
        )
        if member_id is None or self._provider:
            raise UnauthenticatedError(
                "unauthenticated", "This link was used, replaced or has expired. Ask for another."
            )
        started = start_session(tx, find_principal(tx, member_id), Person(), self._session_end(), "link")
        return pb.RedeemSignInLinkResponse(started=started)

    def _session_end(self) -> datetime:
        return datetime.now(UTC) + self._settings.session_time
