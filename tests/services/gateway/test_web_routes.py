import re

import pytest

from tests.support.api import Api, ok, refusal


def test_the_shell_names_only_our_own_files_which_browsers_may_keep(stack):
    anonymous = Api(stack.url, None)
    shell = anonymous.get("/app/any/page?with=a&query")
    assert "default-src 'none'" in shell.headers["content-security-policy"]
    assert "unsafe" not in shell.headers["content-security-policy"]
    urls = re.findall(r'(?:src|href)="([^"]+)"', shell.text)
    assert all(url.startswith("/static/") for url in urls)
    assert {anonymous.get(url).headers["cache-control"] for url in urls} == {"public, max-age=31536000, immutable"}
    assert anonymous.get("/static/older/js/main.js").headers["cache-control"] == "no-store"
    assert refusal(anonymous.get("/static/any/%2e%2e/assets.py")) == (404, "not_found")


def test_a_failed_sign_in_is_a_page_for_a_browser_and_a_problem_for_a_program(stack):
    anonymous, query = Api(stack.url, None), {"<script>": "1"}
    assert refusal(anonymous.get("/auth/login", params=query)) == (400, "unknown_parameter")
    page = anonymous.get("/auth/login", params=query, headers={"Accept": "text/html"})
    assert (page.status_code, page.headers["content-type"]) == (400, "text/html; charset=utf-8")
    assert "Unknown query parameter: &lt;script&gt;." in page.text


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        ("en.yml", b"\xef\xbb\xbfen:\r\n  a: b\r\n", ("rails", "en")),
        ("messages.pt_BR.YML", b"a: b\n", ("yaml", "pt-BR")),
        ("messages.json", b'{"a": {"message": "b"}}', ("chrome", None)),
        ("en.json", b'{"a": {"defaultMessage": "b"}, "c": {"defaultMessage": "cut sh', ("formatjs", "en")),
        ("en.json", b'{"a": {"defaultMessage": "b"}, "c": "d"}', ("json", "en")),
        ("app_zh_TW.arb", b"{}", ("arb", "zh-TW")),
        ("app.docx", b"PK", (None, None)),
    ],
)
def test_a_file_is_recognised_by_its_name_and_content(api, path, content, expected):
    query, headers = {"path": path, "source_locale": "en"}, {"Content-Type": "application/octet-stream"}
    found = ok(api.post("/v1/files/recognise", params=query, content=content, headers=headers))
    assert (found["format"], found["locale"]) == expected
