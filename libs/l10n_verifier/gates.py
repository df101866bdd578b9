"""The bindings of L10n's own release gate. Stored receipts depend on every value here, so none of them changes."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from l10n_verifier.bindings import BINDING_SCHEMA, EVIDENCE_PREFIX, Purpose
from l10n_verifier.canonical import canonical_json, sha256_hex
from l10n_verifier.commercial import COMMERCIAL_FIELDS
from l10n_verifier.fields import MAX_TEXT_BYTES

JOB_PREFIX = "l10n-project:"
PRIMARY_PROVIDER = {"id": "l10n", "model_id": "approved-translations", "model_version": "1"}
_UNNAMED_REVIEWER = {"id": "independent-model", "model_id": "unspecified", "model_version": "unspecified"}
_VERSION = "l10n-gate-1"


@dataclass(frozen=True, slots=True)
class Side:
    """A source file, or a file as it ships."""

    locale: str
    file_sha256: str
    text: str
    text_sha256: str

    @classmethod
    def of(cls, locale: str, file_sha256: str, text: str) -> Self:
        """The text is only shown to a reviewer: the hash binds the bytes. So it gives way to the protocol's rules."""
        shown = unicodedata.normalize("NFC", text.replace("\0", "\ufffd")) if len(text) <= MAX_TEXT_BYTES else ""
        # Measured with its escapes, so that two texts and a receipt always fit in one request.
        if not shown.strip() or len(canonical_json(shown)) > MAX_TEXT_BYTES:
            shown = f"sha256:{file_sha256}"
        return cls(locale, file_sha256, shown, sha256_hex(shown.encode()))


def gate_binding(
    project_id: str, source: Side, target: Side, purpose: Purpose, review_provider: Mapping[str, str] | None
) -> bytes:
    """In canonical form. It has no time, path or counter, so the same content always gives the same bytes."""
    evidence = [project_id, source.locale, source.file_sha256, target.locale, target.file_sha256]
    profile = {"locale": target.locale, "version": _VERSION}
    by_model = purpose is Purpose.INDEPENDENT_MODEL
    return canonical_json(
        {
            "schema": BINDING_SCHEMA,
            "review_kind": purpose,
            "evidence_request_id": EVIDENCE_PREFIX + sha256_hex(canonical_json(evidence)),
            "evidence_revision": f"source-sha256:{source.file_sha256}",
            "job_id": JOB_PREFIX + project_id,
            "glossary_version": "unspecified",
            "policy_version": _VERSION,
            "software_version": _VERSION,
            "source_locale": source.locale,
            "target_locale": target.locale,
            "content_type": "ui",
            "result_sha256": target.file_sha256,
            "source_text": source.text,
            "target_text": target.text,
            "source_sha256": source.text_sha256,
            "target_sha256": target.text_sha256,
            "primary_provider": PRIMARY_PROVIDER,
            "review_provider": dict(review_provider or _UNNAMED_REVIEWER) if by_model else None,
            "review_confidence": {"target_native": "high", "source_fidelity": "high"},
            "quality_profile": profile | {"sha256": sha256_hex(canonical_json(profile))},
            **dict.fromkeys(COMMERCIAL_FIELDS),
            "human_review_required": purpose is Purpose.QUALIFIED_HUMAN,
            "independent_review_required": by_model,
        }
    )
