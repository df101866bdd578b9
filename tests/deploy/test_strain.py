"""Overload, a frozen service, and stopping."""

import signal
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

from tests.support.api import ok, refusal
from tests.support.stack import answers, wait_for

UNAVAILABLE = (503, "service_unavailable")


def test_uploads_past_the_memory_budget_are_shed_while_edits_go_on(cluster, api, project):
    project.add_file({"a": "A"})
    finish = Event()

    def held():
        return cluster.measured("gateway", "l10n_http_body_bytes")

    def slow_body():
        yield b" " * (49 << 20)
        finish.wait(60)
        yield b" " * (2 << 20)  # Past the limit of a file, so it is never read.

    def upload(content):
        headers = {"Content-Type": "application/octet-stream"}
        return api.post(f"{project.url}/files?kind=json&path=big.json", content=content, headers=headers)

    large = b'{"b": "B"}' + b" " * (16 << 20)
    with ThreadPoolExecutor() as threads:
        threads.submit(upload, slow_body())
        try:
            wait_for(lambda: held() == 49 << 20)  # Not just sent: socket buffers can keep most of it.
            shed = upload(large)
            ok(api.translate(project.key_ids()["a"], "de", "B"))
        finally:
            finish.set()
    assert (refusal(shed), shed.headers["retry-after"]) == (UNAVAILABLE, "5")
    ok(upload(large))
    wait_for(lambda: held() == 0)


def test_a_tenant_whose_requests_pile_up_is_shed_and_leaves_room_for_the_others(cluster, api, project):
    neighbour = cluster.new_tenant()
    with ThreadPoolExecutor(40) as threads, cluster.database() as database:
        database.execute("SELECT FROM catalog.projects WHERE id = %s FOR UPDATE", [project.id])
        piled = [threads.submit(api.patch, project.url, json={"name": str(number)}) for number in range(40)]
        first = next(as_completed(piled)).result()
        neighbour.new_workspace()
        assert not all(request.done() for request in piled)
    assert (refusal(first), first.headers["retry-after"]) == (UNAVAILABLE, "1")
    assert {request.result().status_code for request in piled} == {200, 503}


def test_a_frozen_service_is_given_up_and_found_again_and_other_routes_go_on(cluster, api, project):
    cluster.processes["catalog"].send_signal(signal.SIGSTOP)
    try:
        # An upload may take two minutes, which is longer than this waits.
        headers = {"Content-Type": "application/octet-stream"}
        frozen = api.post(f"{project.url}/files?kind=json&path=a.json", content=b"{}", headers=headers, timeout=60)
        assert (refusal(frozen), frozen.headers["retry-after"]) == (UNAVAILABLE, "1")
        assert project.all_keys() == []
        assert answers(f"{cluster.monitor('gateway')}/readyz")
    finally:
        cluster.processes["catalog"].send_signal(signal.SIGCONT)
    wait_for(lambda: api.get(project.url).is_success)


def test_no_request_fails_when_a_replica_stops_and_running_ones_finish_when_all_do(cluster, api, project):
    project.add_file({"a": "A"})
    key_id, spare = project.key_ids()["a"], cluster.processes["workflow-2"]

    def read_until_it_has_stopped():
        while spare.poll() is None:
            api.translation(key_id, "de")

    with ThreadPoolExecutor() as threads:
        readers = [threads.submit(read_until_it_has_stopped) for _ in range(3)]
        for _ in range(10):
            api.translation(key_id, "de")
        spare.terminate()
        assert [reader.result() for reader in readers] == [None] * 3

    with ThreadPoolExecutor() as threads, cluster.database() as database:
        database.execute("LOCK workflow.translations")
        running = threads.submit(api.translate, key_id, "de", "B")
        waiting = "SELECT FROM pg_locks WHERE relation = 'workflow.translations'::regclass AND NOT granted"
        wait_for(lambda: database.execute(waiting).rowcount)
        for name in "gateway", "workflow":
            cluster.processes[name].terminate()
        wait_for(lambda: not answers(f"{cluster.url}/healthz"))
        assert not running.done()
    ok(running.result(), 201)
    assert [cluster.processes[name].wait(30) for name in ("workflow", "workflow-2", "gateway")] == [
        0,
        0,
        -signal.SIGTERM,
    ]
