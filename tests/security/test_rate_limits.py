import pytest

from tests.support.api import Api, ok, refusal


@pytest.fixture(scope="module")
def strict_gateway(stack):
    """Allows a principal a burst of 2 requests, and an address 3 failures."""
    with stack.another_gateway(L10N_REQUESTS_PER_SECOND="0.2", L10N_FAILED_SIGN_INS_PER_MINUTE="3") as url:
        yield url


def test_a_principal_past_its_limit_gets_429_with_any_of_its_keys_and_others_go_on(api, strict_gateway):
    busy, other = api.through(strict_gateway), api.new_account().through(strict_gateway)
    second_key = ok(api.post(f"/v1/service-accounts/{api.principal_id}/keys"))["api_key"]
    assert [busy.get("/v1/settings").status_code for _ in range(3)] == [200, 200, 429]
    response = Api(strict_gateway, api.tenant_id, second_key).get("/v1/settings")
    assert refusal(response) == (429, "rate_limited")
    assert 1 <= int(response.headers["retry-after"]) <= 5
    ok(other.get("/v1/me"))


def test_an_address_that_keeps_failing_gets_429_but_its_valid_credentials_work(stack, api, strict_gateway):
    replies = [Api(strict_gateway, api.tenant_id, f"rak_{number:043}").get("/v1/me") for number in range(4)]
    anonymous = Api(strict_gateway, None)
    replies += [
        anonymous.post("/auth/link", json={"token": f"{api.tenant_id}.{0:043}"}),
        anonymous.get("/auth/callback"),
    ]
    assert [reply.status_code for reply in replies] == [401, 401, 401, 429, 429, 429]
    assert 1 <= int(replies[-1].headers["retry-after"]) <= 20

    ok(api.through(strict_gateway).get("/v1/me"))
    link = stack.sign_in_link(api.tenant_id, api.new_member()["email"])
    ok(Api.signed_in_by(anonymous.post("/auth/link", json={"token": link.partition("#")[2]})).get("/v1/me"))
