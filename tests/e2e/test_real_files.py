"""Other projects' files, through the API: each comes back byte for byte, and so does each of its translations."""

import pytest

from l10n_language.platforms import read_locale
from tests.support.api import refusal
from tests.support.corpus import INDEX, ROOT, upload_options
from tests.support.exchange import File


@pytest.mark.parametrize("entry", INDEX, ids=lambda entry: entry["source"])
def test_a_source_and_its_translations_go_in_and_come_back_unchanged(project, entry):
    source, options = (ROOT / entry["source"]).read_bytes(), upload_options(entry) | {"path": entry["source"]}
    if not (rehearsal := project.upload(source, dry_run=True, **options)).is_success:
        assert refusal(rehearsal) == (422, "duplicate_key")
        assert rehearsal.json()["first_line"] < rehearsal.json()["line"]
        options["duplicates"] = "last"
    file = File(project, source, **options)
    assert project.export(file.id).content == source

    for spelt, path in entry["translations"].items():
        theirs, tag = (ROOT / path).read_bytes(), read_locale(spelt).canonical
        report = file.take(theirs, tag, state="approved")
        assert report["written"] + report["unknown_keys"] > 0, path
        assert [note for note in report["notes"] if note["result"] in ("kept", "refused")] == [], path
        merged = file.merge(theirs, tag)
        assert merged.content == theirs, path
