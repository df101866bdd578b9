"""The receipt-verifier protocol: bindings, requests, answers, and the HTTPS client. It needs no other package."""

from l10n_verifier.adapter import HTTPReceiptVerifierAdapter
from l10n_verifier.errors import VerifierError
from l10n_verifier.profiles import CommercialProfile
from l10n_verifier.transport import HTTPTransport, Reply, Transport

__all__ = ["CommercialProfile", "HTTPReceiptVerifierAdapter", "HTTPTransport", "Reply", "Transport", "VerifierError"]
