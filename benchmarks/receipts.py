"""Issuing and verifying receipts, and what a gate adds to a release: of one large file, and of many small ones."""

from benchmarks.catalogues import nested_json, strings
from l10n_verifier import HTTPReceiptVerifierAdapter
from tests.support.api import ok
from tests.support.bindings import plain_binding, texts
from tests.support.exchange import File
from tests.support.gate import Gate

_LOCALES = ("de", "fr", "it", "es", "nl")
_SMALL_FILES = 100


def run(bench):
    api = bench.stack.new_tenant()
    _protocol(bench, api, "a sentence", plain_binding(), runs=200)
    _protocol(bench, api, "4 MB", plain_binding() | texts("Words é " * 222_000, "Wörter " * 250_000), runs=5)
    for size in bench.sizes:
        project = api.new_project()
        source, target = strings(size)
        file = File(project, nested_json(source))
        for locale in _LOCALES:
            file.take(nested_json(target), locale, state="approved")
        _gate(bench, project, f"{size:,} keys in {len(_LOCALES)} locales")

    project = api.new_project()
    for seed in range(_SMALL_FILES):
        source, target = strings(20, seed)
        file = File(project, nested_json(source), path=f"part{seed}.json")
    for locale in _LOCALES:
        file.take(nested_json(target), locale, state="approved")
    _gate(bench, project, f"{_SMALL_FILES} files in {len(_LOCALES)} locales")


def _protocol(bench, api, what, binding, runs):
    url = f"{api.new_project().url}/receipts"
    issued = bench.time(f"Issue a receipt, {what}", lambda: ok(api.post(url, json={"binding": binding})), runs=runs)
    adapter = HTTPReceiptVerifierAdapter(
        f"{bench.stack.url}/v1/receipts/verify",
        lambda: {name: api.headers[name] for name in ("Authorization", "L10n-Tenant")},
        allow_loopback_http=True,
    )
    assert bench.time(
        f"Verify it through the adapter, {what}",
        lambda: adapter.verify(binding=binding, receipt=issued["receipt"]),
        runs=runs,
    )


def _gate(bench, project, what):
    gate = Gate(project)
    bench.time(f"Release with no gate, {what}", lambda: ok(gate.release()), runs=3)
    gate.set("quality")
    checks = bench.time(f"List the bindings, {what}", gate.checks, runs=3)
    pairs = [(check, gate.issue(check)) for check in checks]

    def verify_all():
        ok(gate.submit(pairs))
        gate.settled()

    bench.time(f"Submit {len(pairs)} receipts and wait for them, {what}", verify_all)
    bench.time(f"Read the gate's status, {what}", gate.status, runs=3)
    bench.time(f"Release through the gate, {what}", lambda: ok(gate.release()), runs=3)
