import pytest

from tests.support.api import ok, refusal

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("content", "code", "field"),
    [
        (b"", "malformed_json", None),
        (b'{"slug": "secret', "malformed_json", None),
        (b'{"slug": "\xff"}', "malformed_json", None),
        (b'{"slug": NaN}', "malformed_json", None),
        (b'{"slug": %s}' % (b"9" * 5000), "malformed_json", None),
        (b"[" * 100_000, "malformed_json", None),
        (b'["secret"]', "invalid_body", None),
        (b"null", "invalid_body", None),
        (b'{"slug": "secret", "name": "x", "colour": "secret"}', "unknown_field", "colour"),
        (b'{"slug": "secret"}', "invalid_field", "name"),
        (b'{"slug": "secret!", "name": "x"}', "invalid_field", "slug"),
        (b'{"slug": "secret\\n", "name": "x"}', "invalid_field", "slug"),
        (b'{"slug": "secret", "name": 5}', "invalid_field", "name"),
        (b'{"slug": "secret", "name": "\\u0000"}', "invalid_field", "name"),
        (b'{"slug": "secret", "name": "\\ud800"}', "invalid_field", "name"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_body_is_a_problem_that_names_the_field_and_echoes_no_value(api, content, code, field):
    response = api.post("/v1/workspaces", content=content, headers=JSON)
    assert (refusal(response), response.json().get("field")) == ((400, code), field)
    assert "secret" not in response.text
    assert response.json()["request_id"] == response.headers["x-request-id"]


def test_a_field_whose_name_is_not_text_is_still_a_400(api):
    assert refusal(api.post("/v1/workspaces", content=b'{"\\ud800": 1}', headers=JSON))[0] == 400


def test_a_body_must_be_json_of_a_bounded_size_and_may_have_a_bom(api):
    body = b'{"slug": "apps", "name": "Apps"}'
    assert refusal(api.post("/v1/workspaces", content=body, headers={"Content-Type": "text/plain"})) == (
        415,
        "unsupported_media_type",
    )
    assert refusal(api.post("/v1/workspaces", content=body + b" " * (10 << 20), headers=JSON)) == (
        413,
        "payload_too_large",
    )
    ok(
        api.post(
            "/v1/workspaces",
            content=b"\xef\xbb\xbf" + body,
            headers={"Content-Type": "Application/JSON; charset=utf-8"},
        ),
        201,
    )


@pytest.mark.parametrize(
    ("query", "code", "field"),
    [
        ("page=2", "unknown_parameter", "page"),
        ("limit=0", "invalid_parameter", "limit"),
        ("limit=501", "invalid_parameter", "limit"),
        ("limit=ten", "invalid_parameter", "limit"),
        ("limit=1&limit=2", "invalid_parameter", "limit"),
        ("cursor=abc", "invalid_parameter", "cursor"),
        ("cursor=%00", "invalid_parameter", "cursor"),
    ],
)
def test_a_bad_query_parameter_is_named(api, query, code, field):
    response = api.get(f"/v1/workspaces?{query}")
    assert (refusal(response), response.json()["field"]) == ((400, code), field)


def test_authentication_comes_before_every_other_check(stack, api):
    with stack.new_tenant() as other:
        for headers in {"Authorization": ""}, {"L10n-Tenant": ""}, {"L10n-Tenant": other.tenant_id}:
            response = api.post("/v1/workspaces?colour=red", content=b"{", headers=headers)
            assert (refusal(response), response.headers["www-authenticate"]) == ((401, "unauthenticated"), "Bearer")
