"""Calls from the gateway to the services."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from functools import cache
from typing import Any, TypeVar

import grpc
from cachetools.func import ttl_cache
from google.protobuf.message import Message
from grpc_health.v1 import health_pb2, health_pb2_grpc

from l10n_runtime import logs
from l10n_runtime.caller import Caller, sign_token
from l10n_runtime.keyring import Keyring
from l10n_runtime.rpc import QUICK_SECONDS, call_metadata, errors_of, method_answering, open_channel
from l10n_runtime.settings import ClientSettings

Response = TypeVar("Response", bound=Message)
Requests = Message | Iterable[Message]


class Backends:
    def __init__(self, settings: ClientSettings, keyring: Keyring) -> None:
        self._channels = {
            name: open_channel(grpc.aio, name, address, settings.tls_dir)
            for name, address in settings.addresses.items()
        }
        self._callable = cache(lambda method: method.bind(self._channels[method.service]))
        # The gateway's token in its own name, optionally for one tenant.
        self.own_token = ttl_cache(ttl=60)(
            lambda tenant_id="": sign_token(keyring, Caller.service("gateway", tenant_id))
        )

    async def ask(
        self,
        request: Requests,
        response_type: type[Response],
        token: bytes,
        idempotency: bytes = b"",
        seconds: float = QUICK_SECONDS,
    ) -> Response:
        with errors_of(response_type):
            response: Response = await self._start(request, response_type, token, idempotency, seconds)
            return response

    async def stream(
        self, request: Requests, response_type: type[Response], token: bytes, idempotency: bytes, seconds: float
    ) -> AsyncIterator[Response]:
        responses = self._start(request, response_type, token, idempotency, seconds)
        try:
            with errors_of(response_type):
                async for response in responses:
                    yield response
        finally:
            responses.cancel()

    async def not_ready(self) -> list[str]:
        """The names of the services that cannot serve now."""

        async def is_ready(channel: grpc.aio.Channel) -> bool:
            try:
                stub: Any = health_pb2_grpc.HealthStub(channel)
                response = await stub.Check(health_pb2.HealthCheckRequest(), timeout=2)
            except grpc.aio.AioRpcError:
                return False
            return bool(response.status == health_pb2.HealthCheckResponse.SERVING)

        answers = await asyncio.gather(*map(is_ready, self._channels.values()))
        return [name for name, ready in zip(self._channels, answers, strict=True) if not ready]

    async def close(self) -> None:
        await asyncio.gather(*(channel.close(None) for channel in self._channels.values()))

    def _start(
        self, request: Requests, response_type: type[Message], token: bytes, idempotency: bytes, seconds: float
    ) -> Any:
        metadata = call_metadata(token, logs.request_id.get(), idempotency)
        return self._callable(method_answering(response_type))(request, metadata=metadata, timeout=seconds)
