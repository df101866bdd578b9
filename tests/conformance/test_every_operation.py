"""What the contract says of all operations, tried on each one. The permission table has a request for each."""

import re
from dataclasses import replace

import pytest

from tests.security.permission_table import PUBLIC, ROWS, SESSION
from tests.security.row_requests import NAME, send_row
from tests.security.world import World
from tests.support.api import refusal

# The verifier's endpoint follows a contract of its own.
BY_KEY = [row for row in ROWS if row.allowed not in (PUBLIC, SESSION) and row.route != "POST /v1/receipts/verify"]


@pytest.fixture
def world(stack):
    return World(stack)


def route_of(ours, row):
    return ours.route_of(*NAME.sub("x", row.route).split())


def answers(world, rows, **changes):
    """The status, the code and the field of each row's refusal."""
    responses = [(row, send_row(world.api, replace(row, **changes), world)) for row in rows]
    return [(row.route, sent.status_code, *told(sent)) for row, sent in responses]


def told(response):
    return (response.json()["code"], response.json().get("field")) if response.is_error else ()


def other_than(found, *expected):
    assert found
    return [answer for answer in found if answer[1 : len(expected) + 1] != expected]


def test_each_success_for_which_the_contract_has_a_schema_is_seen_to_fit_it(world, contract, ours):
    """The folder's own client checks the replies. Here they are provoked."""
    key_id, seen = world.key_id, set()
    for row in [row for row in ROWS if row.allowed != SESSION]:
        seen.add((route_of(ours, row), send_row(world.api, row, world).status_code))
    seen.add(("PUT /v1/keys/{key_id}/translations/{locale}", world.api.translate(key_id, "fr", "Salut").status_code))
    promised = {
        (route, status)
        for route in contract.operations
        for status, reply in contract.responses(route).items()
        if status < 300 and "content" in reply
    }
    assert sorted(promised - seen) == []


def test_an_unknown_query_parameter_is_named(world):
    rows = [replace(row, query=row.query | {"colour": "red"}) for row in BY_KEY]
    assert other_than(answers(world, rows), 400, "unknown_parameter", "colour") == []


def test_an_unknown_field_is_named(world):
    rows = [replace(row, json=row.json | {"colour": "red"}) for row in BY_KEY if row.json is not None]
    assert other_than(answers(world, rows), 400, "unknown_field", "colour") == []


@pytest.mark.parametrize(
    ("media_type", "content", "expected"),
    [
        ("application/json", b'{"a": ', (400, "malformed_json")),
        ("application/json", b"[]", (400, "invalid_body")),
        ("image/png", b"{}", (415, "unsupported_media_type")),
    ],
)
def test_a_body_that_is_not_a_json_object_is_refused(world, media_type, content, expected):
    rows = [row for row in BY_KEY if row.json is not None]
    found = answers(world, rows, json=None, content=content, headers={"Content-Type": media_type})
    assert other_than(found, *expected) == []


def keyed(ours, required):
    return [
        row
        for row in BY_KEY
        if ours.parameters(route_of(ours, row)).get("header Idempotency-Key", {}).get("required") in required
    ]


def test_a_required_idempotency_key_is_missed_before_the_body_is_read(world, ours):
    found = answers(world, keyed(ours, {True}), json=None, content=b"{", headers={"Idempotency-Key": ""})
    assert other_than(found, 400, "invalid_parameter", "Idempotency-Key") == []


def test_an_idempotency_key_has_at_most_200_characters(world, ours):
    found = answers(world, keyed(ours, {True, False}), headers={"Idempotency-Key": "k" * 201})
    assert other_than(found, 400, "invalid_parameter", "Idempotency-Key") == []


def test_a_replay_gets_the_same_answer_and_adds_no_audit_event(world, ours):
    def head():
        return world.api.get("/v1/audit/verify").json()["head_seq"]

    replayed = 0
    for number, row in enumerate(keyed(ours, {True, False})):
        first = send_row(world.api, replace(row, headers=row.headers | {"Idempotency-Key": f"{number:0200}"}), world)
        if first.is_success:
            before, again = head(), world.api.send(first.request)
            if "api_key" in first.text:
                assert refusal(again) == (409, "key_already_issued")
            else:
                assert (again.status_code, again.content) == (first.status_code, first.content), row.route
                assert again.headers.get("etag") == first.headers.get("etag"), row.route
            assert head() == before, row.route
            replayed += 1
    assert replayed > 30


@pytest.mark.parametrize(
    ("tag", "code"),
    [
        ("de_DE!", "locale_ill_formed"),
        ("de-QQQQ", "locale_invalid_subtag"),
        ("zh-min", "locale_deprecated_no_replacement"),
        ("und", "locale_not_translatable"),
        ("zh", "locale_script_required"),
        ("sl-Cyrl-IT-rozaj-biske-1994-fonipa-fonupa-simple", "locale_too_long"),
    ],
)
def test_a_bad_tag_gets_its_code_wherever_a_translations_locale_is_named(world, tag, code):
    def with_tag(fields):
        return fields and fields | {"locale": tag} if "locale" in (fields or {}) else fields

    rows = [
        replace(row, route=row.route.replace("{locale}", tag), query=with_tag(row.query), json=with_tag(row.json))
        for row in BY_KEY
        if re.search(r"^\w+ /v1/(keys|projects)/", row.route)
        and ("{locale}" in row.route or "locale" in row.query or "locale" in (row.json or {}))
    ]
    assert other_than(answers(world, rows), 422, code) == []
