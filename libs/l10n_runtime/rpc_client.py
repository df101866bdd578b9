"""Blocking calls to the services, for other services and for `l10n-admin`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import grpc
from google.protobuf.message import Message

from l10n_runtime import logs
from l10n_runtime.rpc import QUICK_SECONDS, call_metadata, errors_of, method_answering, open_channel

if TYPE_CHECKING:
    from l10n_runtime.transaction import Call

Response = TypeVar("Response", bound=Message)


@dataclass(frozen=True, slots=True)
class Client:
    """Calls under one token. An error comes back as the DomainError that the other service raised."""

    channels: Mapping[str, grpc.Channel]
    token: bytes
    seconds: float
    idempotency: bytes = b""

    def ask(self, request: Message | Iterator[Message], response_type: type[Response]) -> Response:
        with errors_of(response_type):
            response: Response = self._start(request, response_type)
            return response

    def stream(self, request: Message | Iterator[Message], response_type: type[Response]) -> Iterator[Response]:
        responses = self._start(request, response_type)
        try:
            with errors_of(response_type):
                yield from responses
        finally:
            responses.cancel()

    def _start(self, request: Message | Iterator[Message], response_type: type[Message]) -> Any:
        method = method_answering(response_type)
        metadata = call_metadata(self.token, logs.request_id.get(), self.idempotency)
        return method.bind(self.channels[method.service])(request, metadata=metadata, timeout=self.seconds)


class Peers:
    def __init__(self, addresses: Mapping[str, str], tls_dir: Path | None = None) -> None:
        self._channels = {name: open_channel(grpc, name, address, tls_dir) for name, address in addresses.items()}

    def with_token(self, token: bytes, seconds: float = QUICK_SECONDS) -> Client:
        return Client(self._channels, token, seconds)

    def on_behalf_of(self, call: "Call", *, idempotent: bool = False) -> Client:
        """Passes on the caller and the deadline; and the Idempotency-Key, if the other service commits the effect."""
        return Client(self._channels, call.token, call.seconds_left, call.idempotency_metadata if idempotent else b"")

    def close(self) -> None:
        for channel in self._channels.values():
            channel.close()
