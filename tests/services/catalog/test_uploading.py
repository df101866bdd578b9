import hashlib
import socket

import pytest

from tests.support.api import ok, refusal


def test_an_upload_answers_with_what_was_stored(project):
    content = b'{"a": {"b": "Hello, {{name}}"}, "list": ["One", "Two"], "n": 5}'
    imported = ok(project.upload(content, path="web/en.json"), 201)
    assert (
        imported.items()
        >= {
            "project_id": project.id,
            "path": "web/en.json",
            "format": "json",
            "syntax": "i18next",
            "version": 1,
            "sha256": hashlib.sha256(content).hexdigest(),
            "size": len(content),
            "keys": 3,
        }.items()
    )
    assert not {"profile", "root_locale"} & imported.keys()


@pytest.mark.parametrize(
    ("parameters", "field"),
    [
        *[
            ({"path": path}, "path")
            for path in ("", "/en.json", "a//b", "a/../b", "./a", "a/", "a\\b", "a\nb", "a\0", "a" * 513)
        ],
        ({"kind": "xml"}, "kind"),
        ({"kind": "yaml"}, "profile"),
        ({"profile": "flat"}, "profile"),
        ({"locale": "en"}, "locale"),
        ({"headers": {"Idempotency-Key": ""}}, "Idempotency-Key"),
        ({"headers": {"Idempotency-Key": "k" * 201}}, "Idempotency-Key"),
    ],
)
def test_a_bad_parameter_is_named(project, parameters, field):
    response = project.upload({"a": "A"}, **parameters)
    assert (refusal(response), response.json()["field"]) == ((400, "invalid_parameter"), field)


def test_a_refused_file_gives_its_place_does_not_echo_and_changes_nothing(stack, api, project):
    file_id = project.add_file({"a": "A"})
    for content, code, line in [
        (b'{\n "secret": "x",\n "b" "y"\n}', "malformed", 3),
        (b'{\n "secret": "x",\n "secret": "y"\n}', "duplicate_key", 3),
        (b'{\n "secret": "\xff"}', "encoding_invalid", 2),
        (b'{"secret": "\\u0000"}', "value_unrepresentable", 1),
        (b'{"a":' * 5000, "nesting_too_deep", 1),
        (b"", "malformed", 1),
    ]:
        response = project.upload(content)
        assert (refusal(response), response.json()["line"]) == ((422, code), line)
        assert response.json()["column"] >= 1
        assert "secret" not in response.text
    assert project.export(file_id).json() == {"a": "A"}
    assert len(api.events("import")) == 1
    with stack.database() as database:
        assert database.execute(
            "SELECT count(*) FROM catalog.blobs WHERE tenant_id = %s", [api.tenant_id]
        ).fetchone() == (1,)


def test_an_upload_makes_its_checks_in_the_documented_order(api, project):
    viewer, path = api.with_grant("viewer"), {"kind": "json", "path": "en.json"}

    def upload(client, url, media_type="application/json", **more):
        return refusal(
            client.post(f"{url}/files", params=path | more, content=b"{", headers={"Content-Type": media_type})
        )

    assert upload(viewer, "/v1/projects/none", "text/plain", colour="red") == (400, "unknown_parameter")
    assert upload(viewer, "/v1/projects/none", "text/plain") == (415, "unsupported_media_type")
    assert upload(viewer, "/v1/projects/none") == (404, "not_found")
    assert upload(viewer, project.url) == (403, "forbidden")
    assert upload(api, project.url) == (422, "malformed")


def test_a_file_over_50_mib_is_refused_before_it_is_sent(stack, api, project):
    head = (
        f"POST {project.url}/files?kind=json&path=en.json HTTP/1.1\r\nHost: test\r\nIdempotency-Key: k\r\n"
        f"Authorization: Bearer {api.api_key}\r\nL10n-Tenant: {api.tenant_id}\r\n"
        f"Content-Length: {(50 << 20) + 1}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", stack.port), timeout=30) as connection:
        connection.sendall(head.encode())
        assert connection.recv(12) == b"HTTP/1.1 413"

    unannounced = (b" " * (1 << 20) for _ in range(51))
    response = api.post(f"{project.url}/files", params={"kind": "json", "path": "en.json"}, content=unannounced)
    assert refusal(response) == (413, "upload_too_large")


def test_a_path_keeps_its_format(project):
    project.add_file({"a": {"message": "A"}})
    assert refusal(project.upload({"a": {"message": "A"}}, dialect="chrome")) == (409, "format_mismatch")


def test_a_file_larger_than_a_grpc_message_comes_back_whole(project):
    content = b"{" + b",".join(b'"k%d": "%s"' % (n, b"word " * 400) for n in range(3000)) + b"}"
    assert project.export(project.add_file(content)).content == content


def test_the_bytes_of_a_file_rest_encrypted_under_a_key_for_each_tenant(stack, api, project):
    with stack.new_tenant() as other:
        for place in project, other.new_project():
            place.add_file({"motto": "plain as day"})
    with stack.database() as database:
        tenants = [[api.tenant_id, other.tenant_id]]
        sealed = database.execute(
            "SELECT sealed FROM catalog.blobs WHERE tenant_id = ANY (%s::uuid[])", tenants
        ).fetchall()
        wrapped = database.execute(
            "SELECT wrapped FROM catalog.data_keys WHERE tenant_id = ANY (%s::uuid[])", tenants
        ).fetchall()
    assert len(set(sealed)) == len(set(wrapped)) == 2
    assert not any(b"plain as day" in content for (content,) in sealed)
