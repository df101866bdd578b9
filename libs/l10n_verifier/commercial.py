"""The rules for a binding's commercial fields: the review summary, the offer routing and the contract digests."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from l10n_verifier.errors import require
from l10n_verifier.fields import digest, integer, items, members, token
from l10n_verifier.profiles import CommercialProfile

SUMMARY_SCHEMA = "translate-native.commercial-review-summary.v6"
ROUTING_SCHEMA = "translate-native.commercial-review-routing.v2"
DIMENSIONS = (
    "amount_currency",
    "discount_basis",
    "qualifiers",
    "tax_status",
    "billing_interval",
    "commitment",
    "renewal",
    "cancellation",
    "conditions",
    "offer_assignment",
)
MAX_OFFERS = MAX_SPANS = 1000

_PROFILE, _SUMMARY, _ROUTING = "commercial_profile", "commercial_review", "commercial_review_routing"
_ROUTING_DIGEST = "commercial_review_routing_contract_sha256"
_RESOLUTION_DIGEST = "commercial_review_resolution_contract_sha256"
COMMERCIAL_FIELDS = (_PROFILE, _SUMMARY, _ROUTING, _ROUTING_DIGEST, _RESOLUTION_DIGEST)


def check_commercial(binding: dict[str, Any], installed: CommercialProfile | None) -> None:
    """The binding's other fields are valid already. With no profile, the digests are checked for their form alone."""
    name = token(binding[_PROFILE], _PROFILE)
    _check_locale_profile(binding["quality_profile"]["commercial"], name)
    summary = _checked_summary(binding[_SUMMARY], name)
    stated = {
        f"{_SUMMARY}.review_evidence_contract_sha256": summary["review_evidence_contract_sha256"],
        _ROUTING_DIGEST: binding[_ROUTING_DIGEST],
    }
    if summary["status"] == "verified":
        for field in _ROUTING, _RESOLUTION_DIGEST:
            require(binding[field] is None, field, "must be null when the review is verified")
    else:
        require(binding["independent_review_required"], "independent_review_required", "must be true until resolved")
        stated[_RESOLUTION_DIGEST] = binding[_RESOLUTION_DIGEST]
    for field, value in stated.items():
        digest(value, field)
    if installed is not None:
        for (field, value), current in zip(stated.items(), installed.digests(name), strict=False):
            require(value == current, field, "must be the digest of the installed contract")
    if summary["status"] != "verified":
        _check_routing(binding, summary["offer_count"])


def _check_locale_profile(value: Any, name: str) -> None:
    at = "quality_profile.commercial"
    profile = members(value, at, "profile", "version", "sha256")
    require(profile["profile"] == name, f"{at}.profile", f"must equal {_PROFILE}")
    token(profile["version"], f"{at}.version")
    digest(profile["sha256"], f"{at}.sha256")


def _checked_summary(value: Any, name: str) -> dict[str, Any]:
    summary = members(
        value,
        _SUMMARY,
        "schema",
        "profile",
        "status",
        "review_required_dimensions",
        "offer_count",
        "review_required_offers",
        "review_evidence_contract_sha256",
        "evidence_sha256",
    )
    require(summary["schema"] == SUMMARY_SCHEMA, f"{_SUMMARY}.schema", f"must be {SUMMARY_SCHEMA}")
    require(summary["profile"] == name, f"{_SUMMARY}.profile", f"must equal {_PROFILE}")
    digest(summary["evidence_sha256"], f"{_SUMMARY}.evidence_sha256")
    offer_count = integer(summary["offer_count"], f"{_SUMMARY}.offer_count", 0, MAX_OFFERS)

    at = f"{_SUMMARY}.review_required_dimensions"
    dimensions = items(summary["review_required_dimensions"], at, len(DIMENSIONS))
    _require_in_order(dimensions, DIMENSIONS, at)
    status = "review_required" if dimensions else "verified"
    require(summary["status"] == status, f"{_SUMMARY}.status", f"must be {status}, given the dimensions")

    at = f"{_SUMMARY}.review_required_offers"
    entries = items(summary["review_required_offers"], at, len(DIMENSIONS))
    _require_in_order([members(e, at, "dimension", "offer_indexes")["dimension"] for e in entries], dimensions, at)
    for entry in entries:
        indexes = [integer(index, at, 0, offer_count - 1) for index in items(entry["offer_indexes"], at, MAX_OFFERS)]
        require(indexes and indexes == sorted(set(indexes)), at, "must have one or more indexes, strictly ascending")
    return summary


def _require_in_order(given: Sequence[Any], allowed: Sequence[str], field: str) -> None:
    in_order = [dimension for dimension in allowed if dimension in given]
    require(list(given) == in_order, field, "must name allowed dimensions, once each and in their fixed order")


def _check_routing(binding: dict[str, Any], offer_count: int) -> None:
    expected = {
        "schema": ROUTING_SCHEMA,
        "profile": binding[_PROFILE],
        "contract_sha256": binding[_ROUTING_DIGEST],
        "offer_count": offer_count,
        "source_length": len(binding["source_text"]),
        "target_length": len(binding["target_text"]),
    }
    routing = members(binding[_ROUTING], _ROUTING, *expected, "offers")
    for name, value in expected.items():
        agrees = type(routing[name]) is type(value) and routing[name] == value
        require(agrees, f"{_ROUTING}.{name}", "must agree with the rest of the binding")

    at = f"{_ROUTING}.offers"
    offers = items(routing["offers"], at, MAX_OFFERS)
    require(len(offers) == offer_count, at, "must have one entry for each offer")
    for index, offer in enumerate(offers):
        members(offer, at, "offer_index", "source_spans", "target_spans")
        integer(offer["offer_index"], f"{at}.offer_index", index, index)
        require(offer["source_spans"] or offer["target_spans"], at, "must each have a span")
    for side in "source", "target":
        _check_spans([offer[f"{side}_spans"] for offer in offers], binding[f"{side}_text"], f"{at}.{side}_spans")


def _check_spans(by_offer: list[Any], text: str, field: str) -> None:
    taken: list[tuple[int, int]] = []
    for spans in by_offer:
        own = [_span(span, len(text), field) for span in items(spans, field, MAX_SPANS)]
        require(own == sorted(own), field, "must ascend")
        taken += own
    taken.sort()
    # Overlap comes first: without it, the slices together are no longer than the text.
    require(all(end <= start for (_, end), (start, _) in pairwise(taken)), field, "must not overlap")
    require(all(text[start:end].strip() for start, end in taken), field, "must each hold more than whitespace")


def _span(value: Any, length: int, field: str) -> tuple[int, int]:
    require(len(items(value, field, 2)) == 2, field, "must be pairs of a start and an end")
    start = integer(value[0], field, 0, length - 1)
    return start, integer(value[1], field, start + 1, length)
