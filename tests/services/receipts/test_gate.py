"""The release gate, with our own verifier."""

import io
import zipfile

from tests.support.api import ok, refusal
from tests.support.bindings import canonical, sha256
from tests.support.exchange import File
from tests.support.gate import Gate, translated_project

PURPOSES = ("quality", "qualified_human", "independent_model")


def shipped_hashes(api, release):
    archive = zipfile.ZipFile(io.BytesIO(api.get(f"/v1/releases/{release['id']}/bundle.zip").content))
    return {name: sha256(archive.read(name)) for name in archive.namelist()}


def recorded(api, release):
    return ok(api.get(f"/v1/releases/{release['id']}/receipts"))["checks"]


def test_a_release_waits_for_its_receipts_and_an_edit_makes_it_wait_again(stack, api):
    project = translated_project(api, de="Hallo", fr="Salut")
    assert ok(api.get(f"{project.url}/release-gate")) == {"purposes": [], "review_provider": None}
    assert recorded(api, ok(api.post(f"{project.url}/releases"), 201)) == []
    gate = Gate(project, *PURPOSES)
    assert gate.lacking("receipts_missing") == [
        (locale, purpose, "missing", 1) for locale in ("de", "fr") for purpose in PURPOSES
    ]

    issuers = {
        "quality": api.with_grant("publisher", project_id=project.id),
        "qualified_human": stack.signed_in_member(api, "approver", project_id=project.id),
        "independent_model": api.with_grant("reviewer", project_id=project.id),
    }
    receipts = {}
    for purpose, issuer in issuers.items():
        assert not gate.status()["all_verified"]
        checks = issuer.pages(f"{gate.url}/bindings", "checks", purpose=purpose)
        pairs = [(check, gate.issue(check, issuer)) for check in checks]
        ok(gate.submit(pairs, issuer), 202)
        receipts |= {check["binding_sha256"]: receipt for check, receipt in pairs}
    assert [(check["state"], check["attempts"]) for check in gate.settled()] == [("verified", 1)] * 6
    assert gate.status()["all_verified"]

    release = ok(gate.release(), 201)
    record = recorded(api, release)
    assert {check["binding_sha256"]: check["receipt"] for check in record} == receipts
    assert {f"{c['locale']}/{c['path']}": c["result_sha256"] for c in record} == shipped_hashes(api, release)

    api.approve(project.key_id, "de", "Servus")
    assert gate.lacking() == [("de", purpose, "missing", 1) for purpose in PURPOSES]
    assert recorded(api, release) == record
    api.approve(project.key_id, "de", "Hallo")
    ok(gate.release(layout="app"), 201)

    actions = [event["action"] for event in api.events()]
    counted = ("receipt_issue", "receipt_submit", "receipt_verified", "release", "release_receipts")
    assert [actions.count(action) for action in counted] == [6, 6, 6, 3, 2]


def test_the_bindings_follow_the_options_of_the_release(api):
    project = api.new_project()
    project.add_file({"a": "One", "b": "Two"})
    for key_id, text in zip(project.key_ids().values(), ("Eins", "Zwei"), strict=True):
        api.approve(key_id, "de", text)
    ok(api.translate(key_id, "de", "Zwo"))
    gate = Gate(project, "quality")
    [check] = gate.checks(fallback="last_approved")
    assert "Zwei" in check["binding"]["target_text"]
    assert refusal(gate.submit([(check, gate.issue(check))])) == (409, "binding_not_current")
    gate.satisfy(fallback="last_approved")
    assert gate.lacking() == [("de", "quality", "missing", 1)]
    assert shipped_hashes(api, ok(gate.release(fallback="last_approved"), 201)) == {
        "de/en.json": check["result_sha256"]
    }


def test_a_receipt_for_another_binding_is_refused_and_earns_no_verdict(stack, api):
    gate = Gate(translated_project(api, de="Hallo", fr="Salut"), "quality", "independent_model")
    german, german_model, french, _ = gate.checks()
    good = gate.issue(german)
    for wrong in gate.issue(french), gate.issue(german_model), good[:-1], "mistyped":
        response = gate.submit([(french, gate.issue(french)), (german, wrong)])
        assert (*refusal(response), response.json()["field"]) == (422, "receipt_mismatch", "receipts.1.receipt")
    assert refusal(gate.submit([(german, f"{good}\n")])) == (422, "receipt_invalid")
    assert [check["state"] for check in gate.status()["checks"]] == ["missing"] * 4
    assert [check["state"] for check in gate.satisfy()] == ["verified"] * 4
    [again] = ok(gate.submit([(german, good)]), 202)["checks"]
    assert (again["state"], len(api.events("receipt_submit"))) == ("verified", 4)


def test_a_grant_elsewhere_cannot_vouch_for_this_project_or_locale(api):
    gate, other = Gate(translated_project(api, de="Hallo"), "independent_model"), api.new_project()
    [check] = gate.checks()
    outsider = api.with_grant("project_manager", project_id=other.id)
    assert refusal(outsider.post(f"{other.url}/receipts", json={"binding": check["binding"]})) == (
        422,
        "binding_invalid",
    )
    pairs, here = [(check, gate.issue(check))], {"project_id": gate.project.id}
    for client in api.with_grant("reviewer", locale="fr", **here), api.with_grant("build", **here), outsider:
        assert refusal(gate.submit(pairs, client)) == (403, "forbidden")
    ok(gate.submit(pairs, api.with_grant("publisher", **here)), 202)


def test_turning_the_gate_off_needs_manage_and_is_audited(api):
    model = {"id": "lab", "model_id": "checker", "model_version": "3"}
    gate = Gate(translated_project(api, de="Hallo"), "independent_model", "quality", "quality", review_provider=model)
    assert ok(api.get(gate.url)) == {"purposes": ["quality", "independent_model"], "review_provider": model}
    assert [check["binding"]["review_provider"] for check in gate.checks()] == [None, model]
    ourselves = {"purposes": [], "review_provider": model | {"id": "l10n"}}
    assert refusal(api.put(gate.url, json=ourselves)) == (422, "provider_not_independent")
    publisher = api.with_grant("publisher", project_id=gate.project.id)
    assert refusal(publisher.put(gate.url, json={"purposes": []})) == (403, "forbidden")
    gate.set()
    gate.set()
    assert [(e["payload"]["purposes_before"], e["payload"]["purposes"]) for e in api.events("release_gate_set")] == [
        ([], ["quality", "independent_model"]),
        (["quality", "independent_model"], []),
    ]
    assert (gate.checks(), gate.release().status_code) == ([], 201)


def test_bindings_are_paged_and_filtered_and_files_with_the_same_bytes_share_one(api):
    project = translated_project(api, de="Hallo", fr="Salut")
    twins = [project.add_file({"same": "Same"}, path=path) for path in ("a.json", "b.json")]
    gate = Gate(project, "quality", "independent_model")
    checks = gate.checks()
    assert [sha256(canonical(check["binding"])) for check in checks] == [check["binding_sha256"] for check in checks]
    assert (len(checks), len({check["binding_sha256"] for check in checks})) == (12, 8)
    assert gate.checks(limit=1) == checks
    assert gate.checks(locale="FR", file=twins[1]) == [
        check for check in checks if (check["locale"], check["file_id"]) == ("fr", twins[1])
    ]
    assert refusal(api.get(f"{gate.url}/status", params={"file": project.id})) == (404, "not_found")
    gate.satisfy(locale="de")
    assert gate.lacking() == [("fr", "quality", "missing", 3), ("fr", "independent_model", "missing", 3)]


def test_files_that_are_large_or_not_nfc_or_not_utf8_are_bound_by_their_exact_bytes(api, project):
    File(project, {"a": "Cafe\u0301"}, path="nfd.json").take({"a": "Bu\u0308ro"}, state="approved")
    project.add_file(b'{"a": "Large"}' + b" " * 2_100_000, path="large.json")
    project.add_file('"a" = "Café";\r\n'.encode("utf-16"), path="wide.strings", kind="ios-strings")
    project.add_file(b"a=Caf\xe9\n", path="latin.properties", kind="properties")
    gate = Gate(project, "quality")
    checks = {check["path"]: check for check in gate.checks()}
    assert {path: check["binding"]["target_text"] for path, check in checks.items()} == {
        "nfd.json": '{\n  "a": "Büro"\n}\n',
        "large.json": f"sha256:{checks['large.json']['result_sha256']}",
        "wide.strings": '"a" = "Café";\r\n',
        "latin.properties": "a=Café\n",
    }
    gate.satisfy()
    bound = {f"de/{path}": check["binding"]["result_sha256"] for path, check in checks.items()}
    assert shipped_hashes(api, ok(gate.release(), 201)) == bound

    project.add_file('"a" = "Café";\r\n'.encode(), path="wide.strings", kind="ios-strings")
    assert gate.lacking() == [("de", "quality", "missing", 1)]
