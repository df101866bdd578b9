"""The `l10n` command as a user runs it, from the start of its process to the end. The targets are for 5,000 keys."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.catalogues import nested_json
from tests.support.api import ok
from tests.support.cli import Repo

LOCALES = "ca cs da de es et fi fr hr hu id it nb nl pl pt-BR ro sk sv tr".split()  # noqa: SIM905


def run(bench):
    for source, target in bench.catalogues(sorted({5000, *bench.sizes})):
        _run(bench, source, target)


def _run(bench, source, target):
    api, size = bench.stack.new_tenant(), len(source)
    locales = LOCALES if size <= 10_000 else LOCALES[2:4]
    repo = Repo(Path(bench.enter_context(tempfile.TemporaryDirectory())), api, {"locales/en.json": nested_json(source)})
    for locale in locales:
        repo.write({f"locales/{locale}.json": nested_json({key: f"{locale} {text}" for key, text in target.items()})})
    repo.commit()

    def timed(what, *command, target=None, runs=1, before=lambda: None, code=0):
        at_most = target if size == 5000 else None
        bench.time(what, lambda _: repo.run(*command, code=code), runs=runs, before=before, settle=api, at_most=at_most)

    def forget():
        shutil.rmtree(repo.home / ".cache", ignore_errors=True)

    def delete_translations():
        for locale in locales:
            (repo.root / f"locales/{locale}.json").unlink()

    def edit_each_locale():
        for locale in locales:
            ok(api.translate(key_id, locale, f"Now {text}"))

    scale = f"{size:,} keys in {len(locales)} locales"
    timed("l10n --help", "--help", target=200, runs=9)
    timed(f"init, {scale}", "init", "--yes")
    timed(f"First push, {scale}", "push", target=20_000)
    timed("Pull into existing files, as in a new clone", "pull", target=3000, runs=3, before=forget)
    timed("Pull with nothing new", "pull", target=1000, runs=5)
    timed("Pull into new files", "pull", target=3000, before=delete_translations)
    if bench.files:  # A new file has the source's order, and lacks the strings that fail QA.
        repo.commit()
    else:
        assert repo.changes() == ["?? l10n.toml"]
    key, text = next(iter(target.items()))
    key_id = repo.project.key_ids()[".".join(key)]
    timed("Pull after an edit in every locale", "pull", target=3000, before=edit_each_locale)
    assert len(repo.changed_lines()) == 2 * len(locales)
    timed("Push with nothing new", "push", runs=3)
    timed("status", "status", runs=3)
    has_errors = bench.files and api.pages(f"{repo.project.url}/strings", "strings", locale="de", qa="blocking")
    timed("check", "check", runs=3, code=1 if has_errors else 0)
