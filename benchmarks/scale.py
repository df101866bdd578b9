"""Whether one tenant feels the others: 200 tenants with 2,000,000 translations, then a neighbour's large import."""

import json
from concurrent.futures import ThreadPoolExecutor

from benchmarks.catalogues import nested_json, strings
from benchmarks.load import load
from tests.support.exchange import File

_TENANTS, _KEYS = 200, 10_000


def run(bench):
    source, target = strings(_KEYS)
    ours, theirs = nested_json(source), nested_json(target)

    def filled(_=None):
        api = bench.stack.new_tenant()
        file = File(api.new_project(), ours)
        file.take(theirs)
        bench.settle(api)
        return file.project

    project = filled()
    keys = [(key["id"], target[tuple(key["path"].split("."))]) for key in project.all_keys()]

    def read(number):
        return "GET", f"/v1/keys/{keys[number * 37 % _KEYS][0]}/translations/de", b""

    def write(number):
        key_id, text = keys[number * 37 % _KEYS]
        return "PUT", f"/v1/keys/{key_id}/translations/de", json.dumps({"text": f"Neu{number} {text}"}).encode()

    def latencies():
        with bench.stack.database() as database:  # Otherwise this would time the clean-up after the imports.
            database.execute("VACUUM ANALYZE")
            database.execute("CHECKPOINT")
        return [load(project.api, request_for, clients=1).p50_ms for request_for in (read, write)]

    alone = latencies()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(filled, range(_TENANTS - 1)))
    for name, before, after in zip(("Read", "Write"), alone, latencies(), strict=True):
        bench.report(f"{name} p50 with one tenant", before, "ms")
        bench.report(f"{name} p50 with {_TENANTS} tenants", after, "ms")
        bench.report(f"{name}s are slower by", (after / before - 1) * 100, "%", at_most=20)

    large, neighbour = nested_json(strings(100_000)[0]), bench.stack.new_tenant().new_project()
    with ThreadPoolExecutor(1) as pool:
        upload = pool.submit(neighbour.add_file, large)
        meanwhile = load(project.api, read, clients=1, seconds=2.5)
        upload.result()
    bench.report("Read p99 while another tenant imports 100,000 keys", meanwhile.p99_ms, "ms", at_most=50)
