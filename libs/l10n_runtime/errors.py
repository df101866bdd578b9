"""Domain errors, and how they cross gRPC. The gateway turns them into problem+json."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import grpc
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.message import Message
from google.rpc import error_details_pb2, status_pb2

from l10n_runtime import logs

STATUS_TRAILER = "grpc-status-details-bin"
_HEADER_PREFIX = "header:"


class DomainError(Exception):
    """A refusal with a stable code. `detail` says what to change, and never echoes the caller's text.

    The fields of `facts` join the problem body, and `headers` join the HTTP response.
    """

    status: ClassVar[int] = 500
    grpc_code: ClassVar[grpc.StatusCode] = grpc.StatusCode.INTERNAL

    def __init__(
        self,
        code: str,
        detail: str,
        *,
        field: str = "",
        facts: Message | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(f"{code}: {detail}")
        self.code, self.detail, self.field, self.facts = code, detail, field, facts
        self.headers = dict(headers or {})


class InvalidError(DomainError):
    status, grpc_code = 400, grpc.StatusCode.INVALID_ARGUMENT


class UnauthenticatedError(DomainError):
    status, grpc_code = 401, grpc.StatusCode.UNAUTHENTICATED


class ForbiddenError(DomainError):
    status, grpc_code = 403, grpc.StatusCode.PERMISSION_DENIED


class NotFoundError(DomainError):
    status, grpc_code = 404, grpc.StatusCode.NOT_FOUND


class ConflictError(DomainError):
    status, grpc_code = 409, grpc.StatusCode.ABORTED


class GoneError(DomainError):
    status, grpc_code = 410, grpc.StatusCode.FAILED_PRECONDITION


class PreconditionFailedError(DomainError):
    status, grpc_code = 412, grpc.StatusCode.FAILED_PRECONDITION


class TooLargeError(DomainError):
    status, grpc_code = 413, grpc.StatusCode.INVALID_ARGUMENT


class MediaTypeError(DomainError):
    status, grpc_code = 415, grpc.StatusCode.INVALID_ARGUMENT


class UnprocessableError(DomainError):
    status, grpc_code = 422, grpc.StatusCode.INVALID_ARGUMENT


class PreconditionRequiredError(DomainError):
    status, grpc_code = 428, grpc.StatusCode.FAILED_PRECONDITION


class RateLimitedError(DomainError):
    status, grpc_code = 429, grpc.StatusCode.RESOURCE_EXHAUSTED


class UnavailableError(DomainError):
    status, grpc_code = 503, grpc.StatusCode.UNAVAILABLE


_BY_STATUS = {kind.status: kind for kind in DomainError.__subclasses__()}
_OUTAGES = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.RESOURCE_EXHAUSTED,
    grpc.StatusCode.CANCELLED,
}


def not_found(thing: str) -> NotFoundError:
    return NotFoundError("not_found", f"There is no such {thing} in this tenant.")


def unavailable(dependency: str) -> UnavailableError:
    detail = f"The {dependency} did not answer in time. Send the request again, with the same Idempotency-Key."
    return UnavailableError("service_unavailable", detail, headers={"Retry-After": "1"})


def internal_error() -> DomainError:
    return DomainError("internal_error", "The server failed. Its log has the cause, under this request's id.")


def encode_error(error: DomainError) -> bytes:
    metadata = {"status": str(error.status), "field": error.field}
    metadata |= {_HEADER_PREFIX + name: value for name, value in error.headers.items()}
    status = status_pb2.Status(code=error.grpc_code.value[0], message=error.detail)
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=error.code, domain="l10n", metadata=metadata))
    if error.facts is not None:
        status.details.add().Pack(error.facts)
    encoded: bytes = status.SerializeToString()
    return encoded


def decode_error(service: str, code: grpc.StatusCode, trailers: Iterable[Any] | None) -> DomainError:
    """The error that `service` raised, or an outage if the call never got its answer."""
    encoded = next((value for name, value in trailers or () if name == STATUS_TRAILER), None)
    if encoded is None:
        if code in _OUTAGES:
            return unavailable(f"{service} service")
        logs.log_failure("call_failed", failure := internal_error(), peer=service, grpc_code=code.name)
        return failure
    status = status_pb2.Status.FromString(encoded)
    info, *facts = (
        message_factory.GetMessageClass(descriptor_pool.Default().FindMessageTypeByName(packed.TypeName())).FromString(
            packed.value
        )
        for packed in status.details
    )
    metadata = dict(info.metadata)  # type: ignore[attr-defined]
    return _BY_STATUS.get(int(metadata["status"]), DomainError)(
        info.reason,  # type: ignore[attr-defined]
        status.message,
        field=metadata["field"],
        facts=facts[0] if facts else None,
        headers={k.removeprefix(_HEADER_PREFIX): v for k, v in metadata.items() if k.startswith(_HEADER_PREFIX)},
    )
