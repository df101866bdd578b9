"""Traces, metrics, logs and the doctor."""

import secrets

from l10n_runtime.settings import SERVICES
from tests.deploy.cluster import REPLICAS
from tests.support.api import Api, ok
from tests.support.engine import allow_ai
from tests.support.stack import wait_for


def test_one_trace_runs_from_the_client_through_grpc_and_nats(cluster, collector, project):
    trace_id = secrets.token_hex(16)
    ok(project.upload({"a": "A"}, headers={"traceparent": f"00-{trace_id}-{'1' * 16}-01"}))

    def lineage():
        spans = {span.span_id: (service, span) for service, span in collector.spans(trace_id)}
        span_id, found = next((key for key, (service, _) in spans.items() if service == "l10n-audit"), None), []
        while span_id in spans:
            service, span = spans[span_id]
            span_id, found = span.parent_span_id, [(service, span.name), *found]
        return span_id == b"\x11" * 8 and found

    assert wait_for(lineage) == [
        ("l10n-gateway", "POST /v1/projects/{project_id}/files"),
        ("l10n-catalog", "l10n.catalog.v1.UploadService/UploadFile"),
        ("l10n-workflow", "l10n.workflow.v1.ImportService/CommitImport"),
        ("l10n-audit", "process audit"),
    ]
    assert f'"trace_id":"{trace_id}"' in cluster.log("catalog")


def test_requests_and_calls_are_counted_on_the_private_port_and_replicas_take_turns(cluster, api, project):
    route = {"method": "GET", "route": "/v1/projects/{project_id}/keys", "status": "200"}
    call = {"method": "/l10n.workflow.v1.KeyService/ListKeys", "outcome": "ok"}

    def counts():
        calls = [cluster.measured(name, "l10n_rpc_seconds_count", **call) for name in ("workflow", "workflow-2")]
        return [cluster.measured("gateway", "l10n_http_request_seconds_count", **route), *calls]

    assert api.get("/metrics").status_code == 404
    before = counts()
    for _ in range(10):
        project.all_keys()
    wait_for(lambda: [now - then for now, then in zip(counts(), before, strict=True)] == [10, 5, 5], 10)


def test_no_text_name_or_secret_reaches_a_log_a_trace_or_a_metric(cluster, collector, api):
    word, trace_id = "Zebracrossing", secrets.token_hex(16)
    allow_ai(cluster, api)
    project = api.new_project()
    ok(api.patch(project.url, json={"name": word}))
    api.new_member(f"{word}@example.com")
    file_id = project.add_file({word: f"{word} {{name}}", "other": word}, path=f"{word}.json")
    key_id = project.key_ids()[word]
    api.approve(key_id, "de", f"{word}! {{name}}")
    ok(api.post(f"{project.url}/translate", json={"file": file_id, "locale": "fr"}))
    assert cluster.measured("ai", "l10n_ai_tokens_total", basis="reported") > 0
    ok(api.get(f"{project.url}/strings", params={"locale": "de", "q": word}))
    for refused in (
        project.upload(f'{{"{word}": {word}'.encode()),
        api.translate(key_id, word, word),
        api.post("/v1/members", json={word: word}),
        api.get(f"/{word}"),
        Api(cluster.url, api.tenant_id, f"rak_{word:0<43}").get("/v1/me"),
    ):
        assert refused.is_client_error
    with cluster.database() as database:  # PostgreSQL's error quotes the row.
        database.execute("ALTER TABLE catalog.workspaces ADD CONSTRAINT fails CHECK (false) NOT VALID")
    try:
        headers = {"traceparent": f"00-{trace_id}-{'1' * 16}-01"}
        assert api.post("/v1/workspaces", json={"slug": "apps", "name": word}, headers=headers).status_code == 500
    finally:
        with cluster.database() as database:
            database.execute("ALTER TABLE catalog.workspaces DROP CONSTRAINT fails")
    wait_for(lambda: {"l10n-gateway", "l10n-catalog"} <= {service for service, _ in collector.spans(trace_id)})

    logs = "".join(map(cluster.log, REPLICAS))
    assert '"constraint":"fails"' in logs
    shown = (logs + "".join(map(cluster.metrics, REPLICAS))).encode() + b"".join(collector.bodies)
    hidden = [word.encode(), api.api_key.encode(), b"engine-key", *cluster.secrets["l10n-passwords"].values()]
    assert [secret for secret in hidden if secret.lower() in shown.lower()] == []


def test_the_doctor_and_the_gauges_tell_of_a_late_event_and_a_missing_master_key(cluster, api, project):
    project.add_file({"a": "A"})
    well = cluster.run("admin", "l10n-admin", "doctor")
    assert (well.returncode, [line.split()[:2] for line in well.stdout.splitlines()]) == (
        0,
        [["ok", subject] for subject in ("certificate", *SERVICES)],
    )

    [key] = (cluster.path / "catalog/secrets/private/master").glob("[0-9]*")
    with cluster.database() as database:
        database.execute(
            "INSERT INTO identity.outbox (tenant_id, topic, payload, written_at, due_at) "
            "VALUES (%s, 'unread', '', now() - interval '1 hour', 'infinity')",
            [api.tenant_id],
        )
    hidden = key.rename(key.with_name("hidden"))
    try:
        assert cluster.measured("identity", "l10n_outbox_lag_seconds") >= 3600
        assert cluster.measured("identity", "l10n_nats_connected") == 1
        ill = cluster.run("admin", "l10n-admin", "doctor")
    finally:
        hidden.rename(key)
        with cluster.database() as database:
            database.execute("DELETE FROM identity.outbox WHERE topic = 'unread'")
    late, lost = (line for line in ill.stdout.splitlines() if line.startswith("FAULT"))
    assert (ill.returncode, late.startswith("FAULT  identity     An event has waited 3,")) == (1, True)
    assert lost.startswith(f"FAULT  catalog      Its data needs a master key that it lacks: {key.name}.")
