"""A signed-in member's session, which is bound to one tenant."""

from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING

from l10n_identity.authentication import SESSION_ENDED
from l10n_identity.people import Person, member_for
from l10n_identity.principals import Principal, tenant_suspended
from l10n_identity.refusals import invalid_logout_token
from l10n_identity.secret_values import hash_of, new_secret
from l10n_proto.identity.v1 import sessions_pb2 as pb
from l10n_runtime.caller import Caller, CallerKind
from l10n_runtime.database import Database, Session
from l10n_runtime.errors import ForbiddenError, UnauthenticatedError, UnavailableError
from l10n_runtime.ids import new_id
from l10n_runtime.rpc_server import only_from
from l10n_runtime.transaction import Call, Transaction

if TYPE_CHECKING:
    from l10n_identity.oidc import Provider

_PERSON = "issuer, subject, verified_email_key, provider_session, provider_time"


@dataclass(frozen=True, slots=True)
class _Current:
    id: str
    member_id: str
    expires_at: datetime
    person: Person


def _act_as(tx: Transaction, member_id: str) -> None:
    """Makes the member, not the gateway, the actor of the transaction's audit events."""
    tx.caller = Caller(CallerKind.MEMBER, tx.tenant_id, member_id)


def _in_tenant(call: Call, tenant_id: str) -> Call:
    return replace(call, caller=replace(call.caller, tenant_id=tenant_id))


def lock_for_sign_in(session: Session) -> bool:
    """Takes the lock of `lock_access`, so that no removal or suspension misses the session. True if suspended."""
    return bool(session.value("SELECT suspended FROM tenants FOR NO KEY UPDATE"))


def start_session(tx: Transaction, member: Principal, person: Person, expires_at: datetime, way: str) -> pb.NewSession:
    _act_as(tx, member.id)
    if tx.execute(
        """
        UPDATE principals SET status = 'active', issuer = %(issuer)s, subject = %(subject)s
        WHERE id = %(id)s AND (status = 'pending' OR subject IS NULL AND %(subject)s::text IS NOT NULL)
        """,
        {"id": member.id, "issuer": person.issuer, "subject": person.subject},
    ).rowcount:
        tx.audit("member.activate", "member", member.id, way=way)
    session_id, secret = new_id(), new_secret()
    tx.execute(
        f"""
        INSERT INTO sessions (id, principal_id, secret_sha256, expires_at, {_PERSON})
        VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s)
        """,
        [session_id, member.id, hash_of(secret), expires_at, *astuple(person)],
    )
    tx.audit("session.start", "session", session_id, way=way)
    session = pb.Session(tenant_id=tx.tenant_id, principal_id=member.id, expires_at=expires_at)
    return pb.NewSession(session=session, secret=secret)


def admit_person(tx: Transaction, person: Person, expires_at: datetime, way: str) -> pb.NewSession:
    is_suspended = lock_for_sign_in(tx)
    if (member := member_for(tx, person)) is None:
        detail = "You are not a member of this tenant. An admin can add the address that your provider has verified."
        raise ForbiddenError("not_a_member", detail)
    if is_suspended:
        raise tenant_suspended()
    return start_session(tx, member, person, expires_at, way)


def _ended() -> UnauthenticatedError:
    return UnauthenticatedError("unauthenticated", SESSION_ENDED)


def _current(call: Call, secret: str) -> _Current:
    with call.transaction() as tx:
        row = tx.execute(
            f"SELECT id, principal_id, expires_at, {_PERSON} FROM sessions WHERE secret_sha256 = %s", [hash_of(secret)]
        ).fetchone()
    if row is None:
        raise _ended()
    session_id, member_id, expires_at, *person = row
    return _Current(session_id, member_id, expires_at, Person(*person))


def _end(call: Call, secret: str, way: str) -> bool:
    with call.transaction() as tx:
        ended = tx.execute(
            "DELETE FROM sessions WHERE secret_sha256 = %s RETURNING id, principal_id", [hash_of(secret)]
        ).fetchall()
        for session_id, member_id in ended:
            _act_as(tx, member_id)
            tx.audit("session.end", "session", session_id, member_id=member_id, way=way)
    return bool(ended)


def _look_up(call: Call, query: str, *parameters: object) -> set[str]:
    with call.database.session("") as session:
        return {tenant_id for (tenant_id,) in session.execute(query, parameters)}


def delete_expired_sessions(database: Database) -> None:
    for tenant_id in database.tenants_from("tenants_with_expired_sessions"):
        with database.session(tenant_id) as session:
            session.execute("DELETE FROM sessions WHERE expires_at <= now()")


class SessionService:
    proto = pb

    def __init__(self, provider: "Provider | None", public_url: str) -> None:
        self._provider, self._landing_url = provider, f"{public_url}/auth/logged-out"

    @only_from("gateway")
    def list_my_tenants(self, request: pb.ListMyTenantsRequest, call: Call) -> pb.ListMyTenantsResponse:
        person, here = _current(call, request.session_secret).person, call.caller.tenant_id
        names = person.issuer, person.subject, person.verified_email_key
        tenants = []
        for tenant_id in {here} | _look_up(call, "SELECT * FROM tenants_of_person(%s, %s, %s)", *names):
            with call.database.session(tenant_id) as session:
                name = session.value("SELECT display_name FROM tenants WHERE NOT suspended")
                member = member_for(session, person)
            if name is not None and (member or tenant_id == here):
                pending = member is not None and member.status == "pending"
                tenants.append(pb.MyTenant(tenant_id=tenant_id, name=name, pending=pending, current=tenant_id == here))
        return pb.ListMyTenantsResponse(tenants=sorted(tenants, key=lambda tenant: (tenant.name, tenant.tenant_id)))

    @only_from("gateway")
    def switch_tenant(self, request: pb.SwitchTenantRequest, call: Call) -> pb.SwitchTenantResponse:
        current, there = _current(call, request.session_secret), _in_tenant(call, request.tenant_id)
        if request.tenant_id == call.caller.tenant_id:
            session = pb.Session(
                tenant_id=request.tenant_id, principal_id=current.member_id, expires_at=current.expires_at
            )
            return pb.SwitchTenantResponse(started=pb.NewSession(session=session, secret=request.session_secret))
        with there.transaction() as tx:
            started = admit_person(tx, current.person, current.expires_at, "switch")
        if not _end(call, request.session_secret, "switch"):  # A logout came in between.
            _end(there, started.secret, "logout")
            raise _ended()
        return pb.SwitchTenantResponse(started=started)

    @only_from("gateway")
    def end_session(self, request: pb.EndSessionRequest, call: Call) -> pb.EndSessionResponse:
        _end(call, request.session_secret, "logout")
        if self._provider:
            with suppress(UnavailableError):  # The session here has ended all the same.
                return pb.EndSessionResponse(logout_url=self._provider.logout_url(self._landing_url))
        return pb.EndSessionResponse(logout_url=self._landing_url)

    @only_from("gateway")
    def end_provider_sessions(
        self, request: pb.EndProviderSessionsRequest, call: Call
    ) -> pb.EndProviderSessionsResponse:
        if self._provider is None:
            raise invalid_logout_token()
        claims = self._provider.read_logout_token(request.logout_token)
        lookup, revoked, done = "SELECT * FROM tenants_of_provider_session(%s, %s)", 0, set[str]()
        # Looked up until nothing is new, as a session may be switching to another tenant.
        while tenant_ids := _look_up(call, lookup, claims.sub, claims.sid) - done:
            for tenant_id in tenant_ids:
                with _in_tenant(call, tenant_id).transaction() as tx:
                    # Bounded by the token's time, so that replaying it cannot end a later session.
                    ended = tx.execute(
                        """
                        DELETE FROM sessions
                        WHERE issuer = %(issuer)s AND provider_time <= %(time)s
                            AND (subject = %(sub)s OR %(sub)s::text IS NULL)
                            AND (provider_session = %(sid)s OR %(sid)s::text IS NULL
                                 OR provider_session IS NULL AND subject = %(sub)s)
                        RETURNING id, principal_id
                        """,
                        {"issuer": self._provider.issuer, "time": claims.iat, "sub": claims.sub, "sid": claims.sid},
                    )
                    for session_id, member_id in ended:
                        tx.audit("session.end", "session", session_id, member_id=member_id, way="backchannel")
                        revoked += 1
            done |= tenant_ids
        outcome = pb.BackchannelLogout(acted=revoked > 0, revoked=revoked)
        return pb.EndProviderSessionsResponse(outcome=outcome, tenant_ids=done)
