import base64
import hashlib
import re
from urllib.parse import parse_qs

import httpx
import pytest
from lxml import html

from tests.support.api import ok


@pytest.fixture(scope="module")
def anyone(stack):
    with httpx.Client(base_url=stack.url, trust_env=False) as client:
        yield client


@pytest.mark.parametrize(("path", "media_type"), [("/llms.txt", "text/plain"), ("/docs", "text/html")])
def test_a_guide_needs_no_credential_and_answers_head(anyone, path, media_type):
    got, head = anyone.get(path), anyone.head(path)
    assert (got.status_code, got.headers["content-type"]) == (200, f"{media_type}; charset=utf-8")
    assert (head.status_code, head.content, head.headers["content-length"]) == (200, b"", str(len(got.content)))


def test_llms_txt_names_only_routes_and_parameters_that_exist(anyone):
    guide, paths = anyone.get("/llms.txt").text, ok(anyone.get("/openapi.json"))["paths"]
    named = re.findall(r"`(GET|POST|PUT|PATCH|DELETE) (/[^`?]*)\??([^`]*)`", guide)
    named += [("GET", path, "") for path in re.findall(r"\]\((.*?)\)", guide)]
    assert len(named) == len(re.findall(r"[\s`(]/\w", guide)) > 30
    assert [(method, path) for method, path, _ in named if method.lower() not in paths.get(path, {})] == []
    for method, path, query in named:
        parameters = [known for known in paths[path][method.lower()]["parameters"] if known["in"] == "query"]
        required = {known["name"] for known in parameters if known["required"]}
        assert required <= parse_qs(query).keys() <= {known["name"] for known in parameters}, path


def test_the_reference_shows_every_operation_and_its_links_lead_somewhere(anyone):
    page, document = html.fromstring(anyone.get("/docs").text), ok(anyone.get("/openapi.json"))
    shown = {(badge.text.lower(), badge.getnext().text) for badge in page.xpath("//summary/b")}
    assert shown == {(method, path) for path, operations in document["paths"].items() for method in operations}
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert set(page.xpath("//@href")) - {f"#{name}" for name in ids} == {"openapi.json", "llms.txt"}
    assert "<locale>/<path>" in page.text_content()


def test_the_reference_loads_nothing_and_may_use_only_its_own_style(anyone):
    response = anyone.get("/docs")
    page = html.fromstring(response.text)
    [style] = page.xpath("//style/text()")
    assert (page.xpath("//script | //link | //@src | //@style"), re.findall(r"url\(|@import", style)) == ([], [])
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    assert response.headers["content-security-policy"] == (
        f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
