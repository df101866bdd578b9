"""What a reviewer waits for, in projects of 100,000 translations: wide (20 locales) and deep (one locale)."""

from benchmarks.catalogues import nested_json, strings
from tests.support.api import ok
from tests.support.exchange import File

LOCALES = "de fr es it nl pt sv da nb fi pl cs hu ro tr id vi ca hr et".split()  # noqa: SIM905


def run(bench):
    api = bench.stack.new_tenant()
    for size, locales, target_ms in (5000, LOCALES, 50), (100_000, LOCALES[:1], None):
        source, target = strings(size)
        last = list(target)[-1]
        target[last] += " Nadel {broken}"
        file = File(api.new_project(), nested_json(source))
        for locale in locales:
            file.take(nested_json(target), locale=locale)
        _pages(bench, api, file.project, f"{size:,} keys in {len(locales)}", last[-1].split("_")[0], target_ms)
    _bulk(bench, api)


def _pages(bench, api, project, shape, word, target_ms):
    def page(**narrowed):
        return ok(api.get(f"{project.url}/strings", params={"locale": "de"} | narrowed))["strings"]

    bench.settle(api)
    for what, narrowed in {
        "A page": {},
        "A page of drafts": {"state": "draft"},
        "The one blocked string": {"qa": "blocking"},
        "A state that no string has": {"state": "outdated"},
        "The untranslated, of which there are none": {"state": "untranslated"},
        "Search for a word": {"q": word},
        "Search with one match, the last": {"q": "nadel {"},
    }.items():
        bench.time(f"{what}, {shape}", lambda narrowed=narrowed: page(**narrowed), runs=7, at_most=target_ms)
    bench.time(f"Progress, {shape}", lambda: ok(api.get(f"{project.url}/progress")), runs=7, at_most=target_ms)
    term = {"kind": "forbidden", "target": "nadel"}
    bench.time(f"Add a glossary entry, {shape}", lambda: ok(api.post(f"{project.url}/glossary", json=term)))
    bench.time(f"The next page, which redoes the checks, {shape}", lambda: page(qa="blocking"))


def _bulk(bench, api):
    source, target = map(nested_json, strings(10_000))

    def reviewed():
        file = File(api.new_project(), source)
        file.take(target, state="reviewed")
        return file.project

    def approve(project):
        body = {"locale": "de", "action": "approve", "filter": {}}
        assert ok(api.post(f"{project.url}/translations/bulk-transition", json=body))["changed"] == 10_000

    bench.time("Approve 10,000 strings", approve, runs=3, before=reviewed, settle=api, at_most=2000)
