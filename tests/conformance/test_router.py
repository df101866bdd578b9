"""Our router against the REST contract, operation by operation. Each test lists every difference that it finds."""

import pytest

from tests.conformance.schema_comparison import Comparison

# Where our document says more than the contract's, or says it otherwise, on purpose. The server does as both say.
DELIBERATE = (
    # An empty key is no key, and a tag that is empty or this long is refused either way.
    "header Idempotency-Key: minLength",
    "approval-requests body.locale: minLength",
    "approval-requests body.locale: maxLength",
    # Only the server makes these, and it makes UUIDs.
    "query cursor: format",
    "/keys/{key_id} path key_id: format",
    # Generated clients send defaults, and the contract refuses these two without a locale.
    "query fallback: default",
    "query metadata: default",
    # The contract signs this body, and does not declare it.
    "POST /v1/futex/webhook: required",
    # A JSON file is sent as it is, which is JSON and not a string.
    "/export 200: type",
)


def unexplained(differences):
    return [difference for difference in differences if not difference.endswith(DELIBERATE)]


@pytest.fixture
def compare(contract, ours):
    return Comparison(contract, ours)


@pytest.fixture
def routes(contract, ours):
    return [route for route in contract.operations if route in ours.operations]


def test_all_81_operations_are_served(contract, ours):
    assert len(contract.operations) == 81
    assert sorted(contract.operations.keys() - ours.operations.keys()) == []


def test_each_parameter_is_in_its_place_and_takes_all_that_the_contract_allows(contract, ours, compare, routes):
    found = []
    for route in routes:
        theirs, mine = contract.parameters(route), ours.parameters(route)
        for name in theirs | mine:
            if name not in mine:
                found.append(f"{route} {name}: absent")
            elif mine[name]["required"] != theirs.get(name, {}).get("required", False):
                found.append(f"{route} {name}: required")
            elif name in theirs:
                found += compare.narrower_input(theirs[name]["schema"], mine[name]["schema"], f"{route} {name}")
    assert unexplained(found) == []


def test_each_body_takes_all_that_the_contract_allows_and_requires_the_same_fields(contract, ours, compare, routes):
    found = []
    for route in routes:
        theirs, mine = (document.operations[route].get("requestBody", {}) for document in (contract, ours))
        if mine.get("required") and not theirs:
            found.append(f"{route}: required")
        for media_type, body in theirs.get("content", {}).items():
            if media_type in mine.get("content", {}):
                found += compare.narrower_input(body["schema"], mine["content"][media_type]["schema"], f"{route} body")
            else:
                found.append(f"{route} {media_type}: absent")
    assert unexplained(found) == []


def test_each_status_is_there_with_its_headers_and_fields(contract, ours, compare, routes):
    found = []
    for route in routes:
        for status, theirs in contract.responses(route).items():
            at = f"{route} {status}"
            if (mine := ours.responses(route).get(status)) is None:
                found.append(f"{at}: absent")
                continue
            found += [f"{at} {name}: absent" for name in theirs.get("headers", {}).keys() - mine.get("headers", {})]
            for media_type, body in theirs.get("content", {}).items():
                if media_type in mine.get("content", {}):
                    found += compare.looser_output(body["schema"], mine["content"][media_type]["schema"], at)
                else:
                    found.append(f"{at} {media_type}: absent")
    assert unexplained(found) == []


def test_a_credential_is_needed_exactly_where_the_contract_needs_one(contract, ours, routes):
    public = [route for route in routes if contract.operations[route]["x-permission"].startswith(("none", "logout_"))]
    assert [route for route in routes if "security" not in ours.operations[route]] == public
    assert ours.content["components"]["securitySchemes"] == contract.content["components"]["securitySchemes"]
