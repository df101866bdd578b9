"""Requests to one server, sent again while that is safe and may help."""

import json
import random
import threading
import time
import uuid
from collections.abc import Iterator, Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from l10n_cli.credentials import Credential, is_loopback, setting
from l10n_cli.errors import ClientError, RefusedError, ServerUnavailableError, ServerUnusableError

Query = Mapping[str, str | int | bool | None]
_ATTEMPTS = 6
_FIRST_PAUSE_SECONDS = 0.125
_LONGEST_PAUSE_SECONDS = 60
_ADVICE = {
    "unauthenticated": "The key is wrong, revoked or for another tenant. Run `l10n login`, or check L10N_API_KEY.",
    "forbidden": "Ask an administrator for a grant that allows this.",
    "duplicate_key": 'Remove one of them, or set duplicates = "last" for this file in l10n.toml.',
    "format_mismatch": "Check this file's format in l10n.toml.",
    "receipts_missing": "Have them signed off on the project's Releases page, or submit their receipts.",
    "content_rejected": "What a verifier has rejected can never ship, so change those translations.",
    "source_changed": "Export it again, or take the other units with --partial.",
}


class Connection:
    """Safe between threads."""

    def __init__(self, credential: Credential) -> None:
        self.url, self.tenant = credential.url, credential.tenant
        encrypted = self.url.startswith("https:")
        if not (encrypted or is_loopback(self.url) or setting("L10N_ALLOW_HTTP") == "1"):
            advice = "Use https or, on a network that you trust, set L10N_ALLOW_HTTP=1."
            raise ClientError(f"{self.url} would get the key unencrypted. {advice}", "insecure_url")
        self.stopping = threading.Event()
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {credential.key}", "L10n-Tenant": credential.tenant},
            timeout=httpx.Timeout(330, connect=10),
            follow_redirects=False,
            # Plain HTTP needs no certificates, which are slow to load, and would show the key to a proxy.
            verify=encrypted,
            trust_env=encrypted,
        )

    def send(
        self,
        method: str,
        path: str,
        query: Query | None = None,
        body: bytes | Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> httpx.Response:
        """Every attempt carries the same Idempotency-Key, so a change whose answer was lost happens once."""
        headers = dict(headers or {})
        if method != "GET":
            headers["Idempotency-Key"] = str(uuid.uuid4())
        if body is not None:
            headers["Content-Type"] = "application/octet-stream" if isinstance(body, bytes) else "application/json"
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
        given = {name: value for name, value in (query or {}).items() if value is not None}
        for attempt in range(_ATTEMPTS):
            pause = _FIRST_PAUSE_SECONDS * 2**attempt * random.uniform(0.75, 1.25)
            try:
                response = self._client.request(method, self.url + path, params=given, content=body, headers=headers)
            except httpx.InvalidURL as error:
                raise ServerUnusableError(f"{self.url} cannot be used: {error}.", "invalid_url") from None
            except httpx.RequestError as error:
                cause = str(error).rstrip(".") or type(error).__name__
                advice = "Is the server running, and is this its address?"
                failure = ServerUnavailableError(f"No answer from {self.url}: {cause}. {advice}", "unreachable")
            else:
                if response.is_success:
                    return response
                if not isinstance(refusal := self._error(response), ServerUnavailableError):
                    raise refusal
                failure, pause = refusal, max(pause, _retry_after(response))
            if attempt == _ATTEMPTS - 1 or pause > _LONGEST_PAUSE_SECONDS or self.stopping.wait(pause):
                break
        raise failure

    def ask(
        self, method: str, path: str, query: Query | None = None, body: bytes | Mapping[str, object] | None = None
    ) -> Any:
        """The reply's JSON."""
        try:
            return self.send(method, path, query, body).json()
        except ValueError:
            raise self.not_ours("something that is not JSON") from None

    def pages(self, path: str, name: str, query: Query | None = None) -> Iterator[Any]:
        cursor = None
        while True:
            page = self.ask("GET", path, {**(query or {}), "limit": 500, "cursor": cursor})
            yield from page[name]
            if (cursor := page["next_cursor"]) is None:
                return

    def _error(self, response: httpx.Response) -> ClientError:
        status = response.status_code
        if response.has_redirect_location:
            return ServerUnusableError(
                f"{self.url} redirects to {response.headers['location']}, and a key never follows a redirect. "
                "If the server has moved, use its new address.",
                "redirected",
            )
        try:
            problem = response.json()
            code, message = str(problem["code"]), str(problem.get("detail") or problem["title"])
        except (ValueError, LookupError, TypeError):  # A proxy's own page.
            if status in (429, 502, 503, 504):
                return ServerUnavailableError(f"{self.url} answered with status {status}. Try again later.", "busy")
            return self.not_ours(f"status {status}")
        if first_line := problem.get("first_line"):
            message += f" The first is on line {first_line}."
        if code in ("receipts_missing", "content_rejected"):
            lacking = (f"{group['locale']} ({group['purpose']}, {group['state']})" for group in problem["missing"])
            message = f"The release gate holds back {', '.join(lacking)}."
        message = f"{message} {_ADVICE.get(code, '')}".rstrip()
        if status >= 500:
            message += f" (Request {problem.get('request_id')} in the server's log.)"
        if status in (429, 502, 503, 504) or code == "idempotency_in_progress":
            return ServerUnavailableError(message, code)
        if status == 401 or code == "tenant_suspended":
            return ServerUnusableError(message, code)
        return RefusedError(message, code, status, problem.get("line", 0), problem.get("column", 0))

    def not_ours(self, what: str) -> ClientError:
        advice = "Check the address, and any proxy in front of the server."
        return ServerUnusableError(f"{self.url} answered with {what}, and not as L10n does. {advice}", "not_l10n")


def _retry_after(response: httpx.Response) -> float:
    given = response.headers.get("retry-after", "")
    if given.isascii() and given.isdigit():
        return float(given)
    return mktime_tz(moment) - time.time() if (moment := parsedate_tz(given)) else 0
