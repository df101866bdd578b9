"""Exchanges credentials for caller tokens, within the rate limits."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from cachetools import LRUCache, TTLCache

from l10n_gateway.backends import Backends
from l10n_gateway.credentials import Credential
from l10n_gateway.rate_limits import RateLimit
from l10n_gateway.settings import GatewaySettings
from l10n_proto.identity.v1 import authentication_pb2 as pb
from l10n_runtime.caller import TokenVerifier
from l10n_runtime.errors import UnauthenticatedError
from l10n_runtime.keyring import Keyring

# A revocation holds everywhere within this time, whatever is down.
_CACHE_SECONDS = 1.0
_BURST_SECONDS = 10


class Authenticator:
    def __init__(self, backends: Backends, keyring: Keyring, settings: GatewaySettings) -> None:
        self._backends = backends
        self.verifier = TokenVerifier(keyring)
        # Tasks, so that concurrent requests share one exchange, and its age counts from before it began.
        self._tokens: TTLCache[Credential, asyncio.Task[bytes]] = TTLCache(10_000, _CACHE_SECONDS)
        requests, failures = settings.requests_per_second, settings.failed_sign_ins_per_minute
        self._requests = RateLimit(requests, requests * _BURST_SECONDS, "requests")
        self._failures = RateLimit(failures / 60, failures, "failed sign-ins from this address")
        self._slow_lane = asyncio.Lock()
        # The hashes of credentials that worked when last tried. This only picks a lane; it admits nobody.
        self._known_good: LRUCache[int, None] = LRUCache(100_000)

    async def admit(self, credential: Credential, address: str) -> None:
        """Authenticates a request, and counts it against its principal's limit."""
        if credential in self._tokens:
            token = await self.token(credential)
        else:
            async with self.signing_in(address, known_good=hash(credential) in self._known_good):
                token = await self.token(credential)
        self._requests.count(self.verifier.verify(token).principal_id)

    @asynccontextmanager
    async def signing_in(self, address: str, *, known_good: bool = False) -> AsyncIterator[None]:
        """Past its limit, an address's failures become 429, and its unknown credentials are checked one at a time.

        They are still checked, as a whole office may share the address of one broken script.
        """
        async with self._slow_lane if not known_good and self._failures.is_spent(address) else nullcontext():
            try:
                yield
            except UnauthenticatedError:
                self._failures.count(address)
                raise

    async def token(self, credential: Credential, *, fresh: bool = False) -> bytes:
        if fresh or (exchange := self._tokens.get(credential)) is None:
            exchange = self._tokens[credential] = asyncio.create_task(self._exchange(credential))
        return exchange.result() if exchange.done() else await asyncio.shield(exchange)

    def forget(self, tenant_id: str) -> None:
        for credential in [credential for credential in self._tokens if credential.tenant_id == tenant_id]:
            self._tokens.pop(credential, None)

    async def _exchange(self, credential: Credential) -> bytes:
        request = pb.AuthenticateRequest(tenant_id=credential.tenant_id)
        if credential.is_session:
            request.session_secret = credential.secret
        else:
            request.api_key = credential.secret
        try:
            response = await self._backends.ask(request, pb.AuthenticateResponse, self._backends.own_token())
        except Exception:
            self._tokens.pop(credential, None)
            self._known_good.pop(hash(credential), None)
            raise
        self._known_good[hash(credential)] = None
        return response.caller_token
