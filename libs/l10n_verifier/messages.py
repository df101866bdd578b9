"""The request and its answer, as both ends write and read them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from l10n_verifier.bindings import Binding, read_binding
from l10n_verifier.canonical import canonical_json, sha256_hex
from l10n_verifier.errors import require
from l10n_verifier.fields import members, receipt_text

REQUEST_SCHEMA = "blun.localization-receipt-verification-http-request.v1"
RESPONSE_SCHEMA = "blun.localization-receipt-verification-http-response.v1"
MAX_REQUEST_BYTES = 4_500_000
MAX_RESPONSE_BYTES = 16_384

IDEMPOTENCY_KEY = "Idempotency-Key"
REQUEST_ID = "X-Localization-Receipt-Request-Id"
REQUEST_SHA256 = "X-Localization-Receipt-Request-Sha256"
PROTECTED_HEADERS = (IDEMPOTENCY_KEY, REQUEST_ID, REQUEST_SHA256)


@dataclass(frozen=True)
class Request:
    binding: Binding
    receipt: str = field(repr=False)
    body: bytes = field(repr=False)

    @classmethod
    def asking(cls, binding: Binding, receipt: str) -> Self:
        # "binding" sorts first, so its bytes, which may be megabytes, need not be written again.
        rest = canonical_json(_envelope(binding, receipt))
        return cls(binding, receipt, b'{"binding":' + binding.canonical + b"," + rest[1:])

    @classmethod
    def received(cls, body: bytes, parsed: Any) -> Self:
        """Raises RuleError. The body need not be canonical, but every hash in it must be right."""
        members(parsed, "body", "schema", "request_id", "binding_sha256", "receipt_sha256", "binding", "receipt")
        request = cls(read_binding(parsed["binding"]), receipt_text(parsed["receipt"]), body)
        for name, value in _envelope(request.binding, request.receipt).items():
            require(parsed[name] == value, name, f"must be {value}")
        return request

    @cached_property
    def echo(self) -> dict[str, str]:
        """The members of the answer, but for `verified`."""
        identity = _identity(self.binding, self.receipt)
        return {"schema": RESPONSE_SCHEMA, "request_sha256": sha256_hex(self.body), **identity}

    @property
    def protected_headers(self) -> dict[str, str]:
        request_id = self.echo["request_id"]
        return {IDEMPOTENCY_KEY: request_id, REQUEST_ID: request_id, REQUEST_SHA256: self.echo["request_sha256"]}


def _identity(binding: Binding, receipt: str) -> dict[str, str]:
    hashes = {"binding_sha256": binding.sha256, "receipt_sha256": sha256_hex(receipt.encode())}
    return hashes | {"request_id": f"blun-l10n-receipt-{sha256_hex(canonical_json(hashes))}"}


def _envelope(binding: Binding, receipt: str) -> dict[str, str]:
    return {"schema": REQUEST_SCHEMA, "receipt": receipt, **_identity(binding, receipt)}
