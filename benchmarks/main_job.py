"""The steps that are compared with Weblate, through REST. The targets are for 10,000 keys."""

import json
import random
import statistics

from benchmarks.catalogues import nested_json
from benchmarks.load import load
from tests.support.api import ok
from tests.support.exchange import File


def run(bench):
    api = bench.stack.new_tenant()
    bench.report("Idle memory, all processes", bench.memory_mib(), "MiB", at_most=480)
    for source, target in bench.catalogues(bench.sizes):
        with bench.peak_memory("Peak memory", at_most=900 if len(source) == 10_000 else None):
            _run(bench, api, source, target)


def _run(bench, api, source, target):
    size, rng = len(source), random.Random(1)

    def goal(value):
        return value if size == 10_000 else None

    def timed(what, action, at_most, before=lambda: None):
        return bench.time(f"{what}, {size:,} keys", action, runs=3, before=before, settle=api, at_most=goal(at_most))

    def new_file():
        """Padded to differ from the files before it, so that no cache knows it."""
        return api.new_project(), nested_json(source) + b" " * rng.randrange(1, 1000)

    def take(file):
        assert file.take(theirs)["written"] > 0
        return file

    def revised():
        source.update({key: f"Now {source[key]}" for key in rng.sample(list(source), max(1, size // 100))})
        return nested_json(source)

    def edit_some():
        for key_id, text in rng.sample(keys, min(250, len(keys))):
            ok(api.translate(key_id, "de", f"Neu {text}"))

    def listed(name, **parameters):
        return lambda _: api.pages(f"{project.url}/{name}", name, **parameters)

    theirs = nested_json(target)
    timed("Import a source file", lambda given: File(*given), 420, new_file)
    file = timed("Import a translated file, with QA", take, 1000, lambda: File(*new_file()))
    project = file.project
    keys = [(s["key_id"], text) for s in listed("strings", locale="de")(None) if (text := s["translation"]["text"])]
    rng.shuffle(keys)
    timed("Export after 250 edits", lambda _: file.export(), 110, edit_some)
    timed("Export again, unchanged", lambda _: file.export(), 26)
    timed("List every string, 500 a page", listed("strings", locale="de"), 460)
    timed("List every key", listed("keys"), 460)
    timed("List every translation", listed("translations", locale="de"), 460)
    timed("Upload the source again, 1% changed", project.add_file, 230, revised)

    def read(number):
        return "GET", f"/v1/keys/{keys[number % len(keys)][0]}/translations/de", b""

    def write(number):
        key_id, text = keys[number % len(keys)]
        return "PUT", f"/v1/keys/{key_id}/translations/de", json.dumps({"text": f"Neu{number} {text}"}).encode()

    for name, request_for, p50, rate in ("Read", read, 2.5, 890), ("Write", write, 6.4, 300):
        bench.report(f"{name} one string, p50", load(api, request_for, clients=1).p50_ms, "ms", at_most=goal(p50))
        bench.report(f"{name}s, 16 clients", load(api, request_for, clients=16).per_second, "/s", at_least=goal(rate))
    bench.report("Fuzzy memory lookup, p50", _fuzzy_lookup(bench, source, target, rng), "ms", at_most=goal(5.8))


def _fuzzy_lookup(bench, source, target, rng):
    """Each query is a long source text with another last word."""
    api = bench.stack.new_tenant()
    File(api.new_project(), nested_json(source)).take(nested_json(target), state="approved")
    long = [source[key] for key in target if source[key].count(" ") >= 7]
    queries = rng.sample(long, min(2000, len(long)))
    project = api.new_project()
    project.add_file({f"q{number}": f"{text.rpartition(' ')[0]} elsewhere." for number, text in enumerate(queries)})
    paths = [f"/v1/keys/{key_id}/suggestions/de" for key_id in project.key_ids().values()]
    assert statistics.mean(bool(ok(api.get(path))["suggestions"]) for path in paths[:50]) > 0.8
    return load(api, lambda number: ("GET", paths[number % len(paths)], b""), clients=1).p50_ms
