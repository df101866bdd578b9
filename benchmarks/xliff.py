"""XLIFF out and in, through REST. The targets are for 10,000 keys."""

from benchmarks.catalogues import nested_json, strings
from tests.support.api import ok
from tests.support.xliff import Job, export_xliff, import_xliff


def run(bench):
    api = bench.stack.new_tenant()
    for size in bench.sizes:
        for version in "2.0", "1.2":
            _run(bench, api, size, version)
    bench.report("Memory afterwards", bench.memory_mib(), "MiB")


def _run(bench, api, size, version):
    source, target = strings(size)
    project = api.new_project()
    file_id = project.add_file(nested_json(source))
    locales = iter(["de", "nl", "sv"])

    def timed(what, action, before=lambda: None):
        at_most = 1000 if size == 10_000 else None
        return bench.time(
            f"XLIFF {version}: {what}, {size:,} keys", action, runs=3, before=before, settle=api, at_most=at_most
        )

    def translated():
        job = Job(project, file_id, next(locales), version=version)
        for key, text in target.items():
            job.translate(".".join(key), text)
        return bytes(job)

    def export(**options):
        return export_xliff(project, file_id, version=version, **options).raise_for_status().content

    assert timed("import, all new", lambda content: ok(import_xliff(project, content)), translated)["written"] == size
    exported = timed("export", lambda _: export())
    timed("export with inline codes", lambda _: export(inline_codes=True))
    assert timed("import, all unchanged", lambda _: ok(import_xliff(project, exported)))["unchanged"] == size
