import base64
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

import psycopg
import typer
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from l10n_admin.certificates import ensure_certificate
from l10n_admin.connection import read_password, secrets_folder
from l10n_admin.data_folder import KEY_PURPOSES, create_keys, ensure_password
from l10n_admin.errors import AdminError
from l10n_runtime.database import service_role
from l10n_runtime.keyring import MASTER
from l10n_runtime.settings import PROCESSES, SERVICES
from l10n_runtime.startup import THROWAWAY_MARK, StartupError, password_in, require_password
from l10n_runtime.topology import ADMIN

app = typer.Typer(help="Make the secrets of a deployment, in L10N_SECRETS_DIR.", no_args_is_help=True)
_HOLDERS = (ADMIN, *PROCESSES)


@app.command()
def create() -> None:
    """Make the keys, passwords and certificates that are missing, and renew certificates in their last 90 days."""
    folder = secrets_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        keys = create_keys(folder)
        for service in SERVICES:
            ensure_password(folder, f"database-{service}")
        certificates = sum(ensure_certificate(folder / "tls", process) for process in _HOLDERS)
    except OSError as error:
        raise AdminError(f"Cannot use {folder}: {error.strerror}.") from None
    print(f"Made {keys} keys and {certificates} certificates. Back up {folder}: without it the files are lost.")


@app.command()
def kubernetes(
    postgres_url: Annotated[str, typer.Option(envvar="L10N_POSTGRES_URL", help="A user who may create roles.")],
    nats_url: Annotated[str, typer.Option(envvar="L10N_NATS_URL", help="With its user and password.")],
    public_only: Annotated[bool, typer.Option("--public-only", help="The first step of a rotation.")] = False,
) -> None:
    """Print them as Secrets, for `kubectl apply --server-side -f -`. The URLs are as the pods will use them."""
    folder = secrets_folder()
    if (folder / THROWAWAY_MARK).exists():
        raise AdminError(f"The keys in {folder} are throwaway ones, for loopback only.")
    # A Secret for each purpose, with a file for each key: a pod mounts only its own, and sees a rotation by itself.
    secrets = {f"public-{name}": _files(folder / "public" / name) for name in KEY_PURPOSES if name != MASTER}
    if not public_only:
        secrets |= {f"private-{name}": _files(folder / "private" / name) for name in KEY_PURPOSES}
        secrets |= {f"tls-{name}": _files(folder / "tls" / name) for name in _HOLDERS}
        secrets |= dict(_server_secrets(postgres_url, nats_url))
    items = [_secret(name, files) for name, files in secrets.items()]
    print(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}, indent=1))


def _files(folder: Path) -> dict[str, bytes]:
    if not (files := {path.name: path.read_bytes() for path in sorted(folder.glob("[!.]*"))}):
        raise AdminError(f"There is nothing in {folder}. Is L10N_SECRETS_DIR right? 'secrets create' fills it.")
    return files


def _server_secrets(postgres_url: str, nats_url: str) -> Iterator[tuple[str, dict[str, bytes]]]:
    try:
        require_password("L10N_NATS_URL", password_in(nats_url))
        server = conninfo_to_dict(postgres_url)
        database = str(server["dbname"])
    except StartupError as error:
        raise AdminError(str(error)) from None
    except (psycopg.ProgrammingError, KeyError):
        raise AdminError("L10N_POSTGRES_URL: Must be a PostgreSQL URL that names a database.") from None
    passwords = {service: read_password(f"database-{service}") for service in SERVICES}
    yield "postgres", {"L10N_POSTGRES_URL": postgres_url.encode()}
    yield "passwords", {f"database-{service}": password.encode() for service, password in passwords.items()}
    for service, password in passwords.items():
        url = make_conninfo(postgres_url, user=service_role(database, service), password=password)
        yield f"servers-{service}", {"L10N_DATABASE_URL": url.encode(), "L10N_NATS_URL": nats_url.encode()}


def _secret(name: str, files: Mapping[str, bytes]) -> dict[str, object]:
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": f"l10n-{name}", "labels": {"app.kubernetes.io/part-of": "l10n"}},
        "data": {key: base64.b64encode(content).decode() for key, content in files.items()},
    }
