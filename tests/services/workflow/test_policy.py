"""Licences, the kill switch and approval by policy."""

import json
from datetime import datetime, timedelta

import pytest

from tests.support.api import ok, refusal
from tests.support.approvals import (
    GOOD_SAMPLE,
    Drafts,
    cancel,
    decide,
    grant_licence,
    licences,
    read_request,
    send_sample,
    set_legal_prefixes,
    set_source_locale,
    set_stored,
)

UNLICENSED = (409, "policy_unlicensed")


@pytest.fixture
def prose(project):
    file = Drafts(project, [f"k{number}" for number in range(20)])
    file.classify("prose")
    return file


def standing(project):
    return [(licence["state"], licence["lapse_reason"]) for licence in licences(project)]


def switch(project, enabled, locale="de"):
    return project.api.put(f"{project.url}/policy", json={"locale": locale, "enabled": enabled})


def test_a_passing_sample_is_decided_in_the_inbox_and_earns_30_days(api, project, prose):
    requested = ok(send_sample(project), 201)
    unset = ["futex_decision_id", "decided_by", "decided_at", "lapsed_at", "lapse_reason", "expires_at"]
    assert requested == {
        **{name: requested[name] for name in ("id", "approval_request_id", "created_at")},
        **dict.fromkeys([*unset, "prose_keys", "prose_changed_since_grant"]),
        **GOOD_SAMPLE,
        "locale": "de",
        "state": "requested",
    }
    request = read_request(api, requested["approval_request_id"])
    assert (request["kind"], request["file_id"], request["items"]) == ("licence", None, [])
    assert json.loads(request["context"]) == {"licence": {"id": requested["id"], "locale": "de", **GOOD_SAMPLE}}
    assert refusal(send_sample(project)) == (409, "licence_pending")
    assert refusal(prose.by_policy()) == UNLICENSED

    approver = api.with_grant("approver", project_id=project.id, locale="de")
    ok(decide(approver, request["id"]))
    [licence] = licences(project)
    assert licence == requested | {
        **{name: licence[name] for name in ("decided_at", "expires_at")},
        "state": "active",
        "decided_by": approver.principal_id,
        "prose_keys": 20,
        "prose_changed_since_grant": 0,
    }
    assert datetime.fromisoformat(licence["expires_at"]) - datetime.fromisoformat(licence["decided_at"]) == timedelta(
        30
    )
    events = [event for event in api.events() if event["target_id"] == licence["id"]]
    assert [(event["action"], event["actor_id"]) for event in events] == [
        ("licence.requested", api.principal_id),
        ("licence.activated", approver.principal_id),
    ]
    assert GOOD_SAMPLE["sample_ref"] not in json.dumps(api.events())
    assert refusal(prose.by_policy(locale="de-CH")) == refusal(prose.by_policy(locale="fr")) == UNLICENSED


def test_a_sample_fails_above_5_percent_of_corrections_or_with_one_meaning_error(api, project):
    for more in {"corrections": 16}, {"meaning_errors": 1}, {"sample_size": 319, "corrections": 16}:
        failed = ok(send_sample(project, **more), 201)
        assert (failed["state"], failed["approval_request_id"]) == ("sample_failed", None)
    assert api.events("approval_request.created") == []
    assert ok(send_sample(project, sample_size=320, corrections=16), 201)["state"] == "requested"


def test_an_impossible_sample_is_refused(project):
    for more in {"sample_size": 299}, {"sample_size": 100_001}, {"corrections": -1}, {"sample_ref": ""}:
        assert refusal(send_sample(project, **more)) == (400, "invalid_field")
    for more in {"corrections": 301}, {"meaning_errors": 301}, {"corrections": 10**30}:
        assert refusal(send_sample(project, **more)) == (422, "sample_invalid")
    assert refusal(send_sample(project, locale="zh")) == (422, "locale_script_required")
    assert licences(project) == []


def test_a_licence_that_is_rejected_or_cancelled_is_refused(api, project, prose):
    ok(decide(api, ok(send_sample(project))["approval_request_id"], "reject", reason="Too narrow"))
    ok(cancel(api, ok(send_sample(project))["approval_request_id"]))
    assert standing(project) == [("refused", None)] * 2
    assert refusal(prose.by_policy()) == UNLICENSED


def test_a_licence_lapses_after_30_days_in_the_name_of_the_service(stack, api, project, prose):
    set_stored(stack, "licences", grant_licence(project), "expires_at = now()")
    assert refusal(prose.by_policy()) == UNLICENSED
    [event] = api.events("licence.lapsed")
    [licence] = licences(project)
    assert (licence["state"], licence["lapse_reason"]) == ("lapsed", "expired")
    assert licence["lapsed_at"] == licence["expires_at"]
    assert (event["actor_id"], event["payload"]["lapse_reason"]) == ("workflow", "expired")
    assert api.events("licence.lapsed") == [event]


def test_a_licence_lapses_for_good_once_more_than_a_tenth_of_the_prose_has_changed(api, project, prose):
    def drift():
        [licence] = licences(project)
        return licence["state"], licence["prose_changed_since_grant"], licence["prose_keys"]

    claims = Drafts(project, [f"c{number}" for number in range(20)], path="claims.json")
    grant_licence(project)
    claims.edit("c0", "Moin {name}")
    prose.edit("k0", "Salut {name}", "fr")
    ok(prose.by_policy())
    assert drift() == ("active", 0, 20)

    prose.edit("k0", "Moin {name}")
    prose.edit("k0", "Servus {name}")
    project.add_file(prose.source | {"k1": "Hi {name}"})
    assert drift() == ("active", 2, 20)

    project.add_file(prose.source | {"k1": "Hi {name}", "new": "Hello"})
    ok(api.translate(project.key_ids()["new"], "de", "Hallo"))
    prose.classify("prose", "new")
    assert drift() == ("lapsed", 3, 21)

    claims.classify("prose", *list(claims.keys)[1:])
    assert (drift(), standing(project)) == (("lapsed", 3, 21), [("lapsed", "prose_changed")])
    assert refusal(prose.by_policy()) == UNLICENSED
    assert len(api.events("licence.lapsed")) == 1


def test_a_failed_sample_ends_its_locales_licence_and_the_request_for_the_next(api, project, prose):
    grant_licence(project, locale="fr")
    grant_licence(project)
    waiting = ok(send_sample(project))["approval_request_id"]
    ok(send_sample(project, meaning_errors=1), 201)

    assert standing(project) == [
        ("active", None),
        ("lapsed", "sample_failed"),
        ("refused", None),
        ("sample_failed", None),
    ]
    assert refusal(decide(api, waiting)) == (409, "request_closed")
    assert refusal(prose.by_policy()) == UNLICENSED


def test_a_change_of_source_locale_lapses_licences_even_those_still_undecided(api, project, prose):
    grant_licence(project, locale="fr")
    waiting = ok(send_sample(project))["approval_request_id"]
    set_source_locale(project, "nl")
    set_source_locale(project, "en")
    ok(decide(api, waiting))
    assert refusal(prose.by_policy()) == UNLICENSED
    assert standing(project) == [("lapsed", "source_locale_changed")] * 2


def test_a_new_licence_replaces_the_old(project, prose):
    grant_licence(project)
    newer = grant_licence(project)
    assert standing(project) == [("lapsed", "superseded"), ("active", None)]
    assert ok(prose.by_policy())["licence"] == newer


def test_policy_approves_only_prose_that_passes_without_a_waiver_and_is_not_legal(api, project):
    others = ["approved", "outdated", "claim", "classed", "unclassed", "terms.a", "broken", "waived", "forbidden"]
    file = Drafts(project, ["draft", "reviewed", *others, "gone"])
    file.classify("prose")
    for path, key_class in ("claim", "claim"), ("classed", "legal"), ("unclassed", None):
        file.classify(key_class, path)
    set_legal_prefixes(project, "terms.")
    for path, text in ("broken", "Hallo"), ("waived", "Hallo"), ("forbidden", "Servus {name}"):
        file.edit(path, text)
    file.waive("waived", "Q02")
    for path in "reviewed", "waived", "forbidden", "approved":
        file.move(path, "review")
    file.move("approved", "approve")
    source = file.source | {"outdated": "Hi {name}", "untranslated": "Hello"}
    del source["gone"]
    project.add_file(source)
    ok(api.post(f"{project.url}/glossary", json={"kind": "forbidden", "locale": "de", "target": "Servus"}))
    licence_id, states, before = grant_licence(project), file.states(), len(api.events())

    key = {"Idempotency-Key": "once"}
    result = ok(file.by_policy(key), 200)
    assert result == ok(file.by_policy(key))
    assert result == {
        "file": file.id,
        "locale": "de",
        "evaluation_id": result["evaluation_id"],
        "licence": licence_id,
        "approved": 2,
        "skipped": {"class": 3, "legal": 1, "qa": 3, "state": 2},
    }
    assert file.states() == states | {"draft": "approved", "reviewed": "approved"}
    grounds = {"approval_ref": result["evaluation_id"], "approved_by_label": f"policy:{licence_id}@1"}
    assert api.translation(file.keys["draft"], "de").items() >= grounds.items()
    events = api.events()[before:]
    assert [(event["action"], event["target_id"]) for event in events] == [
        ("translation_state", file.keys[path]) for path in ("draft", "reviewed")
    ]
    grounds["approval_request_id"] = licences(project)[0]["approval_request_id"]
    assert all(event["payload"].items() >= grounds.items() for event in events)
    assert refusal(file.by_policy(file=Drafts(api.new_project(), ["a"]).id)) == (404, "not_found")


def test_the_kill_switch_stops_one_locale_and_can_be_read(api, project, prose):
    def switches(**parameters):
        found = ok(api.get(f"{project.url}/policy", params=parameters))["switches"]
        return [(entry["locale"], entry["enabled"], entry["updated_by"]) for entry in found]

    grant_licence(project)
    ok(api.put(f"{project.url}/locales", json={"locales": ["fr"]}, headers={"If-Match": '"v0"'}))
    assert switches(locale="de") == [("de", True, None)]
    assert ok(switch(project, False, "DE-latn"), 200).items() >= {"locale": "de", "enabled": False}.items()
    assert switches() == [("de", False, api.principal_id), ("fr", True, None)]
    assert refusal(prose.by_policy()) == (409, "policy_disabled")
    assert refusal(switch(project, "no")) == (400, "invalid_field")

    ok(switch(project, True))
    ok(switch(project, False, "fr"))
    assert ok(prose.by_policy())["approved"] == 20
    assert [(event["payload"]["locale"], event["payload"]["enabled"]) for event in api.events("policy_switch.set")] == [
        ("de", False),
        ("de", True),
        ("fr", False),
    ]
