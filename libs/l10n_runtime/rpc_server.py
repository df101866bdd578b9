"""Serves RPCs: verifies the caller, sets the deadline, maps errors and logs, in the same way for every method.

A handler is a class named as its proto service, with a `proto` attribute and a snake_case method for each RPC.
A method takes `(request, call)`, or `(request, transaction)` under `@query` or `@command`.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from types import ModuleType
from typing import Any, Protocol, TypeVar, get_type_hints

import grpc
import psycopg
from google.protobuf.message import Message

from l10n_language.errors import LanguageError
from l10n_runtime import logs, tracing
from l10n_runtime.caller import Caller, CallerKind, TokenVerifier
from l10n_runtime.database import Database
from l10n_runtime.errors import (
    STATUS_TRAILER,
    DomainError,
    ForbiddenError,
    UnprocessableError,
    encode_error,
    internal_error,
    unavailable,
)
from l10n_runtime.metrics import Metric
from l10n_runtime.rpc import BULK_SECONDS, CALLER_METADATA, IDEMPOTENCY_METADATA, REQUEST_ID_METADATA, Method
from l10n_runtime.transaction import Call, Transaction

Self = TypeVar("Self")
Request = TypeVar("Request")
Response = TypeVar("Response", bound=Message)
Function = TypeVar("Function", bound=Callable[..., Any])

_CALLS = Metric(
    "Histogram", "l10n_rpc_seconds", "RPCs served. The outcome is ok or an error's code.", "method", "outcome"
)


class Handler(Protocol):
    @property
    def proto(self) -> ModuleType: ...


def query(method: Callable[[Self, Request, Transaction], Response]) -> Callable[[Self, Request, Call], Response]:
    """Runs the method in a transaction."""

    @wraps(method)
    def run(self: Self, request: Request, call: Call) -> Response:
        with call.transaction() as transaction:
            return method(self, request, transaction)

    return run


def command(method: Callable[[Self, Request, Transaction], Response]) -> Callable[[Self, Request, Call], Response]:
    """Runs the method in a transaction, once for each Idempotency-Key."""
    response_type: type[Response] = get_type_hints(method)["return"]

    @wraps(method)
    def run(self: Self, request: Request, call: Call) -> Response:
        return call.once(response_type, partial(method, self, request))

    return run


def only_from(*senders: str) -> Callable[[Function], Function]:
    """Reserves a method for "operator" or for the named services. Services may call no other method as themselves."""

    def mark(method: Function) -> Function:
        method.senders = senders  # type: ignore[attr-defined]
        return method

    return mark


def _admit(caller: Caller, senders: tuple[str, ...] | None) -> None:
    if senders is None:
        admitted = caller.kind is not CallerKind.SERVICE and bool(caller.tenant_id)
    else:
        admitted = caller.kind in (CallerKind.SERVICE, CallerKind.OPERATOR) and caller.principal_id in senders
    if not admitted:
        raise ForbiddenError("forbidden", "This kind of caller may not use this method.")


def _as_domain_error(error: Exception) -> DomainError:
    if isinstance(error, DomainError):
        return error
    if isinstance(error, LanguageError):
        return UnprocessableError(error.code, error.detail)
    if isinstance(error, grpc.RpcError):  # The client went away while it was sending.
        return unavailable("caller")
    logs.log_failure("rpc_failed", error)
    return unavailable("database") if isinstance(error, psycopg.OperationalError) else internal_error()


class Dispatcher:
    def __init__(self, verifier: TokenVerifier, database: Database, on_events: Callable[[], None]) -> None:
        self._verifier, self._database, self._on_events = verifier, database, on_events

    def register(self, server: grpc.Server, handler: Handler) -> None:
        service = handler.proto.DESCRIPTOR.services_by_name[type(handler).__name__]
        methods = {}
        for descriptor in service.methods:
            method = Method.of(descriptor)
            function = getattr(handler, re.sub(r"(?<!^)(?=[A-Z])", "_", descriptor.name).lower())
            methods[descriptor.name] = getattr(grpc, f"{method.shape}_rpc_method_handler")(
                partial(self._stream if descriptor.server_streaming else self._answer, method, function),
                request_deserializer=method.request_type.FromString,
                response_serializer=method.response_type.SerializeToString,
            )
        server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service.full_name, methods)])

    def _answer(self, method: Method, function: Any, request: Any, context: grpc.ServicerContext) -> Any:
        with self._serving(method, function, context) as call:
            return function(request, call)

    def _stream(self, method: Method, function: Any, request: Any, context: grpc.ServicerContext) -> Iterator[Any]:
        with self._serving(method, function, context) as call:
            yield from function(request, call)

    @contextmanager
    def _serving(self, method: Method, function: Any, context: grpc.ServicerContext) -> Iterator[Call]:
        began = time.monotonic()
        metadata: dict[str, Any] = dict(context.invocation_metadata())
        logs.request_id.set(metadata.get(REQUEST_ID_METADATA, ""))
        span = tracing.begin(method.path[1:], metadata.get(tracing.HEADER, ""))
        call, outcome, failed = None, "ok", False
        try:
            token = metadata.get(CALLER_METADATA, b"")
            caller = self._verifier.verify(token)
            _admit(caller, getattr(function, "senders", None))
            deadline = began + min(context.time_remaining(), BULK_SECONDS)
            call = Call(
                caller, self._database, self._on_events, deadline, token, metadata.get(IDEMPOTENCY_METADATA, b"")
            )
            yield call
        except Exception as failure:
            error = _as_domain_error(failure)
            outcome, failed = error.code, error.status >= 500
            context.set_trailing_metadata(((STATUS_TRAILER, encode_error(error)),))
            context.abort(error.grpc_code, error.code)
        finally:
            seconds = time.monotonic() - began
            _CALLS.record(seconds, method.path, outcome)
            logs.log(
                "rpc",
                method=method.path,
                outcome=outcome,
                tenant_id=call and call.caller.tenant_id,
                statements=call and call.statements,
                ms=round(seconds * 1000, 1),
            )
            if span:
                facts = {"l10n.outcome": outcome, "l10n.tenant_id": call.caller.tenant_id if call else ""}
                tracing.end(span, facts | {"rpc.system": "grpc"}, failed=failed)
