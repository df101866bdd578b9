"""Who is calling, and the short-lived signed token that proves it to a service."""

import time
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from google.protobuf.message import DecodeError

from l10n_proto.runtime.v1 import caller_pb2 as pb
from l10n_runtime.errors import ForbiddenError, UnauthenticatedError
from l10n_runtime.keyring import Keyring
from l10n_runtime.permissions import TENANT, Grant, Permission, Scope

# Long enough for a service to pass the token on at the end of the longest call.
TOKEN_SECONDS = 180


class CallerKind(StrEnum):
    MEMBER = "member"
    SERVICE_ACCOUNT = "service_account"
    OPERATOR = "operator"
    SERVICE = "service"


@dataclass(frozen=True, slots=True)
class Caller:
    kind: CallerKind
    tenant_id: str
    principal_id: str  # For a service, its name.
    grants: tuple[Grant, ...] = ()
    legal_quorum: int = 1

    @classmethod
    def operator(cls, tenant_id: str = "") -> "Caller":
        return cls(CallerKind.OPERATOR, tenant_id, "operator", (Grant("org_admin"),))

    @classmethod
    def service(cls, name: str, tenant_id: str = "") -> "Caller":
        return cls(CallerKind.SERVICE, tenant_id, name)

    @property
    def issuer(self) -> str:
        """The only key that may vouch for this caller."""
        if self.kind is CallerKind.OPERATOR:
            return "operator"
        return f"service-{self.principal_id}" if self.kind is CallerKind.SERVICE else "caller"

    def can(self, permission: Permission, where: Scope = TENANT) -> bool:
        return any(grant.confers(permission, where) for grant in self.grants)

    def require(self, permission: Permission, where: Scope = TENANT) -> None:
        if not self.can(permission, where):
            raise ForbiddenError("forbidden", f"This needs the permission '{permission}'.")


def sign_token(keyring: Keyring, caller: Caller, seconds: int = TOKEN_SECONDS) -> bytes:
    claims = pb.CallerClaims(
        kind=caller.kind,
        tenant_id=caller.tenant_id,
        principal_id=caller.principal_id,
        grants=[
            pb.GrantClaim(
                template=grant.template,
                workspace_id=grant.scope.workspace_id,
                project_id=grant.scope.project_id,
                locale=grant.scope.locale,
            )
            for grant in caller.grants
        ],
        legal_quorum=caller.legal_quorum,
        expires_at=int(time.time()) + seconds,
    ).SerializeToString()
    key_id, signature = keyring.sign(caller.issuer, claims)
    return pb.CallerToken(issuer=caller.issuer, key_id=key_id, claims=claims, signature=signature).SerializeToString()


class TokenVerifier:
    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring
        # The gateway sends one token many times, and a signature check costs more than a read.
        self._read = lru_cache(maxsize=512)(self._read_signed)

    def verify(self, token: bytes) -> Caller:
        caller, expires_at = self._read(token)
        if expires_at < time.time():
            raise _refusal()
        return caller

    def _read_signed(self, token: bytes) -> tuple[Caller, int]:
        try:
            signed = pb.CallerToken.FromString(token)
            if (key := self._keyring.public_key(signed.issuer, signed.key_id)) is None:
                raise _refusal()
            key.verify(signed.signature, signed.claims)
            claims = pb.CallerClaims.FromString(signed.claims)
            kind = CallerKind(claims.kind)
        except (DecodeError, InvalidSignature, ValueError):
            raise _refusal() from None
        grants = tuple(Grant(g.template, Scope(g.workspace_id, g.project_id, g.locale)) for g in claims.grants)
        caller = Caller(kind, claims.tenant_id, claims.principal_id, grants, claims.legal_quorum)
        if caller.issuer != signed.issuer:
            raise _refusal()
        return caller, claims.expires_at


def _refusal() -> UnauthenticatedError:
    return UnauthenticatedError("unauthenticated", "The call has no valid caller token.")
