import hashlib

import httpx

from tests.support.api import refusal


def test_health_and_readiness_answer_get_and_head_without_a_credential(stack):
    for path in "/healthz", "/readyz":
        for method in "GET", "HEAD":
            assert httpx.request(method, stack.url + path, trust_env=False).status_code == 200


def test_the_openapi_document_has_its_hash_as_etag(api):
    response, head = api.get("/openapi.json"), api.head("/openapi.json")
    assert response.headers["etag"] == head.headers["etag"] == f'"{hashlib.sha256(response.content).hexdigest()}"'
    assert head.content == b""


def test_an_unknown_route_or_method_is_a_problem(api):
    assert refusal(api.get("/v1/nothing")) == (404, "not_found")
    assert refusal(api.delete("/healthz")) == (405, "method_not_allowed")
