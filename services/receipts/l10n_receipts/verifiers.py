"""Which verifier judges each purpose: the one that the operator names, or else our own."""

import json
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from l10n_receipts.answers import read_request
from l10n_receipts.settings import VerifierSettings
from l10n_receipts.signatures import Notary
from l10n_runtime.database import Database
from l10n_runtime.errors import DomainError
from l10n_verifier import HTTPReceiptVerifierAdapter, HTTPTransport, Reply
from l10n_verifier.bindings import Purpose
from l10n_verifier.canonical import canonical_json
from l10n_verifier.endpoints import checked_authentication

_TENANT_HEADER = "L10n-Tenant"
_NEVER_CONTACTED = "https://receipts.invalid/v1/receipts/verify"


@dataclass(frozen=True, slots=True)
class _InProcessTransport:
    database: Database
    notary: Notary

    def post(self, url: str, headers: Mapping[str, str], body: bytes, *, timeout: float) -> Reply:
        try:
            request = read_request(body, headers)
            with self.database.session(headers[_TENANT_HEADER], seconds=timeout) as session:
                verified = self.notary.holds(session, request.receipt, request.binding.sha256)
        except DomainError as error:
            return Reply(error.status, (), b"")
        answer = canonical_json(request.echo | {"verified": verified})
        return Reply(200, (("Content-Type", "application/json"),), answer)


class Verifiers:
    def __init__(self, database: Database, notary: Notary, timeout: float) -> None:
        self._own, self._timeout = _InProcessTransport(database, notary), timeout
        self._outside = {purpose: adapter for purpose in Purpose if (adapter := _configured(purpose, timeout))}

    def is_outside(self, purpose: Purpose) -> bool:
        return purpose in self._outside

    def adapter(self, purpose: Purpose, tenant_id: str) -> HTTPReceiptVerifierAdapter:
        return self._outside.get(purpose) or HTTPReceiptVerifierAdapter(
            _NEVER_CONTACTED, lambda: {_TENANT_HEADER: tenant_id}, transport=self._own, timeout=self._timeout
        )


def _configured(purpose: Purpose, timeout: float) -> HTTPReceiptVerifierAdapter | None:
    """Half a configuration stops the service, instead of letting our own verifier stand in unnoticed."""
    prefix = f"L10N_RECEIPTS_{purpose.upper()}_"
    settings = VerifierSettings(_env_prefix=prefix)
    if not settings.model_fields_set:
        return None
    if not settings.url or (headers_file := settings.headers_file) is None:
        raise SystemExit(f"Set both {prefix}URL and {prefix}HEADERS_FILE, or nothing that begins with {prefix}")

    def headers() -> Any:
        return json.loads(headers_file.read_bytes())

    try:
        checked_authentication(headers())
        return HTTPReceiptVerifierAdapter(
            settings.url,
            headers,
            transport=HTTPTransport(ssl.create_default_context(cafile=settings.ca_file) if settings.ca_file else None),
            timeout=timeout,
            allow_loopback_http=settings.allow_loopback_http,
        )
    except (OSError, ValueError) as error:
        raise SystemExit(f"The settings that begin with {prefix} cannot be used: {error}") from None
