"""A private PostgreSQL server in the data folder, on loopback, with passwords."""

import os
import pwd
import shutil
import signal
import sys
from pathlib import Path
from typing import Any

import psycopg

from l10n_admin.data_folder import DataFolder
from l10n_admin.stack.ports import HOST
from l10n_admin.stack.processes import Program
from l10n_admin.stack.programs import find_program, library_environment
from l10n_admin.stack.supervisor import Supervisor

_DATABASE = "l10n"
_SETTINGS = {
    "unix_socket_directories": "",
    "work_mem": "16MB",
    # Errors, their details and their statements can quote users' text. The services log each one's code instead.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


def postgres_program(folder: DataFolder) -> Path:
    version_file = folder.path / "postgres" / "data" / "PG_VERSION"
    return find_program("postgres", int(version_file.read_text()) if version_file.exists() else None)


def running_postgres(folder: DataFolder) -> str | None:
    """The superuser's URL, if the folder's own server runs."""
    try:
        port = (folder.path / "postgres" / "data" / "postmaster.pid").read_text().splitlines()[3]
    except (FileNotFoundError, IndexError):
        return None
    return f"{_server(folder, int(port))}/{_DATABASE}"


def _server(folder: DataFolder, port: int) -> str:
    return f"postgresql://postgres:{folder.password('database-admin')}@{HOST}:{port}"


def start_postgres(supervisor: Supervisor, folder: DataFolder, port: int, replicas: int = 1) -> str:
    """Returns the superuser's URL."""
    home, password = folder.path / "postgres", folder.password("database-admin")
    home.mkdir(mode=0o700, exist_ok=True)
    postgres = postgres_program(folder)
    seen_home, options = _unprivileged(home)

    if not folder.has_database:
        # Made under another name, so that an interrupted first start leaves nothing half done.
        shutil.rmtree(home / "new", ignore_errors=True)
        (home / "password").write_text(password)
        (home / "password").chmod(0o644)  # Its folder is private.
        initdb = [str(postgres.with_name("initdb")), "--pgdata", f"{seen_home}/new", "--username=postgres"]
        initdb += ["--encoding=UTF8", "--locale=C", "--auth=scram-sha-256", f"--pwfile={seen_home}/password"]
        supervisor.run(Program("postgres", initdb, library_environment(), popen_options=options))
        (home / "password").unlink()
        (home / "new").rename(home / "data")

    command = [str(postgres), "-D", f"{seen_home}/data", "-h", HOST, "-p", str(port)]
    command += [f"--{name}={value}" for name, value in _SETTINGS.items()]
    command.append(f"--max_connections={100 + 150 * replicas}")
    supervisor.start([Program("postgres", command, library_environment(), signal.SIGINT, options)])
    server = _server(folder, port)
    supervisor.wait_until(lambda: _ensure_database(server), "PostgreSQL")
    return f"{server}/{_DATABASE}"


def _unprivileged(home: Path) -> tuple[str, dict[str, Any]]:
    """The path by which the server reaches its folder, and how to start it: PostgreSQL will not run as root."""
    if os.geteuid() != 0:
        return str(home), {}
    try:
        user = pwd.getpwnam("postgres")
    except KeyError:
        user = pwd.getpwnam("nobody")
    if home.stat().st_uid != user.pw_uid:
        for path in home, *home.rglob("*"):
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
    options = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "cwd": "/"}
    if sys.platform != "linux":
        return str(home), options
    # That user may not pass through the folders above, such as /root. An open descriptor leads straight in.
    descriptor = os.open(home, os.O_RDONLY | os.O_DIRECTORY)
    return f"/proc/self/fd/{descriptor}", options | {"pass_fds": [descriptor]}


def _ensure_database(server: str) -> bool:
    try:
        connection = psycopg.connect(f"{server}/postgres", autocommit=True, connect_timeout=3)
    except psycopg.OperationalError:
        return False
    with connection:
        if not connection.execute("SELECT FROM pg_database WHERE datname = %s", [_DATABASE]).rowcount:
            connection.execute(f"CREATE DATABASE {_DATABASE}")
    return True
