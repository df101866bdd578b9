"""A binding: the 27 fields that a receipt vouches for. The client and the server check it with the same function."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from l10n_verifier.canonical import canonical_json, sha256_hex
from l10n_verifier.commercial import COMMERCIAL_FIELDS, check_commercial
from l10n_verifier.errors import require
from l10n_verifier.fields import digest, members, text_bytes, token
from l10n_verifier.profiles import CommercialProfile

BINDING_SCHEMA = "blun.localization-quality-receipt-binding.v9"
EVIDENCE_PREFIX = "blun-l10n-evidence-"
MAX_BINDING_BYTES = 4_500_000

_TOKENS = (
    "evidence_request_id",
    "evidence_revision",
    "job_id",
    "glossary_version",
    "policy_version",
    "software_version",
    "source_locale",
    "target_locale",
    "content_type",
)
_FLAGS = ("human_review_required", "independent_review_required")
FIELDS = (
    "schema",
    "review_kind",
    *_TOKENS,
    "result_sha256",
    "source_text",
    "target_text",
    "source_sha256",
    "target_sha256",
    "primary_provider",
    "review_provider",
    "review_confidence",
    "quality_profile",
    *COMMERCIAL_FIELDS,
    *_FLAGS,
)


class Purpose(StrEnum):
    QUALITY = "quality"
    QUALIFIED_HUMAN = "qualified_human"
    INDEPENDENT_MODEL = "independent_model"


@dataclass(frozen=True, slots=True)
class Binding:
    canonical: bytes = field(repr=False)
    sha256: str
    purpose: Purpose
    job_id: str
    target_locale: str
    result_sha256: str
    is_commercial: bool


def read_binding(value: Any, profile: CommercialProfile | None = None) -> Binding:
    """Raises RuleError. With a profile, the contract digests of commercial content must be that profile's."""
    binding = members(value, "binding", *FIELDS)
    require(binding["schema"] == BINDING_SCHEMA, "schema", f"must be {BINDING_SCHEMA}")
    require(binding["review_kind"] in tuple(Purpose), "review_kind", f"must be one of {', '.join(Purpose)}")
    for name in _TOKENS:
        token(binding[name], name)
    for name in _FLAGS:
        require(isinstance(binding[name], bool), name, "must be true or false")
    evidence_id = binding["evidence_request_id"]
    require(evidence_id.startswith(EVIDENCE_PREFIX), "evidence_request_id", f"must begin with {EVIDENCE_PREFIX}")
    digest(evidence_id.removeprefix(EVIDENCE_PREFIX), "evidence_request_id")
    digest(binding["result_sha256"], "result_sha256")
    for side in "source", "target":
        text_sha256 = sha256_hex(text_bytes(binding[f"{side}_text"], f"{side}_text"))
        require(binding[f"{side}_sha256"] == text_sha256, f"{side}_sha256", f"must be the SHA-256 of {side}_text")
    _check_reviewers(binding)

    is_commercial = binding["content_type"] == "commercial"
    _check_quality_profile(binding, is_commercial)
    if is_commercial:
        check_commercial(binding, profile)
    else:
        for name in COMMERCIAL_FIELDS:
            require(binding[name] is None, name, "must be null unless content_type is commercial")

    canonical = canonical_json(binding)
    require(len(canonical) <= MAX_BINDING_BYTES, "binding", f"must be at most {MAX_BINDING_BYTES} bytes as JSON")
    return Binding(
        canonical,
        sha256_hex(canonical),
        Purpose(binding["review_kind"]),
        binding["job_id"],
        binding["target_locale"],
        binding["result_sha256"],
        is_commercial,
    )


def _check_reviewers(binding: dict[str, Any]) -> None:
    primary_id = _provider_id(binding["primary_provider"], "primary_provider")
    if binding["review_kind"] == Purpose.INDEPENDENT_MODEL:
        differs = _provider_id(binding["review_provider"], "review_provider") != primary_id
        require(differs, "review_provider.id", "must differ from primary_provider.id")
    else:
        require(binding["review_provider"] is None, "review_provider", "must be null except for independent_model")
    confidence = members(binding["review_confidence"], "review_confidence", "target_native", "source_fidelity")
    for name, level in confidence.items():
        require(level in ("high", "low"), f"review_confidence.{name}", "must be high or low")


def _provider_id(value: Any, at: str) -> str:
    provider = members(value, at, "id", "model_id", "model_version")
    return {name: token(part, f"{at}.{name}") for name, part in provider.items()}["id"]


def _check_quality_profile(binding: dict[str, Any], is_commercial: bool) -> None:
    at, more = "quality_profile", ["commercial"] if is_commercial else []
    profile = members(binding[at], at, "locale", "version", "sha256", *more)
    require(profile["locale"] == binding["target_locale"], f"{at}.locale", "must equal target_locale")
    token(profile["version"], f"{at}.version")
    digest(profile["sha256"], f"{at}.sha256")
