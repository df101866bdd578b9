"""Every error leaves as RFC 9457 problem+json, from here."""

from collections.abc import Callable, Coroutine, Mapping
from http import HTTPStatus
from typing import Any

import orjson
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from l10n_gateway.messages import to_json
from l10n_gateway.web.pages import sign_in_failed_page
from l10n_language.errors import LanguageError
from l10n_runtime import logs
from l10n_runtime.errors import DomainError, InvalidError, UnprocessableError

MEDIA_TYPE = "application/problem+json"
# People arrive at these by a link or a redirect, so a browser is shown the problem as a page.
_SIGN_IN_PATHS = ("/auth/login", "/auth/callback")


def _response(status: int, code: str, detail: str, more: Mapping[str, Any], headers: Mapping[str, str]) -> Response:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
    body |= {**more, "request_id": logs.request_id.get()}
    return Response(orjson.dumps(body, option=orjson.OPT_UTC_Z), status, headers, MEDIA_TYPE)


def problem_response(error: DomainError) -> Response:
    more = ({"field": error.field} if error.field else {}) | (to_json(error.facts) if error.facts is not None else {})
    challenge = {"WWW-Authenticate": "Bearer"} if error.status == 401 else {}
    return _response(error.status, error.code, error.detail, more, error.headers | challenge)


def naming(code: str, what: str, names: list[str]) -> InvalidError:
    """Names are the one part of a request that an error repeats, so they are cut short and made encodable."""
    shown = [name[:100].encode(errors="replace").decode() for name in names[:10]]
    return InvalidError(code, f"{what}: {', '.join(shown)}.", field=shown[0])


def _from_validation(failure: RequestValidationError) -> InvalidError:
    errors = [(error, ".".join(map(str, error["loc"][1:]))) for error in failure.errors()]
    first, name = errors[0]
    if first["loc"][0] != "body":
        return InvalidError("invalid_parameter", f"{name}: {first['msg']}.", field=name)
    if unknown := [name for error, name in errors if error["type"] == "extra_forbidden"]:
        return naming("unknown_field", "Unknown field", unknown)
    if not name:
        return InvalidError("invalid_body", f"{first['msg'].removeprefix('Value error, ')}.")
    return naming("invalid_field", first["msg"].removeprefix("Value error, "), [name])


async def _handle(request: Request, error: Exception) -> Response:
    response = _problem_for(error)
    if request.url.path in _SIGN_IN_PATHS and "text/html" in request.headers.get("accept", ""):
        problem = orjson.loads(response.body)
        return sign_in_failed_page(problem["status"], problem["code"], problem["detail"], problem["request_id"])
    return response


def _problem_for(error: Exception) -> Response:
    match error:
        case DomainError():
            return problem_response(error)
        case RequestValidationError():
            return problem_response(_from_validation(error))
        case LanguageError():
            return problem_response(UnprocessableError(error.code, error.detail))
        case HTTPException():
            status = HTTPStatus(error.status_code)
            return _response(status, status.name.lower(), f"{status.description}.", {}, error.headers or {})
    return problem_response(InvalidError("invalid_body", "The connection closed before the body ended."))


HANDLERS: dict[int | type[Exception], Callable[[Request, Any], Coroutine[Any, Any, Response]]] = dict.fromkeys(
    (DomainError, RequestValidationError, LanguageError, HTTPException, ClientDisconnect), _handle
)
