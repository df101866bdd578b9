"""The `l10n` commands besides push and pull, on one locale. The engine answers at once, so the time is our own."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.catalogues import nested_json, unfinished
from tests.support.cli import Repo
from tests.support.engine import ScriptedEngine, allow_ai


def run(bench):
    stack = bench.start_stack(bench.enter_context(ScriptedEngine()).settings)
    for source, target in bench.catalogues(bench.sizes):
        allow_ai(stack, api := stack.new_tenant())
        _run(bench, api, source, unfinished(target))


def _run(bench, api, source, target):
    files = {"locales/en.json": nested_json(source), "locales/de.json": nested_json(target)}
    repo = Repo(Path(bench.enter_context(tempfile.TemporaryDirectory())), api, files)
    repo.run("init", "--yes")
    repo.run("push", "--state", "approved")

    def timed(command, *, runs=3, before=lambda: None):
        what = f"{command}, {len(source):,} keys"
        return bench.time(what, lambda _: repo.json(*command.split()), runs=runs, before=before, settle=api)

    timed("xliff export", before=lambda: shutil.rmtree(repo.root / "xliff", ignore_errors=True))
    timed("xliff import xliff")
    timed("release create")
    timed("release list")
    timed("release download latest", runs=1)
    timed("pull --release latest", runs=1)
    timed("release withdraw latest --yes", runs=1)
    bench.report("Strings that it drafted", timed("translate", runs=1)["job"]["drafted"], "", at_least=1)
    repo.write({"locales/en.json": nested_json(source | {("added",): "A new string"})})
    timed("push --dry-run")
