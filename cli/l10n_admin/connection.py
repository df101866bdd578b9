"""How the operator's commands reach the running services."""

import json
import os
from dataclasses import replace
from pathlib import Path

from l10n_admin.data_folder import DataFolder
from l10n_admin.errors import AdminError
from l10n_runtime.caller import Caller, sign_token
from l10n_runtime.keyring import Keyring
from l10n_runtime.rpc import BULK_SECONDS
from l10n_runtime.rpc_client import Client, Peers
from l10n_runtime.settings import ClientSettings


def secrets_folder() -> Path:
    return Path(os.environ.get("L10N_SECRETS_DIR") or DataFolder.from_environment().secrets)


def read_password(name: str) -> str:
    path = secrets_folder() / "passwords" / name
    try:
        return path.read_text()
    except OSError as error:
        detail = "'l10n-admin secrets create' makes the folder that L10N_SECRETS_DIR names."
        raise AdminError(f"Cannot read {path}: {error.strerror}. {detail}") from None


class Operator:
    def __init__(self, settings: ClientSettings) -> None:
        self.keyring = Keyring(settings.secrets_dir)
        self.peers = Peers(settings.addresses, settings.tls_dir)

    @classmethod
    def of_folder(cls, folder: DataFolder) -> "Operator":
        if not folder.addresses_file.exists():
            raise AdminError(f"L10n is not running from {folder.path}. Start it, or set L10N_DATA_DIR to its folder.")
        return cls(ClientSettings(secrets_dir=folder.secrets, addresses=json.loads(folder.addresses_file.read_bytes())))

    @classmethod
    def from_environment(cls) -> "Operator":
        """The services in L10N_ADDRESSES, as in a cluster; or else the local stack."""
        return cls(ClientSettings()) if "L10N_ADDRESSES" in os.environ else cls.of_folder(DataFolder.from_environment())

    def client(self, tenant_id: str = "") -> Client:
        return self.peers.with_token(sign_token(self.keyring, Caller.operator(tenant_id)), BULK_SECONDS)

    def runtime_of(self, service: str) -> Client:
        """For the RPCs of the package l10n.runtime, which every service serves."""
        client = self.client()
        return replace(client, channels={"runtime": client.channels[service]})
