"""The largest real source of each kind in L10N_TEST_DATA, with its largest translation, through REST."""

from l10n_language.platforms import read_locale
from tests.support.corpus import INDEX, ROOT, upload_options
from tests.support.exchange import File


def run(bench):
    api = bench.stack.new_tenant()
    by_size = sorted((entry for entry in INDEX if entry["translations"]), key=lambda entry: _size(entry["source"]))
    for entry in {entry["kind"]: entry for entry in by_size}.values():
        _run(bench, api, entry)


def _size(path):
    return (ROOT / path).stat().st_size


def _run(bench, api, entry):
    spelt, path = max(entry["translations"].items(), key=lambda item: _size(item[1]))
    source, theirs, tag = (
        (ROOT / entry["source"]).read_bytes(),
        (ROOT / path).read_bytes(),
        read_locale(spelt).canonical,
    )

    def uploaded(project=None):
        return File(project or api.new_project(), source, duplicates="last", **upload_options(entry))

    def take(file):
        file.take(theirs, tag)
        return file

    title = f"{entry['source'].split('/')[1]}, {entry['kind']}, {len(uploaded().project.all_keys()):,} keys"
    options = {"runs": 3, "settle": api}
    bench.time(f"{title}: import", uploaded, before=api.new_project, **options)
    bench.time(f"{title}: import {tag}", take, before=uploaded, **options)
    bench.time(f"{title}: export {tag}", lambda file: file.export(tag), before=lambda: take(uploaded()), **options)
