"""A backup is a zip of the secrets, the audit anchors, and pg_dump's archive of the database."""

import json
import os
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import psycopg
from psycopg import sql
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from l10n_admin.data_folder import DataFolder
from l10n_admin.errors import AdminError
from l10n_admin.stack.ports import free_ports
from l10n_admin.stack.postgres import postgres_program, running_postgres, start_postgres
from l10n_admin.stack.programs import library_environment
from l10n_admin.stack.supervisor import Supervisor
from l10n_runtime.database import service_role
from l10n_runtime.settings import SERVICES

_FORMAT = 1
_ABOUT, _DATABASE = "backup.json", "database.dump"
_ELSEWHERE = "For a database of your own, see 'Backups' in docs/operations.md."


def write_backup(folder: DataFolder, file: Path) -> None:
    if file.exists():
        raise AdminError(f"{file} exists already. Choose another name.")
    with _database(folder) as url, tempfile.TemporaryDirectory(dir=file.parent, prefix=f".{file.name}.") as scratch:
        with ZipFile(partial := Path(scratch, file.name), "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            about = {"format": _FORMAT, "version": version("l10n"), "made_at": f"{datetime.now(UTC):%FT%TZ}"}
            archive.writestr(_ABOUT, json.dumps(about))
            earlier_anchors = set(_files(folder.anchors))
            heads = _dump(folder, url, archive)
            # An anchor that was made during the dump may be of an event that the dump lacks, which would look like a
            # cut log. One that was there before is kept in any case: if its event is gone, that must show.
            for path in _files(folder.anchors):
                name = path.relative_to(folder.anchors)
                if path in earlier_anchors or int(path.name.partition("-")[0]) <= heads.get(name.parts[0], 0):
                    archive.write(path, "anchors" / name)
            # After the dump, so that a key which was rotated in meanwhile is there too.
            for path in _files(folder.secrets):
                archive.write(path, path.relative_to(folder.path))
            if folder.first_tenant_file.exists():
                archive.write(folder.first_tenant_file, folder.first_tenant_file.name)
        _make_durable(partial)
        partial.replace(file)


def _make_durable(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())


def _files(root: Path) -> list[Path]:
    """Without those that are still being written."""
    return sorted(path for path in root.rglob("[!.]*") if path.is_file())


@contextmanager
def _database(folder: DataFolder) -> Iterator[str]:
    """The URL of the stack's PostgreSQL, which is started for the while if the stack is not running."""
    if os.environ.get("L10N_POSTGRES_URL") or not folder.has_database:
        raise AdminError(f"L10n keeps no database in {folder.path}. Is L10N_DATA_DIR right? {_ELSEWHERE}")
    if not folder.is_in_use:
        with folder.claimed(), Supervisor(folder) as supervisor:
            yield start_postgres(supervisor, folder, free_ports(1)[0])
    elif url := running_postgres(folder):
        yield url
    else:
        raise AdminError(f"The database in {folder.path} is not running, but L10n is. {_ELSEWHERE}")


def _dump(folder: DataFolder, url: str, archive: ZipFile) -> dict[str, int]:
    """Returns the number of each tenant's last audit event in the dump."""
    try:
        with psycopg.connect(url) as connection:
            connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
            [(snapshot,)] = connection.execute("SELECT pg_export_snapshot()")
            heads = dict[str, int](connection.execute("SELECT tenant_id::text, seq FROM audit.heads").fetchall())
            options = ["--format=custom", "--compress=0", f"--snapshot={snapshot}"]
            with (
                _client(folder, url, "pg_dump", options) as dump,
                archive.open(_DATABASE, "w", force_zip64=True) as entry,
            ):
                assert dump.stdout
                shutil.copyfileobj(dump.stdout, entry)
    except psycopg.Error as error:
        raise AdminError(f"No backup was made. {error}") from None
    return heads


@contextmanager
def _client(folder: DataFolder, url: str, name: str, options: list[str]) -> Iterator["subprocess.Popen[bytes]"]:
    """One of PostgreSQL's programs. It gets the password in its environment, which other users cannot read."""
    parts = conninfo_to_dict(url)
    environment = os.environ | library_environment() | {"PGPASSWORD": str(parts.pop("password"))}
    command = [str(postgres_program(folder).with_name(name)), f"--dbname={make_conninfo('', **parts)}", *options]
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield process
    if process.returncode:
        raise AdminError(f"{name} failed, for the reason above.")


def restore_backup(folder: DataFolder, file: Path) -> str:
    """All or nothing. Returns when the backup was made."""
    if os.environ.get("L10N_POSTGRES_URL"):
        raise AdminError(f"L10N_POSTGRES_URL is set, but this restores only the local stack. {_ELSEWHERE}")
    for path in folder.path, folder.anchors:
        if path.exists() and _entries(path):
            raise AdminError(f"{path} is not empty. A backup is restored only into an empty folder.")
    try:
        with ZipFile(file) as archive:
            about = json.loads(archive.read(_ABOUT))
            if about["format"] > _FORMAT:
                raise AdminError(f"{file} was made by L10n {about['version']}. Upgrade first.")
            if archive.testzip():
                raise BadZipFile
            with _filling(folder):
                _unpack(archive, folder)
    except (BadZipFile, KeyError, ValueError, EOFError, zlib.error):
        raise AdminError(f"{file} is damaged, or is not a backup of L10n. Nothing was restored.") from None
    return str(about["made_at"])


def _entries(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if path.name != "lost+found"]  # Which a new disk has.


@contextmanager
def _filling(folder: DataFolder) -> Iterator[None]:
    folder.path.mkdir(parents=True, exist_ok=True)
    folder.restoring_file.touch(exist_ok=False)  # If this process is killed, it keeps `up` from the half that is there.
    try:
        yield
    except BaseException:
        for path in _entries(folder.anchors) + _entries(folder.path):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        raise
    folder.restoring_file.unlink()


def _unpack(archive: ZipFile, folder: DataFolder) -> None:
    archive.extractall(folder.path, set(archive.namelist()) - {_ABOUT, _DATABASE})
    if (unpacked := folder.path / "anchors").exists() and unpacked != folder.anchors.resolve():
        shutil.copytree(unpacked, folder.anchors, dirs_exist_ok=True)
        shutil.rmtree(unpacked)
    for path in _files(folder.secrets) + _files(folder.anchors):
        _make_durable(path)
    with ExitStack() as running:
        running.enter_context(folder.claimed(restoring=True))
        url = start_postgres(running.enter_context(Supervisor(folder)), folder, free_ports(1)[0])
        connection = running.enter_context(psycopg.connect(url, autocommit=True))
        # A dump names roles, but holds none. The next start gives them their passwords and settings.
        for service in SERVICES:
            for name in (role := service_role(connection.info.dbname, service)), f"{role}_owner":
                connection.execute(sql.SQL("CREATE ROLE {}").format(sql.Identifier(name)))
        with _client(folder, url, "pg_restore", ["--single-transaction"]) as loader, archive.open(_DATABASE) as entry:
            assert loader.stdin
            shutil.copyfileobj(entry, loader.stdin)
        connection.execute("ANALYZE")
