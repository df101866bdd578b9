"""The client: it asks one verifier, once, whether one receipt authenticates one binding."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from l10n_verifier.bindings import Binding, read_binding
from l10n_verifier.canonical import strict_json
from l10n_verifier.endpoints import check_endpoint, checked_authentication
from l10n_verifier.errors import VerifierError, require
from l10n_verifier.fields import receipt_text
from l10n_verifier.messages import MAX_REQUEST_BYTES, MAX_RESPONSE_BYTES, Request
from l10n_verifier.profiles import CommercialProfile
from l10n_verifier.transport import HTTPTransport, Reply, Transport

MAX_TIMEOUT = 300
_MEDIA_HEADERS = {"Accept": "application/json", "Content-Type": "application/json; charset=utf-8"}
_JSON_TYPES = ("application/json", "application/json;charset=utf-8")
Result = TypeVar("Result")


class HTTPReceiptVerifierAdapter:
    """Safe to share between threads. It never retries: `VerifierError.retryable` tells its caller whether to."""

    def __init__(
        self,
        endpoint: str,
        authentication_headers: Callable[[], Mapping[str, str]],
        *,
        transport: Transport | None = None,
        timeout: float = 30,
        allow_loopback_http: bool = False,
        profile: CommercialProfile | None = None,
    ) -> None:
        """Without a `profile`, commercial bindings are refused, as their digests cannot be recomputed."""
        if not callable(authentication_headers):
            raise TypeError("authentication_headers must be callable")
        if transport is not None and not callable(getattr(transport, "post", None)):
            raise TypeError("transport must have the method post")
        if not isinstance(allow_loopback_http, bool):
            raise TypeError("allow_loopback_http must be True or False")
        if not isinstance(profile, CommercialProfile | None):
            raise TypeError("profile must be a CommercialProfile")
        check_endpoint(endpoint, allow_loopback_http=allow_loopback_http)
        if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not 0 < timeout <= MAX_TIMEOUT:
            raise ValueError(f"timeout must be above 0 and at most {MAX_TIMEOUT} seconds")
        self._endpoint, self._authentication_headers = endpoint, authentication_headers
        self._transport = HTTPTransport() if transport is None else transport
        self._timeout, self._profile = float(timeout), profile

    def verify(self, *, binding: Mapping[str, Any], receipt: str) -> bool:
        """The verifier's verdict. Raises VerifierError if there is none."""
        request = Request.asking(
            _step("binding_invalid", lambda: self._read(binding)),
            _step("receipt_invalid", lambda: receipt_text(receipt)),
        )
        if len(request.body) > MAX_REQUEST_BYTES:
            raise VerifierError("request_invalid", retryable=False)
        credentials = _step("authentication", lambda: checked_authentication(self._authentication_headers()))
        headers = credentials | _MEDIA_HEADERS | request.protected_headers
        result = _step(
            "network",
            lambda: self._transport.post(self._endpoint, headers, request.body, timeout=self._timeout),
            retryable=True,
        )
        return _verdict(request, _success_body(_step("transport_invalid", lambda: _reply(result), retryable=True)))

    def _read(self, value: Mapping[str, Any]) -> Binding:
        binding = read_binding({**value}, self._profile)
        require(self._profile or not binding.is_commercial, "content_type", "needs an installed profile")
        return binding


def _step(code: str, action: Callable[[], Result], *, retryable: bool = False) -> Result:
    """The failure is raised outside the handler, so it is not chained to a cause that may quote a text or a secret."""
    with suppress(Exception):
        return action()
    raise VerifierError(code, retryable)


def _reply(result: Any) -> Reply:
    match result if isinstance(result, tuple) else (result.status, result.headers, result.body):
        case int(status), tuple(headers), bytes(body) if 100 <= status <= 599 and all(map(_is_header, headers)):
            return Reply(status, headers, body)
    raise ValueError


def _is_header(pair: object) -> bool:
    return isinstance(pair, tuple) and len(pair) == 2 and all(isinstance(part, str) for part in pair)


def _success_body(reply: Reply) -> bytes:
    if 300 <= reply.status <= 399:
        raise VerifierError("redirect", retryable=False)
    if reply.status != 200:
        raise VerifierError("http_status", retryable=reply.status in (408, 425, 429) or reply.status >= 500)
    types, lengths = (
        [value for name, value in reply.headers if name.lower() == wanted]
        for wanted in ("content-type", "content-length")
    )
    if len(types) > 1 or len(lengths) > 1:
        raise VerifierError("response_headers", retryable=True)
    if not types or types[0].lower().replace(" ", "") not in _JSON_TYPES:
        raise VerifierError("response_content_type", retryable=True)
    size = len(reply.body)
    if not 0 < size <= MAX_RESPONSE_BYTES or (lengths and lengths[0].strip(" \t").lstrip("0") != str(size)):
        raise VerifierError("response_size", retryable=True)
    return reply.body


def _verdict(request: Request, body: bytes) -> bool:
    answer = _step("response_json", lambda: strict_json(body), retryable=True)
    verified = answer.pop("verified", None) if isinstance(answer, dict) else None
    if not isinstance(verified, bool) or answer != request.echo:
        raise VerifierError("response_binding", retryable=False)
    return verified
