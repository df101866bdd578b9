"""Import, export, list, read and write, through REST. The targets are for 10,000 keys."""

import json
import random

from benchmarks.catalogues import nested_json, strings
from benchmarks.load import load
from tests.support.api import ok


def run(bench):
    api = bench.stack.new_tenant()
    bench.report("Idle memory, all processes", bench.memory_mib(), "MiB", at_most=480)
    for size in bench.sizes:
        _run(bench, api, size)
    bench.report("Memory afterwards", bench.memory_mib(), "MiB", at_most=900)


def _run(bench, api, size):
    def timed(what, action, target=None, **options):
        def settled():
            api.get("/v1/audit/events", params={"limit": 1})  # Lets earlier steps' events through first.
            return options["before"]() if "before" in options else None

        return bench.time(
            f"{what}, {size:,} keys", action, runs=3, before=settled, at_most=target if size == 10_000 else None
        )

    rng, seeds = random.Random(size), iter(range(1, 100))

    def fresh():
        return api.new_project(), nested_json(strings(size, next(seeds))[0])

    timed("Import a source file", lambda given: given[0].add_file(given[1]), 420, before=fresh)

    source, target = strings(size)
    project = api.new_project()
    file_id = project.add_file(nested_json(source))

    def revised():
        source.update({key: f"Now {source[key]}" for key in rng.sample(list(source), max(1, size // 100))})
        return nested_json(source)

    timed("Upload it again, 1% changed", project.add_file, 230, before=revised)

    keys = [(key["id"], target[tuple(key["path"].split("."))]) for key in project.all_keys()]
    for start in range(0, size, 1000):
        edits = [{"key_id": key_id, "text": text} for key_id, text in keys[start : start + 1000]]
        ok(api.post(f"{project.url}/translations/bulk-edit", json={"locale": "de", "edits": edits}))
    rng.shuffle(keys)

    def edit_some():
        for key_id, text in rng.sample(keys, min(250, size)):
            ok(api.translate(key_id, "de", f"Neu {text}"))

    def export(_):
        project.export(file_id, locale="de").raise_for_status()

    timed("Export after 250 edits", export, 110, before=edit_some)
    timed("Export again, unchanged", export, 26)
    timed("List every key, 500 a page", lambda _: project.all_keys(), 460)
    timed(
        "List every translation", lambda _: api.pages(f"{project.url}/translations", "translations", locale="de"), 460
    )
    timed("List every string with its QA", lambda _: api.pages(f"{project.url}/strings", "strings", locale="de"), 460)

    def read(number):
        return "GET", f"/v1/keys/{keys[number % size][0]}/translations/de", b""

    def write(number):
        key_id, text = keys[number % size]
        return "PUT", f"/v1/keys/{key_id}/translations/de", json.dumps({"text": f"Neu{number} {text}"}).encode()

    for name, request_for, p50, rate in ("Read", read, 2.5, 890), ("Write", write, 6.4, 300):
        bench.report(f"{name} one string, p50", load(api, request_for, clients=1).p50_ms, "ms", at_most=p50)
        bench.report(f"{name}s, 16 clients", load(api, request_for, clients=16).per_second, "/s", at_least=rate)
