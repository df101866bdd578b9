"""How a route is declared, and the checks that come before every route's own code."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from fastapi.routing import APIRoute
from google.protobuf.message import Message
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match
from starlette.types import Scope

from l10n_gateway.call import Call, Keyed
from l10n_gateway.problems import naming

Endpoint = TypeVar("Endpoint", bound=Callable[..., Awaitable[Response]])
_NO_MATCH: tuple[Match, Scope] = (Match.NONE, {})


@dataclass(frozen=True, slots=True)
class Terms:
    """What an operation promises, beyond its parameters and JSON body."""

    # For each status that is not an error: the message shown as JSON, or media types, or None for no body.
    replies: Mapping[int, type[Message] | str | Sequence[type[Message] | str] | None]
    # The permission, in words; None for a route that needs no credential.
    needs: str | None
    # For each error status that the operation adds to the usual ones, its codes.
    errors: Mapping[int, str] = field(default_factory=dict)
    keyed: Keyed = Keyed.NEVER
    # The media types of a body that the route reads itself.
    accepts: Sequence[str] = ()
    # The required fields of a URL-encoded body that the route reads itself.
    form: Sequence[str] = ()
    # The response headers of a success, with their meaning.
    headers: Mapping[str, str] = field(default_factory=dict)
    # Unknown query parameters are ignored, where a standard lets the sender add its own.
    open_query: bool = False


class Operation(APIRoute):
    def __init__(self, method: str, path: str, endpoint: Callable[..., Any], tag: str, terms: Terms) -> None:
        self.terms = terms
        name = endpoint.__name__ + ("_head" if method == "HEAD" else "")
        super().__init__(path, endpoint, methods=[method], tags=[tag], operation_id=name, name=name)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        # The router asks every route in turn, so the usual "no" must be quick.
        return super().matches(scope) if self.path_regex.match(scope["path"]) else _NO_MATCH

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        validate_and_run = super().get_route_handler()
        known = {parameter.alias for parameter in self.dependant.query_params}

        async def handle(request: Request) -> Response:
            call = Call(request.scope, request.receive)
            call.keyed = self.terms.keyed
            if self.terms.needs is not None:
                await call.authenticate()
            if call.scope["query_string"]:
                _check_query(call, set(call.query_params) if self.terms.open_query else known)
            if self.body_field is not None:
                await call.read_json(required=self.body_field.field_info.is_required())
            return await validate_and_run(call)

        return handle


def _check_query(call: Call, known: set[str]) -> None:
    query = call.query_params
    if unknown := [name for name in query if name not in known]:
        raise naming("unknown_parameter", "Unknown query parameter", unknown)
    if repeated := [name for name in query if len(query.getlist(name)) > 1]:
        raise naming("invalid_parameter", "Given more than once", repeated)
    # U+FFFD is what bytes that are not UTF-8 were decoded to.
    if unreadable := [name for name, value in query.items() if "\0" in value or "\ufffd" in value]:
        raise naming("invalid_parameter", "Must be UTF-8, without U+0000", unreadable)


class Routes(list[Operation]):
    """The operations of one feature. An endpoint's name is its operation id, and its docstring its description."""

    def __init__(self, tag: str) -> None:
        super().__init__()
        self._tag = tag

    def add(self, method_and_path: str, terms: Terms) -> Callable[[Endpoint], Endpoint]:
        methods, path = method_and_path.split()

        def register(endpoint: Endpoint) -> Endpoint:
            self.extend(Operation(method, path, endpoint, self._tag, terms) for method in methods.split(","))
            return endpoint

        return register
