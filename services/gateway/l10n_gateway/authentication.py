"""Finds a request's credential, and exchanges it for a caller token."""

import asyncio
import re
from dataclasses import dataclass, field

from cachetools import TTLCache
from starlette.requests import Request

from l10n_gateway.backends import Backends
from l10n_gateway.shapes import UUID_PATTERN
from l10n_proto.identity.v1 import authentication_pb2 as pb
from l10n_runtime.caller import TokenVerifier
from l10n_runtime.errors import UnauthenticatedError
from l10n_runtime.keyring import Keyring

# A revocation holds everywhere within this time, whatever is down.
_CACHE_SECONDS = 1.0
_BEARER = re.compile(r"(?i:bearer) +(rak_[A-Za-z0-9]{43})")


@dataclass(frozen=True, slots=True)
class Credential:
    tenant_id: str
    api_key: str = field(repr=False)


def credential_of(request: Request) -> Credential:
    bearer = _BEARER.fullmatch(request.headers.get("authorization", ""))
    if bearer is None:
        raise UnauthenticatedError("unauthenticated", "Send an API key in the header 'Authorization: Bearer rak_...'.")
    tenant_id = request.headers.get("l10n-tenant", "")
    if not UUID_PATTERN.fullmatch(tenant_id):
        raise UnauthenticatedError("unauthenticated", "Send your tenant's id in the header 'L10n-Tenant'.")
    return Credential(tenant_id.lower(), bearer[1])


class Authenticator:
    def __init__(self, backends: Backends, keyring: Keyring) -> None:
        self._backends = backends
        self.verifier = TokenVerifier(keyring)
        # Tasks, so that concurrent requests share one exchange, and its age counts from before it began.
        self._tokens: TTLCache[Credential, asyncio.Task[bytes]] = TTLCache(10_000, _CACHE_SECONDS)

    async def token(self, credential: Credential, *, fresh: bool = False) -> bytes:
        if fresh or (exchange := self._tokens.get(credential)) is None:
            exchange = self._tokens[credential] = asyncio.create_task(self._exchange(credential))
        return exchange.result() if exchange.done() else await asyncio.shield(exchange)

    async def _exchange(self, credential: Credential) -> bytes:
        request = pb.AuthenticateRequest(tenant_id=credential.tenant_id, api_key=credential.api_key)
        try:
            return (await self._backends.ask(request, pb.AuthenticateResponse, self._backends.own_token())).caller_token
        except Exception:
            self._tokens.pop(credential, None)
            raise
