"""The server's reading of a verification request. Each refusal has a status that clients take as final."""

from collections.abc import Mapping

from l10n_runtime.errors import InvalidError, UnprocessableError
from l10n_verifier.canonical import strict_json
from l10n_verifier.errors import RuleError
from l10n_verifier.messages import Request


def read_request(body: bytes, headers: Mapping[str, str]) -> Request:
    try:
        parsed = strict_json(body)
    except ValueError:
        detail = "The body must be JSON in UTF-8, without a BOM, a repeated key or a number that is not finite."
        raise InvalidError("malformed_json", detail) from None
    try:
        request = Request.received(body, parsed)
    except RuleError as error:
        raise UnprocessableError("request_invalid", str(error), field=error.field) from None
    for name, value in request.protected_headers.items():
        if headers.get(name) != value:
            raise InvalidError("invalid_parameter", f"For this body, send the header '{name}: {value}'.", field=name)
    return request
