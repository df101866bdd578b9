"""Sources and translated files in and out, through REST, and what the largest upload costs everyone else."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.catalogues import nested_json, strings
from tests.support.api import ok
from tests.support.exchange import File

_IMPORT_TARGETS = {10_000: 420, 100_000: 6000}
_EDITORS = 24  # They wait for the import, and are more than a service has connections.


def run(bench):
    api = bench.stack.new_tenant()
    for size in bench.sizes:
        _exchange(bench, api, size)
    _neighbours(bench, api)


def _exchange(bench, api, size):
    source, target = strings(size)
    ours, theirs = nested_json(source), nested_json(target)
    revised = nested_json({key: text + " Neu." * (n % 100 == 0) for n, (key, text) in enumerate(target.items())})

    def timed(what, action, given=lambda: None, at_most=None):
        return bench.time(f"{what}, {size:,} keys", action, runs=3, before=given, settle=api, at_most=at_most)

    def uploaded():
        return File(api.new_project(), ours)

    def take(file, state):
        assert file.take(theirs, state=state)["written"] == size
        return file

    with bench.peak_memory(f"Most memory added by importing the source, {size:,} keys", added=True):
        timed("Import a source file", lambda project: File(project, ours), api.new_project, _IMPORT_TARGETS.get(size))
    at_most = 1000 if size == 10_000 else None
    with bench.peak_memory(f"Most memory added by importing a translation, {size:,} keys", added=True):
        timed("Import a translated file as drafts, with QA", lambda file: take(file, "draft"), uploaded, at_most)
    file = timed("Import it as approved", lambda file: take(file, "approved"), uploaded, at_most)
    timed("Import it again, unchanged", lambda _: file.take(theirs, state="approved"))
    timed("Merge, nothing new", lambda _: file.merge(theirs, state="usable", unseen="keep"))
    file.take(revised)
    timed("Merge, 1% changed", lambda _: file.merge(theirs, state="usable", unseen="keep"))
    timed("List revisions", lambda _: ok(api.get(f"{file.project.url}/revisions")))
    timed("Dry run of the source", lambda _: ok(file.project.upload(ours, dry_run=True)))
    options = {"layout": "app", "fallback": "last_approved"}
    timed("Release", lambda _: ok(api.post(f"{file.project.url}/releases", json=options)))
    bench.time(f"Delete the file, {size:,} keys", lambda: ok(api.delete(file.url)))
    bench.time(f"Restore it, {size:,} keys", lambda: ok(api.post(f"{file.url}/restore")))


def _neighbours(bench, api):
    """Another tenant reads from the catalog and from the workflow service, while a file of nearly 50 MiB goes in."""
    other = bench.stack.new_tenant().new_project()
    other.add_file({"a": "A"})
    paths = {"catalog": other.url, "workflow": f"/v1/keys/{other.key_ids()['a']}/translations/de"}
    content = nested_json({key: " ".join([text] * 2) for key, text in strings(240_000)[0].items()})
    project, times = api.new_project(), {name: [] for name in paths}
    project.add_file({f"k{number}": "Text" for number in range(_EDITORS)}, path="small.json")
    key_ids = project.key_ids().values()

    def edit(key_id):
        while not upload.done():
            api.translate(key_id, "de", "Text")
            time.sleep(0.3)

    what = f"Import a source file of {len(content) / 2**20:.0f} MiB, 240,000 keys"
    with bench.peak_memory("Most memory added by it", added=True), ThreadPoolExecutor(1 + _EDITORS) as pool:
        upload = pool.submit(bench.time, what, lambda: project.add_file(content))
        pool.map(edit, key_ids)
        while not upload.done():
            for name, path in paths.items():
                began = time.perf_counter()
                ok(other.api.get(path))
                times[name].append((time.perf_counter() - began) * 1000)
            time.sleep(0.01)
        upload.result()
    for name, taken in times.items():
        bench.report(f"Meanwhile, another tenant's read from {name}, p50", statistics.median(taken), "ms")
        bench.report(f"Meanwhile, another tenant's read from {name}, slowest", max(taken), "ms")
