"""Approval requests in the built-in inbox."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest

from tests.support.api import ok, refusal
from tests.support.approvals import (
    Drafts,
    cancel,
    decide,
    outcomes,
    read_request,
    send_sample,
    set_legal_prefixes,
    set_source_locale,
    set_stored,
    sha256,
)
from tests.support.futex import send_webhook
from tests.support.stack import wait_for


def test_a_request_holds_the_texts_as_canonical_json_and_has_two_events(api, project):
    source = {"hi": "Hello", "egg_one": "An egg", "egg_other": "Eggs"}
    file = Drafts(project, source, {"hi": "Grüß dich", "egg_one": "Ein Ei", "egg_other": "Eier"})
    revision = int(file.export().headers["etag"].strip('"r'))
    request = ok(file.ask(locale="DE", review_url="https://example.com/review?a=1"), 201)

    forms = '{"one":"Ein Ei","other":"Eier"}'
    hashes = {"hi": sha256("Grüß dich"), "egg": sha256(forms)}
    assert request == read_request(api, request["id"])
    assert request == {
        **{name: request[name] for name in ("id", "created_at", "expires_at")},
        **dict.fromkeys(["decided_by", "decided_at", "reason", "futex_decision_id", "futex_context_hash"]),
        "kind": "translations",
        "channel": "inbox",
        "status": "pending",
        "project_id": project.id,
        "file_id": file.id,
        "file_revision": revision,
        "locale": "de",
        "item_count": 2,
        "has_more": False,
        "review_url": "https://example.com/review?a=1",
        "requested_by": api.principal_id,
        "context": f'{{"items":[{{"key":"hi","source":"Hello","target":"Grüß dich","targetHash":"{hashes["hi"]}"}},'
        f'{{"key":"egg","source":{{"one":"An egg","other":"Eggs"}},"target":{forms},"targetHash":"{hashes["egg"]}"}}],'
        '"review_url":"https://example.com/review?a=1"}',
        "items": [
            {"key": path, "key_id": file.keys[path], "path": path, "revision": 1, "targetHash": digest}
            | {"outcome": None, "changed": None}
            for path, digest in hashes.items()
        ],
    }
    lifetime = datetime.fromisoformat(request["expires_at"]) - datetime.fromisoformat(request["created_at"])
    assert lifetime == timedelta(hours=168)
    created, submitted = [event for event in api.events() if event["target_id"] == request["id"]]
    assert (created["action"], submitted["action"]) == ("approval_request.created", "approval_request.submitted")
    assert created["payload"]["context_sha256"] == sha256(request["context"])


def test_a_batch_takes_only_drafts_and_reviewed_texts_that_pass_and_are_not_legal(project):
    paths = ["draft", "reviewed", "waived", "approved", "broken", "invisible", "terms.a", "classed", "outdated", "gone"]
    file = Drafts(project, paths)
    file.move("reviewed", "review")
    file.move("approved", "review", "approve")
    for path, text in ("broken", "Hallo"), ("waived", "Hallo"), ("invisible", "Hal\u200blo {name}"):
        file.edit(path, text)
    file.waive("waived", "Q02")
    file.classify("legal", "classed")
    set_legal_prefixes(project, "terms.")
    project.add_file(dict.fromkeys([*paths[:-1], "untranslated"], "Hello {name}") | {"outdated": "Hi {name}"})
    Drafts(project, ["elsewhere"], path="other.json")

    request = ok(file.ask(), 201)
    assert outcomes(ok(decide(project.api, request["id"]))) == dict.fromkeys(paths[:3], "approved")
    assert refusal(file.ask()) == refusal(file.ask(locale="fr")) == (409, "nothing_to_approve")


def test_a_batch_holds_200_strings_and_the_next_takes_the_rest(api, project):
    paths = [f"k{number}" for number in range(660)]
    file = Drafts(project, paths, dict.fromkeys(paths, "Hallo {name}"))
    set_legal_prefixes(project, "k1", "k2", "k3", "k4")
    ready = [path for path in paths if path[1] not in "1234"]

    for wanted, has_more in (ready[:200], True), (ready[200:], False):
        request = ok(file.ask(), 201)
        assert (request["item_count"], request["has_more"]) == (len(wanted), has_more)
        assert outcomes(ok(decide(api, request["id"]))) == dict.fromkeys(wanted, "approved")


def test_a_batch_of_very_long_texts_is_cut_short(project):
    paths = [f"k{number}" for number in range(20)]
    file = Drafts(project, dict.fromkeys(paths, "a" * 60_000), dict.fromkeys(paths, "b" * 60_000))
    request = ok(file.ask(), 201)
    assert (request["item_count"], request["has_more"]) == (16, True)


def test_an_approval_names_its_decider_and_its_events_hold_no_text(stack, api, project):
    file = Drafts(project, ["secret_path", "b"])
    file.move("b", "review")
    approver = stack.signed_in_member(api, "approver", project_id=project.id, locale="de")
    request_id, before = ok(file.ask())["id"], len(api.events())

    request = ok(decide(approver, request_id, reason="Secret reason"), 200)
    assert (request["status"], request["decided_by"]) == ("approved", approver.principal_id)
    assert (request["reason"], bool(request["decided_at"])) == ("Secret reason", True)
    assert file.states() == {"secret_path": "approved", "b": "approved"}
    shown = api.translation(file.keys["b"], "de")
    assert (shown["approval_ref"], shown["approved_by_label"]) == (request_id, f"inbox:{approver.principal_id}")
    assert (shown["revision"], shown["updated_by"]) == (1, approver.principal_id)

    events = api.events()[before:]
    assert [(event["action"], event["actor_kind"], event["actor_id"]) for event in events] == [
        (action, "member", approver.principal_id)
        for action in ("translation_state", "translation_state", "approval_request.settled")
    ]
    assert [event["payload"].get("approval_request_id") for event in events[:2]] == [request_id] * 2
    assert events[2]["payload"]["outcomes"] == {"approved": 2}
    assert not any(word in json.dumps(events).lower() for word in ("secret", "hallo", approver.email))

    file.edit("b", "Servus {name}")
    assert "approval_ref" not in api.translation(file.keys["b"], "de")


@pytest.mark.parametrize(("decision", "status"), [("reject", "rejected"), ("request_changes", "changes_requested")])
def test_a_refusal_returns_the_strings_to_draft_with_its_reason(api, project, decision, status):
    file = Drafts(project, ["draft", "reviewed", "edited", "approved"])
    file.move("reviewed", "review")
    request_id = ok(file.ask())["id"]
    file.edit("edited", "Servus {name}")
    file.move("edited", "review")
    file.move("approved", "review", "approve")

    assert refusal(decide(api, request_id, decision)) == (400, "invalid_field")
    assert refusal(decide(api, request_id, decision, reason=" ")) == (400, "invalid_field")
    request = ok(decide(api, request_id, decision, reason="Too stiff"))
    assert (request["status"], request["reason"]) == (status, "Too stiff")
    assert outcomes(request) == {"draft": "returned", "reviewed": "returned", "edited": "text", "approved": "unchanged"}
    assert file.states() == {"draft": "draft", "reviewed": "draft", "edited": "reviewed", "approved": "approved"}
    for path in "draft", "reviewed":
        last = ok(api.get(f"/v1/keys/{file.keys[path]}/translations/de/history"))["history"][0]
        assert (last["action"], last["reason"]) == ("reject", "Too stiff")


def test_a_string_changed_since_the_request_is_never_approved(api, project):
    changes = {
        "kept": "approved",
        "reviewed_since": "approved",
        "approved_since": "unchanged",
        "edited": "text",
        "edited_back": "text",
        "new_source": "source",
        "confirmed": "source",
        "source_back": "source",
        "removed": "obsolete",
        "terms.a": "legal",
        "classed": "legal",
        "too_long": "qa",
        "forbidden": "qa",
        "unwaived": "qa",
    }
    file = Drafts(project, list(changes))
    file.edit("forbidden", "Servus {name}")
    file.edit("unwaived", "Hallo")
    file.waive("unwaived", "Q02")
    request_id = ok(file.ask())["id"]

    file.move("reviewed_since", "review")
    file.move("approved_since", "review", "approve")
    for path, text in ("edited", "Moin {name}"), ("edited_back", "Moin {name}"), ("edited_back", "Hallo {name}"):
        file.edit(path, text)
    source = file.source | {"new_source": "Hi {name}", "confirmed": "Hi {name}"}
    del source["removed"]
    project.add_file(source | {"source_back": "Hi {name}"})
    project.add_file(source)
    file.move("confirmed", "confirm")
    file.move("source_back", "confirm")
    set_legal_prefixes(project, "terms.")
    file.classify("legal", "classed")
    ok(api.put(f"{file.url}/context", json={"keys": [{"path": "too_long", "max_length": 2}]}))
    ok(api.post(f"{project.url}/glossary", json={"kind": "forbidden", "locale": "de", "target": "Servus"}))
    ok(api.delete(f"/v1/keys/{file.keys['unwaived']}/waivers/de/Q02"))

    assert outcomes(ok(decide(api, request_id))) == changes
    approved = [path for path, state in file.states().items() if state == "approved"]
    assert approved == ["kept", "reviewed_since", "approved_since"]


def test_a_request_approves_nothing_after_a_change_of_source_locale_or_the_deletion_of_its_file(api, project):
    file, deleted = Drafts(project, ["a"]), Drafts(project, ["b"], path="other.json")
    request_id, other_id = ok(file.ask())["id"], ok(deleted.ask())["id"]
    ok(api.delete(deleted.url))
    assert outcomes(ok(decide(api, other_id))) == {"b": "obsolete"}

    set_source_locale(project, "nl")
    file.move("a", "confirm")
    assert outcomes(ok(decide(api, request_id))) == {"a": "source"}


def test_a_waiver_on_an_outdated_text_ends_with_a_change_of_source_locale(project):
    file = Drafts(project, ["a"], {"a": "Hallo"})
    project.add_file({"a": "Hi {name}"})
    file.waive("a", "Q02")
    set_source_locale(project, "nl")
    file.move("a", "confirm")
    assert refusal(file.ask()) == (409, "nothing_to_approve")


def test_one_request_is_open_for_a_file_and_locale_until_it_is_cancelled(api, project):
    file = Drafts(project, ["a"])
    file.edit("a", "Salut {name}", "fr")
    with ThreadPoolExecutor(4) as pool:
        first, *others = sorted(pool.map(lambda _: file.ask(), range(4)), key=lambda reply: reply.status_code)
    assert [refusal(reply) for reply in others] == [(409, "approval_pending")] * 3
    assert refusal(file.ask(locale="de-Latn")) == (409, "approval_pending")
    ok(file.ask(locale="fr"), 201)

    request = ok(cancel(api, ok(first, 201)["id"], json={"reason": "Too early"}))
    assert (request["status"], request["reason"], outcomes(request)) == ("cancelled", "Too early", {"a": "unchanged"})
    assert refusal(decide(api, request["id"])) == refusal(cancel(api, request["id"])) == (409, "request_closed")
    assert file.states() == {"a": "draft"}
    ok(file.ask(), 201)


def test_of_decisions_made_at_once_one_counts(api, project):
    request_id = ok(Drafts(project, ["a"]).ask())["id"]
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda word: decide(api, request_id, word, reason="So"), ["approve", "reject"] * 2)
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    assert (len(api.events("translation_state")), len(api.events("approval_request.settled"))) == (1, 1)


def test_an_undecided_request_times_out(stack, api, project):
    file = Drafts(project, ["a"])
    request_id = ok(file.ask())["id"]
    set_stored(stack, "approval_requests", request_id, "expires_at = now()")
    assert refusal(decide(api, request_id)) == (409, "request_closed")
    assert api.pages("/v1/approval-requests", "approval_requests") == []

    set_stored(stack, "approval_requests", request_id, "check_at = expires_at")
    wait_for(lambda: read_request(api, request_id)["status"] == "timed_out")
    [event] = api.events("approval_request.settled")
    assert (event["actor_kind"], event["actor_id"], event["payload"]["status"]) == ("service", "workflow", "timed_out")
    assert (file.states(), outcomes(read_request(api, request_id))) == ({"a": "draft"}, {"a": "unchanged"})


def test_the_inbox_has_what_the_caller_may_decide_and_a_project_lists_all_of_its_own(stack, api, project):
    file = Drafts(project, ["a"])
    file.edit("a", "Salut {name}", "fr")
    closed = ok(cancel(api, ok(file.ask())["id"]))["id"]
    german, french = ok(file.ask())["id"], ok(file.ask(locale="fr"))["id"]
    licence = ok(send_sample(project))["approval_request_id"]
    sibling = ok(Drafts(api.new_project(workspace_id=project.workspace_id), ["a"]).ask())["id"]
    far = ok(Drafts(api.new_project(), ["a"]).ask())["id"]

    def listed(client, path="/v1", **parameters):
        return [found["id"] for found in client.pages(f"{path}/approval-requests", "approval_requests", **parameters)]

    assert listed(api, limit=2) == [german, french, licence, sibling, far]
    assert listed(api.with_grant("ws_admin", workspace_id=project.workspace_id)) == [german, french, licence, sibling]
    assert listed(api.with_grant("approver", project_id=project.id, locale="de")) == [german, licence]
    assert listed(api.with_grant("reviewer", project_id=project.id)) == listed(stack.new_tenant()) == []

    assert listed(api, project.url, limit=3) == [closed, german, french, licence]
    assert listed(api, project.url, status="pending", locale="DE", file=file.id) == [german]
    assert listed(api, project.url, status="cancelled") == [closed]


def test_a_replay_gives_the_first_answer_even_after_the_decision(api, project):
    file, key = Drafts(project, ["a"]), {"Idempotency-Key": "once"}
    first = ok(file.ask(key), 201)
    ok(decide(api, first["id"]))
    assert ok(file.ask(key), 201) == first
    assert refusal(file.ask(key, locale="fr")) == (422, "idempotency_key_reused")


def test_bad_requests_are_refused_and_leave_nothing(api, project):
    file = Drafts(project, ["a"])
    urls = ["http://example.com", "javascript:alert(1)", "https://", "https:example.com", "https://example.com/\n", ""]
    for url in *urls, "https://example.com/" + "a" * 2048:
        assert refusal(file.ask(review_url=url)) == (400, "invalid_field"), url
    assert refusal(file.ask(colour="red")) == (400, "unknown_field")
    assert refusal(file.ask({"Idempotency-Key": ""})) == (400, "invalid_parameter")
    assert refusal(file.ask(locale="de_DE")) == (422, "locale_ill_formed")
    assert refusal(file.ask(locale="de-u-" + "-".join(["abcdefgh"] * 5))) == (422, "locale_too_long")
    assert refusal(file.ask(file=Drafts(api.new_project(), ["a"]).id)) == (404, "not_found")
    assert refusal(api.get(f"/v1/approval-requests/{uuid.uuid4()}")) == (404, "not_found")
    assert api.events("approval_request.created") == []


def test_without_a_secret_the_webhook_asks_to_be_sent_again(stack):
    assert refusal(send_webhook(stack, "dec_1", secret="")) == (503, "retry")
