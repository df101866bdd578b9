"""Legal keys need a quorum of distinct approvers, of the same text and source."""

import pytest

from tests.support.api import ok
from tests.support.approvals import Drafts, set_legal_prefixes, set_source_locale


@pytest.fixture
def file(api, project):
    ok(api.put("/v1/settings", json={"legal_approval_quorum": 2}))
    set_legal_prefixes(project, "terms.")
    file = Drafts(project, ["terms.a", "classed", "termsheet"])
    file.classify("legal", "classed")
    return file


def approve(client, file, path="terms.a"):
    reply = client.transition(file.keys[path], "de", "approve")
    return reply.status_code, ok(reply)["state"], ok(reply).get("approvals"), ok(reply).get("quorum")


ONE_OF_TWO, APPROVED = (202, "reviewed", 1, 2), (200, "approved", None, None)


@pytest.mark.parametrize("path", ["terms.a", "classed"])
def test_a_legal_key_is_approved_by_its_second_distinct_approver(api, project, file, path):
    second = api.with_grant("approver", project_id=project.id)
    file.move(path, "review")
    before = len(api.events())
    assert [approve(client, file, path) for client in (api, api, second)] == [ONE_OF_TWO, ONE_OF_TWO, APPROVED]

    first_event, last_event = api.events()[before:]
    assert (first_event["action"], first_event["actor_id"]) == ("translation_signoff", api.principal_id)
    assert (last_event["action"], last_event["actor_id"]) == ("translation_state", second.principal_id)
    assert last_event["payload"]["approvers"] == [api.principal_id, second.principal_id]


def test_other_keys_and_a_quorum_of_one_need_one_approver(api, file):
    file.move("termsheet", "review")
    assert approve(api, file, "termsheet") == APPROVED
    ok(api.put("/v1/settings", json={"legal_approval_quorum": 1}))
    file.move("terms.a", "review")
    assert approve(api, file) == APPROVED


def test_a_sign_off_ends_with_an_edit_a_new_source_a_rejection_or_a_revocation(api, project, file):
    def new_source():
        project.add_file(file.source | {"terms.a": "Hi {name}"})
        file.move("terms.a", "confirm")

    def new_source_locale():
        set_source_locale(project, "nl")
        file.move("terms.a", "confirm")

    first, second = api, api.with_grant("approver", project_id=project.id)
    file.move("terms.a", "review")
    assert approve(first, file) == ONE_OF_TWO
    for change in (
        lambda: file.edit("terms.a", "Hallo {name}"),
        lambda: file.move("terms.a", "reject"),
        new_source,
        new_source_locale,
    ):
        change()
        file.move("terms.a", "review")
        first, second = second, first
        assert approve(first, file) == ONE_OF_TWO
    assert approve(second, file) == APPROVED
    file.move("terms.a", "revoke")
    assert approve(first, file) == ONE_OF_TWO


def test_imports_and_bulk_approval_do_not_get_round_the_quorum(api, project, file):
    short = {"terms.a": "reviewed", "classed": "reviewed", "termsheet": "approved"}
    file.take(dict.fromkeys(file.keys, "Hallo {name}"), state="approved")
    assert file.states() == short

    url, body = f"{project.url}/translations/bulk-transition", {"locale": "de", "action": "approve", "filter": {}}
    for _ in range(2):
        ok(api.post(url, json=body))
        assert file.states() == short
    ok(api.with_grant("approver", project_id=project.id).post(url, json=body))
    assert file.states() == dict.fromkeys(short, "approved")
