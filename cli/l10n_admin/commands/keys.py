from datetime import timedelta
from typing import Annotated

import typer

from l10n_admin.connection import Operator, secrets_folder
from l10n_admin.data_folder import KEY_PURPOSES, TOKEN_PURPOSES
from l10n_admin.errors import AdminError
from l10n_proto.runtime.v1 import data_keys_pb2 as pb
from l10n_runtime.caller import TOKEN_SECONDS
from l10n_runtime.errors import DomainError
from l10n_runtime.keyring import MASTER, Keyring
from l10n_runtime.settings import SERVICES

app = typer.Typer(help="Rotate the server's own keys.", no_args_is_help=True)


def _keyring() -> Keyring:
    keyring = Keyring(secrets_folder())
    if not keyring.key_ids(MASTER):
        raise AdminError(f"There is no master key in {secrets_folder()}. Set L10N_DATA_DIR or L10N_SECRETS_DIR.")
    return keyring


@app.command("list")
def list_keys() -> None:
    """List the keys' ids. A key's id is the time that it was made."""
    keyring = _keyring()
    for purpose in KEY_PURPOSES:
        for key_id in (key_ids := keyring.key_ids(purpose)):
            print(f"{purpose:<18} {key_id}  {'in use' if key_id == key_ids[-1] else 'old'}")


@app.command()
def rotate_master(
    rewrap_now: Annotated[
        bool, typer.Option("--rewrap/--no-rewrap", help="Leave it for later if the services must first get the key.")
    ] = True,
) -> None:
    """Make a new master key, and wrap every data key with it. The old one stays, for older backups."""
    operator = Operator.from_environment() if rewrap_now else None
    print(f"Made the master key {_keyring().add(MASTER)}. Back up {secrets_folder()} now.")
    if operator:
        _rewrap(operator)


@app.command()
def rewrap() -> None:
    """Wrap every data key with the newest master key. It is safe to run again."""
    _rewrap(Operator.from_environment())


def _rewrap(operator: Operator) -> None:
    request = pb.RewrapDataKeysRequest(master_key_id=_keyring().newest(MASTER))
    for service in SERVICES:
        try:
            done = operator.runtime_of(service).ask(request, pb.RewrapDataKeysResponse)
        except DomainError as error:
            raise AdminError(f"{service}: {error.detail} Nothing is lost: finish with 'keys rewrap'.") from None
        print(f"{service}: rewrapped {done.rewrapped} data keys")


@app.command()
def rotate_signing() -> None:
    """Make new keys for signing tokens, checkpoints and receipts. What the old ones signed still verifies."""
    keyring = _keyring()
    for purpose in KEY_PURPOSES:
        if purpose != MASTER:
            print(f"{purpose:<18} {keyring.add(purpose)}")


@app.command()
def retire_signing() -> None:
    """Destroy the old signing keys, and refuse tokens signed with them. Checkpoints and receipts still verify."""
    keyring = _keyring()
    purposes = [purpose for purpose in KEY_PURPOSES if purpose != MASTER and len(keyring.key_ids(purpose)) > 1]
    in_use_for = min((keyring.age(purpose) for purpose in purposes), default=timedelta.max)
    if (wait := TOKEN_SECONDS - in_use_for.total_seconds()) > 0:
        raise AdminError(f"Tokens signed with the old keys may be in use for {wait:.0f} more seconds. Try again then.")
    for purpose in purposes:
        for key_id in keyring.key_ids(purpose)[:-1]:
            keyring.remove(purpose, key_id, keep_public=purpose not in TOKEN_PURPOSES)
            print(f"{purpose:<18} {key_id}  retired")
