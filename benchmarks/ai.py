"""The translation memory at two sizes, and drafting with an engine on loopback that takes a second for each call."""

import http.client
import json
import random
import statistics
import time

from rapidfuzz import fuzz, process

from benchmarks.catalogues import nested_json, strings
from tests.support.api import ok
from tests.support.engine import ScriptedEngine, allow_ai, translated
from tests.support.stack import wait_for

_QUERIES = 300


def run(bench):
    engine = bench.enter_context(ScriptedEngine())
    engine.script = lambda data: time.sleep(1) or translated(data)
    stack = bench.start_stack(engine.settings)
    _memory(bench, stack, 10_000, p50=5.8)
    _memory(bench, stack, 100_000, p95=25)
    _drafting(bench, stack)


def _memory(bench, stack, size, p50=None, p95=None):
    api, (source, target) = stack.new_tenant(), strings(size)
    project, what = api.new_project(), f"{size:,} units"
    url, content = f"{project.url}/memory", _tmx(zip(source.values(), target.values(), strict=True))
    bench.time(f"{what}: import TMX", lambda: ok(api.post(url, content=content, headers={"Content-Type": "text/xml"})))
    texts, rng = list(set(source.values())), random.Random(size)
    queries = {f"q{number}": _edited(text, rng) for number, text in enumerate(rng.sample(texts, _QUERIES))}
    project.add_file(queries)
    paths = {queries[name]: f"/v1/keys/{key_id}/suggestions/de" for name, key_id in project.key_ids().items()}
    bench.time(f"{what}: first lookup, which loads the index", lambda: ok(api.get(paths[queries["q0"]])))

    # A light client, as it shares the cores with the server.
    connection, times, found, wanted = http.client.HTTPConnection("127.0.0.1", stack.port), [], {}, 0
    for query, path in paths.items():
        began = time.perf_counter()
        connection.request("GET", path, headers={name: api.headers[name] for name in ("Authorization", "L10n-Tenant")})
        found[query] = json.loads(connection.getresponse().read())["suggestions"]
        times.append((time.perf_counter() - began) * 1000)
    connection.close()
    bench.report(f"{what}: lookup through REST, p50", statistics.median(times), "ms", at_most=p50)
    bench.report(f"{what}: lookup through REST, p95", statistics.quantiles(times, n=20)[-1], "ms", at_most=p95)
    matched = 0
    for query, suggestions in found.items():
        best = process.extract(query, texts, scorer=fuzz.ratio, score_cutoff=75, limit=5)
        wanted += len(best)
        # By score, as texts that tie for fifth place are equally right.
        matched += sum(
            fuzz.ratio(query, ours["source"]) == hit[1] for ours, hit in zip(suggestions, best, strict=False)
        )
    bench.report(f"{what}: found, of a full scan's {wanted} matches", 100 * matched / wanted, "%", at_least=99)
    bench.time(f"{what}: export TMX", lambda: api.get(url).raise_for_status())
    bench.time(f"{what}: remove the import", lambda: ok(api.delete(f"{url}/imported")))


def _tmx(pairs):
    units = "".join(
        f'<tu><tuv xml:lang="en"><seg>{source}</seg></tuv><tuv xml:lang="de"><seg>{target}</seg></tuv></tu>\n'
        for source, target in pairs
    )
    return f"<tmx><body>{units}</body></tmx>".encode()


def _edited(text, rng):
    """With up to three words changed, so that queries range from an exact match to none."""
    words = text.split()
    for index in rng.sample(range(len(words)), rng.randint(0, 3)):
        words[index] = rng.choice(("save", "account", "the"))
    return " ".join(words)


def _drafting(bench, stack):
    allow_ai(stack, api := stack.new_tenant())
    project = api.new_project()
    body = {"file": project.add_file(nested_json(strings(200)[0])), "locale": "de", "batch": 200}
    url = f"{project.url}/translate"
    assert bench.time("Draft 200 keys", lambda: ok(api.post(url, json=body)), at_most=3000)["drafted"] == 200
    for size in bench.sizes:
        project = api.new_project()
        project.add_file(nested_json(strings(size)[0]))
        job = bench.time(f"A job of {size:,} keys", lambda project=project: _job(project), at_most=size * 8)
        assert (job["state"], job["drafted"]) == ("done", size)
        bench.report(f"A job of {size:,} keys: engine calls", job["engine_calls"], "")


def _job(project):
    job = ok(project.api.post(f"{project.url}/translate-jobs", json={"locales": ["de"]}))
    return wait_for(
        lambda: (now := ok(project.api.get(f"/v1/translate-jobs/{job['id']}")))["finished_at"] and now, 3600
    )
