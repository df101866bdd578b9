import re
from collections import Counter
from pathlib import Path

from openapi_spec_validator import OpenAPIV31SpecValidator

from tests.support.api import ok


def test_the_served_document_is_valid_openapi_3_1(api, ours):
    served = ok(api.get("/openapi.json"))
    assert served == ours.content
    assert [error.message for error in OpenAPIV31SpecValidator(served).iter_errors()] == []


def test_every_operation_has_an_id_of_its_own_and_a_description(ours):
    ids = Counter(operation["operationId"] for operation in ours.operations.values())
    assert [name for name, count in ids.items() if count > 1 or not re.fullmatch("[a-z_]+", name)] == []
    assert [route for route, operation in ours.operations.items() if not operation.get("description")] == []


def test_every_reply_that_has_a_body_has_a_schema(ours):
    lacking = [
        f"{route} {status} {media_type}"
        for route in ours.operations
        for status, reply in ours.responses(route).items()
        for media_type, body in reply.get("content", {"of any type": {}}).items()
        if not body.get("schema") and not route.startswith("HEAD") and status not in (204, 302, 304)
    ]
    assert lacking == []


def test_every_error_code_is_listed_beside_a_test_that_names_it(ours):
    tests = Path(__file__).parents[1]
    rows = dict(line.split() for line in (tests / "conformance/error_codes.txt").read_text().splitlines()[1:])
    replies = [reply for route in ours.operations for reply in ours.responses(route).values()]
    assert rows.keys() == {code for reply in replies for code in reply.get("x-codes", [])}
    for code, test in rows.items():
        file, name = test.split("::")
        source = (tests / file).read_text()
        assert (f"def {name}(" in source, f'"{code}"' in source) == (True, True), code
