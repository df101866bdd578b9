from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tests.support.api import ok, refusal

KEY = {"Idempotency-Key": "the-same-key"}


def workspace(api, project):
    return lambda: api.post("/v1/workspaces", json={"slug": "once", "name": "Once"}, headers=KEY), "workspace.create"


def upload(api, project):
    return lambda: project.upload({"a": "Again"}, headers=KEY), "import"


def translation(api, project):
    [key_id] = project.key_ids().values()
    return lambda: api.put(f"/v1/keys/{key_id}/translations/de", json={"text": "Ä"}, headers=KEY), "translation"


def release(api, project):
    return lambda: api.post(f"{project.url}/releases", headers=KEY), "release"


@pytest.mark.parametrize("operation", [workspace, upload, translation, release])
def test_fifty_concurrent_requests_with_one_key_have_one_effect_and_one_audit_event(api, project, operation):
    project.add_file({"a": "A"})
    (send, action), together = operation(api, project), Barrier(50)
    before = len(api.events())

    def race(_):
        together.wait()
        return send()

    with ThreadPoolExecutor(50) as pool:
        responses = list(pool.map(race, range(50)))
    replay = send()

    assert replay.status_code == 201
    assert {(r.status_code, r.content) for r in responses if r.is_success} == {(201, replay.content)}
    assert {refusal(r) for r in responses if not r.is_success} <= {(409, "idempotency_in_progress")}
    assert [event["action"] for event in api.events()[before:]] == [action]


def test_a_key_covers_the_path_the_query_and_the_body(api, project):
    ok(project.upload({"a": "A"}, headers=KEY), 201)
    for response in (
        project.upload({"a": "B"}, headers=KEY),
        project.upload({"a": "A"}, path="other.json", headers=KEY),
        api.new_project().upload({"a": "A"}, headers=KEY),
    ):
        assert refusal(response) == (422, "idempotency_key_reused")


def test_a_replay_gives_the_first_answer_and_does_not_undo_later_work(api, project):
    first = ok(project.upload({"a": "A"}, headers=KEY), 201)
    project.add_file({"a": "Newer"})
    assert ok(project.upload({"a": "A"}, headers=KEY), 201) == first
    assert project.export(first["file_id"]).json() == {"a": "Newer"}


def test_a_key_belongs_to_one_principal_and_a_refusal_does_not_spend_it(api, project):
    pusher = api.new_account()
    url, options = f"{project.url}/files?kind=json&path=en.json", {"json": {"a": "A"}, "headers": KEY}
    assert ok(api.post(url, **options), 201)["version"] == 1
    assert refusal(pusher.post(url, **options)) == (403, "forbidden")
    ok(api.grant(pusher.principal_id, "push"), 201)
    assert ok(pusher.post(url, **options), 201)["version"] == 2


def test_a_key_is_forgotten_after_24_hours(stack, api, project):
    ok(project.upload({"a": "A"}, headers=KEY), 201)
    with stack.database() as database:
        database.execute(
            "UPDATE workflow.idempotency SET created_at = now() - interval '25 hours' WHERE tenant_id = %s",
            [api.tenant_id],
        )
    assert ok(project.upload({"a": "B"}, headers=KEY), 201)["version"] == 2
