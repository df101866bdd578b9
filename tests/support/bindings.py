"""Valid bindings, written out from the protocol and not from the product, and ways to change one field."""

import copy
import hashlib
import json

PROFILE_NAME = "shop.commercial.v1"
PROFILE_DOCUMENTS = {
    "review-evidence": {"schema": "evidence.v1", "profile": PROFILE_NAME, "result_schema": PROFILE_NAME},
    "offer-routing": {"schema": "routing.v1", "profile": PROFILE_NAME, "result_schema": "routes"},
    "resolution": {"schema": "resolution.v1", "profile": PROFILE_NAME, "result_schema": "résolu"},
}
GONE = object()


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def sha256(content):
    return hashlib.sha256(content.encode(errors="surrogatepass") if isinstance(content, str) else content).hexdigest()


def install_profile(folder):
    for name, document in PROFILE_DOCUMENTS.items():
        (folder / f"{name}.json").write_text(json.dumps(document | {"sha256": "left out"}, indent=2))
    return folder


def texts(source, target):
    return {
        "source_text": source,
        "source_sha256": sha256(source),
        "target_text": target,
        "target_sha256": sha256(target),
    }


def plain_binding(purpose="quality", locale="de"):
    reviewer = {"id": "second", "model_id": "checker", "model_version": "2"}
    return {
        "schema": "blun.localization-quality-receipt-binding.v9",
        "review_kind": purpose,
        "evidence_request_id": f"blun-l10n-evidence-{sha256('evidence')}",
        "evidence_revision": "revision-1",
        "job_id": "job-1",
        "glossary_version": "glossary-1",
        "policy_version": "policy-1",
        "software_version": "1.0",
        "source_locale": "en",
        "target_locale": locale,
        "content_type": "ui",
        "result_sha256": sha256("result"),
        **texts("🎫 Day: 5. Week: 20.", "🎫 Tag: 5. Woche: 20."),
        "primary_provider": {"id": "first", "model_id": "writer", "model_version": "1"},
        "review_provider": reviewer if purpose == "independent_model" else None,
        "review_confidence": {"target_native": "high", "source_fidelity": "high"},
        "quality_profile": {"locale": locale, "version": "1", "sha256": sha256("profile")},
        "commercial_profile": None,
        "commercial_review": None,
        "commercial_review_routing": None,
        "commercial_review_routing_contract_sha256": None,
        "commercial_review_resolution_contract_sha256": None,
        "human_review_required": False,
        "independent_review_required": False,
    }


def commercial_binding(*, resolved, purpose="independent_model"):
    evidence, routing, resolution = (sha256(canonical(document)) for document in PROFILE_DOCUMENTS.values())
    binding = plain_binding(purpose) | {
        "content_type": "commercial",
        "commercial_profile": PROFILE_NAME,
        "commercial_review_routing_contract_sha256": routing,
        "commercial_review": {
            "schema": "translate-native.commercial-review-summary.v6",
            "profile": PROFILE_NAME,
            "status": "verified",
            "review_required_dimensions": [],
            "offer_count": 2,
            "review_required_offers": [],
            "review_evidence_contract_sha256": evidence,
            "evidence_sha256": sha256("summary"),
        },
    }
    binding["quality_profile"]["commercial"] = {"profile": PROFILE_NAME, "version": "1", "sha256": sha256("shop")}
    if resolved:
        return binding
    binding["commercial_review"] |= {
        "status": "review_required",
        "review_required_dimensions": ["amount_currency", "tax_status", "renewal"],
        "review_required_offers": [
            {"dimension": "amount_currency", "offer_indexes": [0, 1]},
            {"dimension": "renewal", "offer_indexes": [1]},
        ],
    }
    return binding | {
        "independent_review_required": True,
        "commercial_review_resolution_contract_sha256": resolution,
        "commercial_review_routing": {
            "schema": "translate-native.commercial-review-routing.v2",
            "profile": PROFILE_NAME,
            "contract_sha256": routing,
            "offer_count": 2,
            "source_length": 19,
            "target_length": 20,
            "offers": [
                {"offer_index": 0, "source_spans": [[2, 5], [7, 9]], "target_spans": [[2, 9]]},
                {"offer_index": 1, "source_spans": [[10, 19]], "target_spans": [[10, 20]]},
            ],
        },
    }


def changed(binding, path, value):
    """A copy in which the dotted path has this value, or is GONE."""
    parent = result = copy.deepcopy(binding)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        parent = parent[step]
    if value is GONE:
        del parent[last]
    else:
        parent[last] = value
    return result


def request_for(binding, receipt, write=canonical, **replaced):
    """The body and the headers of a verification request."""
    hashes = {"binding_sha256": sha256(canonical(binding)), "receipt_sha256": sha256(receipt)}
    request_id = f"blun-l10n-receipt-{sha256(canonical(hashes))}"
    schema = "blun.localization-receipt-verification-http-request.v1"
    body = write(
        {"schema": schema, "request_id": request_id, **hashes, "binding": binding, "receipt": receipt} | replaced
    )
    return body, {
        "Content-Type": "application/json; charset=utf-8",
        "Idempotency-Key": request_id,
        "X-Localization-Receipt-Request-Id": request_id,
        "X-Localization-Receipt-Request-Sha256": sha256(body),
    }


def answer_to(body, verified=True):
    request = json.loads(body)
    return {
        "schema": "blun.localization-receipt-verification-http-response.v1",
        **{name: request[name] for name in ("request_id", "binding_sha256", "receipt_sha256")},
        "request_sha256": sha256(body),
        "verified": verified,
    }
