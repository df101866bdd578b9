"""Backups: those that each version made, and new ones. `make stored-data` writes the fixture of this version."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from l10n_admin import backups
from l10n_admin.data_folder import DataFolder
from l10n_admin.errors import AdminError
from l10n_audit.anchors import Anchors
from l10n_chain.checkpoints import Checkpoint
from tests.stored_data.answers import answer, as_then
from tests.support.api import Api, ok
from tests.support.stack import Stack

FIXTURES = sorted(Path(__file__).parent.glob("*.zip"))


def run(stack, *arguments):
    done = stack.admin(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def restored(path, backup, **settings):
    path.mkdir(exist_ok=True)
    run(stack := Stack(path, settings), "restore", backup)
    return stack


@pytest.fixture(scope="module", params=FIXTURES, ids=lambda path: path.stem)
def old(request, tmp_path_factory):
    """A stack on the data of an earlier version, with `api` and that version's `answers`."""
    facts = json.loads(request.param.with_suffix(".json").read_text())
    with restored(tmp_path_factory.mktemp("old"), request.param, L10N_AUDIT_CHECKPOINT_SECONDS="0") as stack:
        stack.api, stack.answers = Api(stack.url, facts["tenant_id"], facts["api_key"]), facts["answers"]
        yield stack


def assert_answers_as_before(api, answers):
    assert {path: as_then(answer(api, path), then) for path, then in answers.items()} == answers
    verdict = ok(api.get("/v1/audit/verify"))
    assert (verdict["breaks"], verdict["anchors_verified"] > 0) == ([], True)


def test_stored_data_opens_whole_after_the_migrations(old):
    assert_answers_as_before(old.api, old.answers)
    assert "L10N_API_KEY=" not in old.output


def test_a_backup_made_under_load_serves_the_same_bytes_from_an_empty_folder_and_its_chains_verify(old, tmp_path):
    backup, busy, cut = tmp_path / "backup.zip", old.new_tenant(), old.new_tenant()
    project = busy.new_project()
    project.add_file({"a": "A"})
    key_id = project.key_ids()["a"]
    busy.approve(key_id, "de", "1")
    release_url = f"/v1/releases/{ok(busy.post(f'{project.url}/releases'))['id']}/bundle.zip"
    bundle = busy.get(release_url).raise_for_status().content
    Anchors(old.folder.anchors).add(Checkpoint(cut.tenant_id, 1000, signature="0" * 128))

    with ThreadPoolExecutor() as threads:
        backing_up, revision = threads.submit(run, old, "backup", backup), 1
        while not backing_up.done():
            revision = ok(busy.translate(key_id, "de", str(revision + 1)))["revision"]
        backing_up.result()
    assert backup.stat().st_mode & 0o077 == 0

    with restored(tmp_path, backup, L10N_AUDIT_ANCHORS_DIR=str(tmp_path / "elsewhere")) as new:
        assert_answers_as_before(old.api.through(new.url), old.answers)
        api = busy.through(new.url)
        assert api.get(release_url).content == bundle
        # One moment: each write that is there has its event, and no other has.
        assert api.translation(key_id, "de")["text"] == str(len(api.events("translation")))
        api.approve(key_id, "de", "After the restore")
        assert ok(api.get("/v1/audit/verify"))["breaks"] == []
        # A restore does not wash a broken chain clean.
        faults = [line for line in new.admin("doctor", "--chains").stdout.splitlines() if not line.startswith("ok")]
        assert faults == [f"FAULT  chain        {cut.tenant_id}: bad_signature at 1000."]

    run(new, "backup", stopped := tmp_path / "stopped.zip")
    with zipfile.ZipFile(backup) as first, zipfile.ZipFile(stopped) as second:
        assert (set(first.namelist()) <= set(second.namelist()), second.testzip()) == (True, None)


def test_an_anchor_of_an_event_that_came_after_the_dump_is_left_out(old, tmp_path, monkeypatch):
    api, dump = old.new_tenant(), backups._dump
    head = api.events()[-1]["seq"]

    def dump_then_anchor(*arguments):
        heads = dump(*arguments)
        for seq in head, head + 1:
            Anchors(old.folder.anchors).add(Checkpoint(api.tenant_id, seq, signature="f" * 128))
        return heads

    monkeypatch.setattr(backups, "_dump", dump_then_anchor)
    backups.write_backup(old.folder, tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        late = [Path(name).name for name in archive.namelist() if api.tenant_id in name and "f" * 16 in name]
    assert late == [f"{head:019}-{'f' * 16}.json"]


def test_nothing_is_overwritten(old):
    with pytest.raises(AdminError, match="exists already"):
        backups.write_backup(old.folder, FIXTURES[0])
    with pytest.raises(AdminError, match="is not empty"):
        backups.restore_backup(old.folder, FIXTURES[0])


def test_a_damaged_backup_is_refused_and_a_failed_or_unfinished_restore_is_never_served(tmp_path, monkeypatch):
    folder, content = DataFolder(tmp_path / "data"), bytearray(FIXTURES[-1].read_bytes())
    content[len(content) // 2] ^= 1
    for damaged in content, content[:-100], b"Something else":
        (tmp_path / "damaged.zip").write_bytes(damaged)
        with pytest.raises(AdminError, match="is damaged"):
            backups.restore_backup(folder, tmp_path / "damaged.zip")
    with pytest.raises(AdminError, match="keeps no database"):
        backups.write_backup(folder, tmp_path / "new.zip")

    def start_meanwhile(_):
        with folder.claimed():
            pass

    monkeypatch.setattr(backups, "_make_durable", start_meanwhile)
    with pytest.raises(AdminError, match="has not finished"):
        backups.restore_backup(folder, FIXTURES[-1])
    assert list(folder.path.iterdir()) == []
