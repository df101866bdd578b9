"""No operation makes a query for each key: the services' logs count the same SQL statements for 4 keys as for 400."""

import re
import uuid
from collections import Counter

import pytest

from l10n_runtime.settings import SERVICES
from tests.support.api import ok
from tests.support.approvals import decide, grant_licence
from tests.support.exchange import File

BYTES = {"Content-Type": "application/octet-stream"}


def texts(count, pattern):
    """One in four is a plural."""
    return {
        f"key{number}{suffix}": pattern.format(number)
        for number in range(count)
        for suffix in ([""] if number % 4 else ["_one", "_other"])
    }


def request_ids_of_a_job(api, count):
    """Takes a file of `count` keys through everything that handles many. Gives each step a request id."""
    steps = {}

    def step(name):
        api.headers["X-Request-Id"] = steps[name] = uuid.uuid4().hex

    def done(response):
        assert response.is_success, response.text
        return response

    project = api.new_project()
    url, page = project.url, {"locale": "de", "limit": 500}
    step("first import")
    file = File(project, texts(count, "Text {}"))
    one_file = {"file": file.id, "locale": "de"}
    step("list keys")
    keys = project.all_keys()
    assert len(keys) == count
    step("translated file")
    assert file.take(texts(count, "Satz {}"))["written"] == count
    step("translated file again, changed")
    assert file.take(texts(count, "Zeile {}"), state="reviewed")["written"] == count
    step("list translations")
    assert len(ok(api.get(f"{url}/translations", params=page))["translations"]) == count
    step("glossary term")
    ok(api.post(f"{url}/glossary", json={"kind": "term", "locale": "de", "source": "Text", "target": "Wort"}))
    step("strings")
    assert len(ok(api.get(f"{url}/strings", params=page | {"qa": "failed"}))["strings"]) == count
    step("progress")
    ok(api.get(f"{url}/progress"))
    step("key context")
    ok(api.put(f"{file.url}/context", json={"keys": [{"path": key["path"], "class": "prose"} for key in keys]}))
    step("bulk edit")
    edits = [
        {"key_id": key["id"]} | ({"forms": {"one": "Ein", "other": "Viele"}} if key["plural"] else {"text": "Ein"})
        for key in keys
    ]
    ok(api.post(f"{url}/translations/bulk-edit", json={"locale": "de", "edits": edits}))
    step("bulk replace")
    ok(api.post(f"{url}/translations/bulk-edit", json={"locale": "de", "replace": {"find": "Ein", "with": "Wort"}}))
    for action in "review", "approve", "revoke":
        step(f"bulk {action}")
        ok(api.post(f"{url}/translations/bulk-transition", json={"locale": "de", "action": action, "filter": {}}))
    step("XLIFF export")
    xliff = done(api.post(f"{url}/xliff/export", json=one_file)).content
    step("XLIFF import")
    delivery = re.sub(rb"(<target[^>]*>)", rb"\1Neues ", xliff)
    assert ok(api.post(f"{url}/xliff/import", content=delivery, headers=BYTES))["written"] == count
    step("approval request")
    request = ok(api.post(f"{url}/approval-requests", json=one_file))
    step("approval decision")
    assert {item["outcome"] for item in ok(decide(api, request["id"]))["items"]} == {"approved"}
    step("overwriting import")
    assert file.take(texts(count, "Wort {}"), overwrite="true")["written"] == count
    step("licence")
    grant_licence(project)
    step("policy approval")
    assert ok(api.post(f"{url}/policy-approve", json=one_file))["approved"] == count
    for name, options in ("approved", {"state": "approved"}), ("usable", {"state": "usable"}), ("all", {}):
        step(f"export of {name}")
        file.export(**options)
    step("export of metadata")
    file.export(metadata="true")
    step("merge")
    file.merge(texts(count, "Satz {}"))
    step("release")
    ok(api.post(f"{url}/releases"))
    step("import that changes every key")
    assert ok(project.upload(texts(count, "New text {}")))["outdated"] == count
    step("release of the last approved")
    ok(api.post(f"{url}/releases", json={"fallback": "last_approved"}))
    step("import that renames every key")
    renamed = {f"new{path}": text for path, text in texts(count, "New text {}").items()}
    assert ok(project.upload(renamed, renames="carry"))["renamed"] == count
    step("import that restores every key")
    assert ok(project.upload(texts(count, "New text {}")))["restored"] == count
    step("the request after, by which the last line has been logged")
    ok(api.get(url))
    steps.popitem()
    return steps


@pytest.fixture
def statements(stack):
    def count(keys):
        with stack.new_tenant() as api:
            steps = request_ids_of_a_job(api, keys)
        totals = Counter()
        for service in set(SERVICES) - {"identity"}:  # Whether a token is cached depends on the clock.
            for line in stack.logs(service):
                totals[line.get("request_id")] += line.get("statements") or 0
        return {name: totals[request_id] for name, request_id in steps.items()}

    return count


def test_400_keys_take_no_more_statements_than_4(statements):
    few, many = statements(4), statements(400)
    assert [name for name in few if not few[name]] == []
    assert {name: (few[name], many[name]) for name in few if many[name] > few[name]} == {}
