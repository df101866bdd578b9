"""What both ends of a gRPC call agree on. Each RPC has its own response type, which therefore names it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import grpc
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message

from l10n_runtime import tls, tracing
from l10n_runtime.errors import decode_error

CALLER_METADATA = "l10n-caller-bin"
REQUEST_ID_METADATA = "l10n-request-id"
IDEMPOTENCY_METADATA = "l10n-idempotency-bin"

QUICK_SECONDS = 10.0
BULK_SECONDS = 120.0

# Files stream in pieces. These limits are for a page of the longest strings, and for a token with many grants.
SIZE_OPTIONS = [
    ("grpc.max_receive_message_length", 256 << 20),
    ("grpc.max_metadata_size", 1 << 20),
    ("grpc.absolute_max_metadata_size", 1 << 20),
]
CHANNEL_OPTIONS = [
    *SIZE_OPTIONS,
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    # A frozen or vanished replica is given up within seconds. gRPC answers pings itself, however busy Python is.
    ("grpc.min_reconnect_backoff_ms", 3000),
    ("grpc.keepalive_time_ms", 2000),
    ("grpc.keepalive_timeout_ms", 4000),
    ("grpc.http2.ping_timeout_ms", 4000),  # Without it, gRPC waits a minute for a ping's answer.
    ("grpc.http2.max_pings_without_data", 0),
]
_SINGLE_OPTIONS = [("grpc.enable_retries", 0)]
# With no retry policy, gRPC sends again only a call that no replica has seen.
_BALANCED_OPTIONS = [
    ("grpc.service_config", '{"loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""}}'),
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.dns_min_time_between_resolutions_ms", 1000),
]
SERVER_OPTIONS = [*SIZE_OPTIONS, ("grpc.so_reuseport", 0), ("grpc.http2.min_ping_interval_without_data_ms", 500)]

Metadata = tuple[tuple[str, str | bytes], ...]


@dataclass(frozen=True, slots=True, eq=False)
class Method:
    service: str  # The process that serves it, such as "workflow".
    path: str
    shape: str  # As gRPC spells it: "unary_unary", "stream_unary" and so on.
    request_type: type[Message]
    response_type: type[Message]

    @classmethod
    def of(cls, method: MethodDescriptor) -> "Method":
        service = method.containing_service.full_name
        return cls(
            service=service.split(".")[1],
            path=f"/{service}/{method.name}",
            shape="_".join("stream" if s else "unary" for s in (method.client_streaming, method.server_streaming)),
            request_type=message_factory.GetMessageClass(method.input_type),
            response_type=message_factory.GetMessageClass(method.output_type),
        )

    def bind(self, channel: Any) -> Any:
        """A callable for this RPC, on a blocking or an asyncio channel. It refuses any other request type."""
        return getattr(channel, self.shape)(
            self.path,
            request_serializer=self._serialise,
            response_deserializer=self.response_type.FromString,
            _registered_method=True,
        )

    def _serialise(self, request: Message) -> bytes:
        if not isinstance(request, self.request_type):
            raise TypeError(f"{self.path} takes a {self.request_type.__name__}")
        return request.SerializeToString()


def open_channel(api: ModuleType, service: str, address: str, tls_dir: Path | None) -> Any:
    """`api` is `grpc` or `grpc.aio`. Calls take turns over the replicas of a `dns:` or `ipv4:` address."""
    options = [*CHANNEL_OPTIONS, *(_BALANCED_OPTIONS if address.startswith(("dns:", "ipv4:")) else _SINGLE_OPTIONS)]
    if tls_dir is None:
        return api.insecure_channel(address, options)
    name = ("grpc.ssl_target_name_override", tls.host_name(service))
    return api.secure_channel(address, tls.client_credentials(tls_dir), [*options, name])


def method_answering(response_type: type[Message]) -> Method:
    return _method_answering(response_type.DESCRIPTOR)


@cache
def _method_answering(descriptor: Any) -> Method:
    services = descriptor.file.services_by_name.values()
    return Method.of(next(m for service in services for m in service.methods if m.output_type is descriptor))


def call_metadata(token: bytes, request_id: str, idempotency: bytes = b"") -> Metadata:
    metadata: Metadata = ((CALLER_METADATA, token), (REQUEST_ID_METADATA, request_id))
    if span := tracing.parent.get():
        metadata += ((tracing.HEADER, span),)
    return (*metadata, (IDEMPOTENCY_METADATA, idempotency)) if idempotency else metadata


@contextmanager
def errors_of(response_type: type[Message]) -> Iterator[None]:
    """Raises again the DomainError that the other service raised."""
    try:
        yield
    except grpc.RpcError as error:
        method, code = method_answering(response_type), error.code()
        if code is grpc.StatusCode.INTERNAL and method.shape.startswith("stream"):
            # When a call ends in the middle of a write, grpc.aio puts INTERNAL in place of its real status.
            code = grpc.StatusCode.UNAVAILABLE
        raise decode_error(method.service, code, error.trailing_metadata()) from None
