"""Issuing a receipt, and the verifier endpoint."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from l10n_verifier import HTTPReceiptVerifierAdapter
from tests.support.api import ok, refusal
from tests.support.bindings import (
    answer_to,
    canonical,
    changed,
    commercial_binding,
    plain_binding,
    request_for,
    sha256,
    texts,
)
from tests.support.outside_data import outside_data

VERIFY, BINDING, OTHER = "/v1/receipts/verify", plain_binding(), sha256("other")


def issue(project, binding=BINDING, api=None, **options):
    return (api or project.api).post(f"{project.url}/receipts", content=json.dumps({"binding": binding}), **options)


@pytest.fixture(autouse=True)
def _json_by_default(api):
    api.headers["Content-Type"] = "application/json"


def ask(api, body, headers):
    return api.post(VERIFY, content=body, headers=headers)


def holds(api, binding, receipt):
    body, headers = request_for(binding, receipt)
    answer = ok(ask(api, body, headers), 200)
    assert answer == answer_to(body, answer["verified"])
    return answer["verified"]


def test_an_issued_receipt_holds_through_the_adapter_and_is_audited_once(stack, api, project):
    once = {"headers": {"Idempotency-Key": "once"}}
    issued = ok(issue(project, **once), 201)
    assert ok(issue(project, **once), 201) == issued
    credentials = {"Authorization": f"Bearer {api.new_account().api_key}", "L10n-Tenant": api.tenant_id}
    adapter = HTTPReceiptVerifierAdapter(stack.url + VERIFY, lambda: credentials, allow_loopback_http=True)
    assert adapter.verify(binding=BINDING, receipt=issued["receipt"]) is True
    assert adapter.verify(binding=BINDING, receipt="something else") is False
    [event] = api.events("receipt_issue")
    assert (event["actor_id"], event["target_id"]) == (api.principal_id, issued["id"])
    assert event["payload"] == {
        "project_id": project.id,
        "purpose": "quality",
        "binding_sha256": sha256(canonical(BINDING)),
        "receipt_sha256": sha256(issued["receipt"]),
        "result_sha256": BINDING["result_sha256"],
        "key_id": issued["key_id"],
    }


def test_a_change_to_any_of_the_27_fields_or_to_the_tenant_makes_a_receipt_fail(stack, api, project):
    binding = commercial_binding(resolved=False) | {"human_review_required": True}
    receipt = ok(issue(project, binding), 201)["receipt"]
    assert holds(api, binding, receipt)
    assert not holds(stack.new_tenant(), binding, receipt)

    def replaced(old, new):
        return json.loads(json.dumps(binding).replace(json.dumps(old), json.dumps(new)))

    # Each is valid, so that it earns a verdict. Where one field cannot change alone, those tied to it go along.
    source, target = binding["source_text"], binding["target_text"]
    tokens = "evidence_revision job_id glossary_version policy_version software_version source_locale"
    routing_digest = "commercial_review_routing_contract_sha256"
    variants = {
        **{name: binding | {name: "other"} for name in tokens.split()},
        **dict.fromkeys(
            ("review_kind", "review_provider"), binding | {"review_kind": "quality", "review_provider": None}
        ),
        **dict.fromkeys(("source_text", "source_sha256"), binding | texts(source.replace("5", "6"), target)),
        **dict.fromkeys(("target_text", "target_sha256"), binding | texts(source, target.replace("5", "6"))),
        **{name: replaced(binding[name], OTHER) for name in ("target_locale", "commercial_profile", routing_digest)},
        **{name: binding | {name: OTHER} for name in ("result_sha256", "commercial_review_resolution_contract_sha256")},
        "evidence_request_id": binding | {"evidence_request_id": f"blun-l10n-evidence-{OTHER}"},
        "primary_provider": changed(binding, "primary_provider.model_version", "9"),
        "review_provider": changed(binding, "review_provider.model_version", "9"),
        "review_confidence": changed(binding, "review_confidence.target_native", "low"),
        "quality_profile": changed(binding, "quality_profile.commercial.version", "9"),
        "commercial_review": changed(binding, "commercial_review.evidence_sha256", OTHER),
        "commercial_review_routing": changed(binding, "commercial_review_routing.offers.0.target_spans", []),
        "human_review_required": binding | {"human_review_required": False},
    }
    assert [name for name, variant in variants.items() if holds(api, variant, receipt)] == []

    receipt = ok(issue(project), 201)["receipt"]
    alone = {"content_type": "legal", "independent_review_required": True, "review_kind": "qualified_human"}
    assert [name for name, value in alone.items() if holds(api, BINDING | {name: value}, receipt)] == []
    assert refusal(ask(api, *request_for(BINDING | {"schema": "v8"}, receipt))) == (422, "request_invalid")
    assert {*variants, *alone, "schema"} == set(binding)


def test_a_receipt_with_any_part_altered_fails(api, project):
    receipt, other = ok(issue(project), 201)["receipt"], plain_binding(locale="fr")
    parts = receipt.split(".")
    altered = [".".join([*parts[:i], p[:-1] + "01"[p[-1] == "0"], *parts[i + 1 :]]) for i, p in enumerate(parts)]
    assert not any(holds(api, BINDING, text) for text in (*altered, receipt.upper(), receipt[:-1], f"{receipt}0"))
    assert not holds(api, other, receipt.replace(parts[3], sha256(canonical(other))))


def test_the_purpose_decides_who_may_issue(stack, api, project):
    here = {"project_id": project.id}
    callers = {
        "publisher": api.with_grant("publisher", **here),
        "model": api.with_grant("approver", locale="zh-TW", **here),
        "model for French": api.with_grant("reviewer", locale="fr", **here),
        "person": stack.signed_in_member(api, "approver", locale="zh-TW", **here),
        "person for French": stack.signed_in_member(api, "approver", locale="fr", **here),
        "person who reviews": stack.signed_in_member(api, "reviewer", **here),
        "person for all": stack.signed_in_member(api, "approver", workspace_id=project.workspace_id),
    }

    def allowed(purpose, locale):
        options = {"json": {"binding": plain_binding(purpose, locale)}}
        statuses = {name: who.post(f"{project.url}/receipts", **options).status_code for name, who in callers.items()}
        assert set(statuses.values()) <= {201, 403}
        return [name for name, status in statuses.items() if status == 201]

    assert allowed("quality", "zh-TW") == ["publisher"]
    assert allowed("independent_model", "zh-Hant-TW") == ["model"]
    assert allowed("qualified_human", "zh-Hant-TW") == ["person", "person for all"]
    assert allowed("qualified_human", "zh_TW") == ["person for all"]


def test_an_invalid_binding_is_not_signed_and_the_error_names_its_field(api, project):
    for field, value in ("target_text", "Geheim\ud800"), ("source_text", "e\u0301"), ("job_id", "Geheim text"):
        response = issue(project, BINDING | {field: value})
        assert (*refusal(response), response.json()["field"]) == (422, "binding_invalid", field)
        assert "Geheim" not in response.text
    assert api.events("receipt_issue") == []


def test_twins_all_get_the_same_answer_and_a_key_reused_with_other_bytes_is_final(api, project):
    receipt = ok(issue(project), 201)["receipt"]
    request = request_for(BINDING, receipt)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: ok(ask(api, *request), 200), range(16)))
    assert answers == [answer_to(request[0])] * 16

    spaced = request_for(BINDING, receipt, lambda body: json.dumps(body, indent=1).encode())
    assert refusal(ask(api, *spaced)) == (422, "idempotency_key_reused")
    other_body, other_headers = request_for(BINDING, "other")
    reused = other_headers | {"Idempotency-Key": request[1]["Idempotency-Key"]}
    assert refusal(ask(api, other_body, reused)) == (400, "invalid_parameter")
    # Keys are each caller's own, so nobody can spoil another's request by sending it first.
    assert ok(ask(api.new_account(), *spaced)) == answer_to(spaced[0])
    assert ok(ask(api, *request)) == answers[0]


def test_a_malformed_request_gets_a_final_status_and_no_verdict(api):
    body, headers = request_for(BINDING, "r")
    for bad in b"", b"\xef\xbb\xbf" + body, body[:-1] + b',"receipt":"r"}', b"[NaN]", b"[" * 100_000, b"\xff":
        assert refusal(ask(api, bad, headers)) == (400, "malformed_json")
    for name in "schema", "request_id", "binding_sha256", "receipt_sha256", "more":
        assert refusal(ask(api, *request_for(BINDING, "r", **{name: OTHER}))) == (422, "request_invalid")
    assert refusal(ask(api, *request_for(BINDING, " r"))) == (422, "request_invalid")
    for name in list(headers)[1:]:
        assert refusal(ask(api, body, headers | {name: OTHER})) == (400, "invalid_parameter")
        assert refusal(ask(api, body, {k: v for k, v in headers.items() if k != name})) == (400, "invalid_parameter")
    assert refusal(ask(api, body, headers | {"Content-Type": "text/plain"})) == (415, "unsupported_media_type")
    assert refusal(ask(api, body.ljust(4_500_001), headers)) == (413, "upload_too_large")
    assert api.post(f"{VERIFY}/", content=body, headers=headers).status_code == 404


def test_the_largest_texts_are_issued_for_and_verified(api, project):
    binding = BINDING | texts("a" * 2_000_000, "b" * 2_000_000)
    assert holds(api, binding, ok(issue(project, binding), 201)["receipt"])


def test_each_vector_is_read_and_its_unsigned_receipt_is_denied(api):
    paths = sorted(outside_data("reference/receipt-vectors").glob("*.body"))
    assert paths
    for path in paths:
        vector = json.loads(path.with_suffix(".json").read_bytes())
        del vector["headers"]["Authorization"]
        answer = ok(ask(api, path.read_bytes(), vector["headers"]))
        assert answer == vector["response_if_verified"] | {"verified": False}
