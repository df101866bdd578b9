"""Builds /openapi.json: FastAPI describes the requests, and each operation's terms describe the replies."""

from collections.abc import Sequence
from http import HTTPStatus

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from l10n_gateway import problems
from l10n_gateway.call import MAX_IDEMPOTENCY_KEY, Keyed
from l10n_gateway.credentials import SESSION_COOKIE
from l10n_gateway.messages import Json, schema_reference
from l10n_gateway.operations import Operation

DESCRIPTION = """\
A program sends `Authorization: Bearer <API key>` and `L10n-Tenant: <tenant id>`. A person signs in, and has a cookie.
An error is `application/problem+json` with a stable `code`. Unknown fields and query parameters are refused.
A request that carries an `Idempotency-Key` can be sent again for 24 hours, and has its effect once.
"""

_PROBLEM = {
    "type": "object",
    "properties": {
        "type": {"type": "string"},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "code": {"type": "string", "description": "Stable, for programs."},
        "detail": {"type": "string", "description": "What to change, for people."},
        "field": {"type": "string", "description": "The field, parameter or header at fault."},
        "request_id": {"type": "string"},
    },
    "required": ["type", "title", "status", "code"],
}
_BYTES = {"type": "string", "format": "binary"}


def describe(app: FastAPI) -> Json:
    document = get_openapi(title=app.title, version=app.version, description=app.description, routes=app.routes)
    components = document.setdefault("components", {})
    schemas = components.setdefault("schemas", {})
    for unused in "HTTPValidationError", "ValidationError":
        schemas.pop(unused, None)
    schemas["Problem"] = _PROBLEM
    components["securitySchemes"] = {
        "apiKey": {"type": "http", "scheme": "bearer"},
        "session": {"type": "apiKey", "in": "cookie", "name": SESSION_COOKIE},
    }
    for route in app.routes:
        if isinstance(route, Operation):
            [method] = route.methods or set()
            _complete(document["paths"][route.path_format][method.lower()], route, schemas)
    return document


def _complete(described: Json, route: Operation, schemas: Json) -> None:
    terms, parameters = route.terms, described.setdefault("parameters", [])
    if terms.needs is not None:
        schemes = ["session"] if terms.needs == "session" else ["apiKey", "session"]
        described |= {"security": [{scheme: []} for scheme in schemes], "x-permission": terms.needs}
        parameters.append(_header("L10n-Tenant", False, {"type": "string", "format": "uuid"}))
    if terms.keyed is not Keyed.NEVER:
        schema = {"type": "string", "minLength": 1, "maxLength": MAX_IDEMPOTENCY_KEY}
        parameters.append(_header("Idempotency-Key", terms.keyed is Keyed.REQUIRED, schema))
    if terms.accepts:
        described["requestBody"] = {"required": True, "content": {name: {"schema": _BYTES} for name in terms.accepts}}

    responses: dict[int, Json] = {}
    for status, reply in terms.replies.items():
        responses[status] = {"description": HTTPStatus(status).phrase}
        if terms.headers:
            responses[status]["headers"] = {
                name: {"description": meaning, "schema": {"type": "string"}} for name, meaning in terms.headers.items()
            }
        if reply is not None and route.methods != {"HEAD"}:
            bodies = reply if isinstance(reply, Sequence) and not isinstance(reply, str) else [reply]
            responses[status]["content"] = {
                body if isinstance(body, str) else "application/json": {
                    "schema": _media_schema(body) if isinstance(body, str) else schema_reference(body, schemas)
                }
                for body in bodies
            }
    for status, codes in _error_codes(route).items():
        content = {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        responses[status] = {"description": ", ".join(codes), "content": content}
    described["responses"] = {str(status): responses[status] for status in sorted(responses)}


def _media_schema(media_type: str) -> Json:
    """Any JSON at all, where the media type is JSON; bytes otherwise."""
    return {} if media_type == "application/json" else _BYTES


def _header(name: str, required: bool, schema: Json) -> Json:
    return {"in": "header", "name": name, "required": required, "schema": schema}


def _error_codes(route: Operation) -> dict[int, list[str]]:
    terms = route.terms
    found = [(400, "unknown_parameter, invalid_parameter")]
    if terms.needs is not None:
        found += [(401, "unauthenticated"), (403, "forbidden, tenant_suspended, cross_site_request")]
        found += [(429, "rate_limited"), (503, "service_unavailable")]
    if route.param_convertors:
        found.append((404, "not_found"))
    if route.body_field is not None:
        found += [(400, "malformed_json, invalid_body, unknown_field, invalid_field"), (413, "payload_too_large")]
    elif terms.accepts:
        found.append((413, "upload_too_large"))
    if route.body_field is not None or terms.accepts:
        found.append((415, "unsupported_media_type"))
    if terms.keyed is not Keyed.NEVER:
        found += [(409, "idempotency_in_progress"), (422, "idempotency_key_reused")]
    by_status: dict[int, list[str]] = {}
    for status, codes in [*terms.errors.items(), *found]:
        by_status.setdefault(status, []).append(codes)
    return by_status
