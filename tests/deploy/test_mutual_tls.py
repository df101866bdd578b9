"""Between real processes, each with only the keys and the network that its manifest gives it."""

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from l10n_admin.certificates import ensure_certificate
from l10n_runtime.tls import TLS_FILES
from tests.support.api import ok
from tests.support.engine import allow_ai
from tests.support.gate import Gate
from tests.support.stack import wait_for


def test_every_call_of_the_graph_works(cluster, api, project):
    allow_ai(cluster, api)
    file_id = project.add_file({"a": "Open", "b": "Close"})
    api.approve(project.key_ids()["a"], "de", "Öffnen")
    job = ok(api.post(f"{project.url}/translate-jobs", json={"locales": ["de"]}))
    wait_for(lambda: ok(api.get(f"/v1/translate-jobs/{job['id']}"))["state"] == "done")
    assert project.export(file_id, locale="de").json() == {"a": "Öffnen", "b": "DE Close"}
    assert "Öffnen" in api.get(f"{project.url}/memory").text
    (gate := Gate(project, "quality")).satisfy()
    release = ok(gate.release())
    assert api.get(f"/v1/releases/{release['id']}/bundle.zip").content[:2] == b"PK"
    assert ok(api.get("/v1/audit/verify"))["breaks"] == []


def health(cluster, credentials, name="l10n-catalog"):
    address = f"{cluster.hosts['catalog']}:50051"
    options = [("grpc.ssl_target_name_override", name), ("grpc.enable_http_proxy", 0)]
    channel = (
        grpc.secure_channel(address, credentials, options)
        if credentials
        else grpc.insecure_channel(address, options[1:])
    )
    with channel:
        try:
            health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=20)
        except grpc.RpcError as error:
            return error.code()
    return grpc.StatusCode.OK


@pytest.fixture
def certificates(cluster, tmp_path):
    """Ours, and those of another installation: the authority, the key and the certificate."""
    ensure_certificate(tmp_path, "gateway")
    return [
        [(folder / name).read_bytes() for name in TLS_FILES]
        for folder in (cluster.path / "gateway/tls", tmp_path / "gateway")
    ]


def test_a_service_answers_only_a_caller_with_a_certificate_of_its_authority(cluster, certificates):
    ours, other = certificates
    assert health(cluster, grpc.ssl_channel_credentials(*ours)) == grpc.StatusCode.OK
    for credentials in None, grpc.ssl_channel_credentials(ours[0]), grpc.ssl_channel_credentials(ours[0], *other[1:]):
        assert health(cluster, credentials) == grpc.StatusCode.UNAVAILABLE


def test_a_caller_refuses_a_service_of_another_authority_or_another_name(cluster, certificates):
    ours, other = certificates
    assert health(cluster, grpc.ssl_channel_credentials(other[0], *ours[1:])) == grpc.StatusCode.UNAVAILABLE
    assert health(cluster, grpc.ssl_channel_credentials(*ours), "l10n-identity") == grpc.StatusCode.UNAVAILABLE
