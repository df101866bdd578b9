"""Builds /openapi.json: FastAPI describes the requests, and each operation's terms describe the replies."""

from collections.abc import Sequence
from http import HTTPStatus

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from google.protobuf.message import Message

from l10n_gateway import problems
from l10n_gateway.call import FORM_MEDIA_TYPE, MAX_IDEMPOTENCY_KEY, Keyed
from l10n_gateway.credentials import SESSION_COOKIE
from l10n_gateway.messages import Json, schema_reference
from l10n_gateway.operations import Operation

DESCRIPTION = """\
A program sends `Authorization: Bearer <API key>` and `L10n-Tenant: <tenant id>`. A person signs in, and has a cookie.
An error is `application/problem+json` with a stable `code`, one of those that its response lists in `x-codes`.
Unknown fields and query parameters are refused.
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
        "line": {"type": "integer", "description": "Where a file is at fault, from 1."},
        "column": {"type": "integer"},
    },
    "required": ["type", "title", "status", "code"],
}
_BYTES = {"type": "string", "format": "binary"}
_JSON_FILE = {"type": ["object", "array"], "description": "The file, if it is JSON."}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}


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
    if route.body_field is not None:
        body = described["requestBody"]["content"]["application/json"]
        body["schema"] = body["schema"].get("anyOf", [body["schema"]])[0]  # It may be left out, but is never null.
    if terms.accepts:
        described["requestBody"] = {"required": True, "content": {name: {"schema": _BYTES} for name in terms.accepts}}
    if terms.form:
        form = {"type": "object", "properties": {name: {"type": "string"} for name in terms.form}}
        content = {FORM_MEDIA_TYPE: {"schema": form | {"required": list(terms.form)}}}
        described["requestBody"] = {"required": True, "content": content}
    for parameter in parameters:
        if parameter["name"] == "If-Match":  # To FastAPI it is optional, as its absence is a 428 and comes later.
            parameter |= {"required": True, "schema": {"type": "string"}}
    headers = {name: {"description": meaning, "schema": {"type": "string"}} for name, meaning in terms.headers.items()}

    responses: dict[int, Json] = {}
    for status, reply in terms.replies.items():
        responses[status] = {"description": HTTPStatus(status).phrase}
        if headers:
            responses[status]["headers"] = headers
        if reply is not None and route.methods != {"HEAD"}:
            bodies = reply if isinstance(reply, Sequence) and not isinstance(reply, str) else [reply]
            responses[status]["content"] = _content(bodies, schemas)
    for status, codes in _error_codes(route).items():
        content = {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
        responses[status] = {"description": ", ".join(codes), "content": content, "x-codes": codes}
        if status in (429, 503):
            responses[status]["headers"] = _RETRY_AFTER
        elif {"precondition_failed", "revision_superseded"}.intersection(codes):
            responses[status]["headers"] = {"ETag": headers["ETag"]}
    described["responses"] = {str(status): responses[status] for status in sorted(responses)}


def _content(bodies: Sequence[type[Message] | str], schemas: Json) -> Json:
    """In the order given, as a generated client reads every reply as the first media type."""
    choices: dict[str, list[Json]] = {}
    for body in bodies:
        if not isinstance(body, str):
            media_type, schema = "application/json", schema_reference(body, schemas)
        elif body == "application/json":
            media_type, schema = body, _JSON_FILE if len(bodies) > 1 else {"type": "object"}
        else:
            media_type, schema = body, {"type": "string"} if body.startswith("text/") else _BYTES
        choices.setdefault(media_type, []).append(schema)
    return {name: {"schema": {"anyOf": found} if found[1:] else found[0]} for name, found in choices.items()}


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
    elif terms.accepts or terms.form:
        found.append((413, "upload_too_large" if terms.needs else "payload_too_large"))
    if route.body_field is not None or terms.accepts or terms.form:
        found.append((415, "unsupported_media_type"))
    if terms.keyed is not Keyed.NEVER:
        found += [(409, "idempotency_in_progress"), (422, "idempotency_key_reused")]
    by_status: dict[int, list[str]] = {}
    for status, codes in [*terms.errors.items(), *found]:
        listed = by_status.setdefault(status, [])
        listed += [code for code in codes.split(", ") if code not in listed]
    return by_status
