"""Which key goes to which server.

A cloned repository's l10n.toml can name any URL, so a key is tied to a server by its owner alone: a stored key by
`l10n login`, and L10N_API_KEY by L10N_URL.
"""

import ipaddress
import json
import os
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from l10n_cli.errors import ClientError
from l10n_cli.storage import user_folder, write_atomically

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_URL = re.compile(r"https?://([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?(/[\w./~-]*)?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, slots=True)
class Credential:
    url: str
    tenant: str
    key: str = field(repr=False)

    def __post_init__(self) -> None:
        if not UUID.fullmatch(self.tenant):
            raise ClientError("Give the tenant's id, a UUID, in L10N_TENANT or to `l10n login`.", "no_credentials")
        if not re.fullmatch(r"rak_[A-Za-z0-9]{43}", self.key):
            raise ClientError("An API key is rak_ and 43 letters and digits. Copy all of it.", "no_credentials")


class NoCredentialError(ClientError):
    pass


def setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def server_url(given: str, where: str) -> str:
    """One spelling for each server, so that URLs can be compared."""
    if not _URL.fullmatch(given):
        raise ClientError(f"{where} must be the server's address, such as https://l10n.example.com.", "invalid_url")
    parts = urlsplit(given)
    host = parts.netloc.lower().removesuffix(":443" if parts.scheme == "https" else ":80")
    return f"{parts.scheme}://{host}{parts.path.rstrip('/')}"


def environment_url() -> str:
    return setting("L10N_URL") and server_url(setting("L10N_URL"), "L10N_URL")


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def find_credential(url: str, tenant: str) -> Credential:
    """Either argument may be empty, if the stored keys leave no doubt."""
    key = setting("L10N_API_KEY")
    if key and url and url == environment_url():
        return Credential(url, tenant, key)
    stored = [found for found in stored_credentials() if url in ("", found.url) and tenant in ("", found.tenant)]
    if len(stored) == 1:
        return stored[0]
    if stored:
        raise ClientError("You have logged in more than once. Choose with L10N_URL and L10N_TENANT.", "no_credentials")
    if key:
        problem = "L10N_API_KEY is sent only to the server in L10N_URL. Set that to the server that issued the key."
    elif url:
        problem = f"There is no key for {url}. Run `l10n login`, or set L10N_URL, L10N_TENANT and L10N_API_KEY."
    else:
        problem = "No server is set. Run `l10n login`, or set L10N_URL, L10N_TENANT and L10N_API_KEY."
    raise NoCredentialError(problem, "no_credentials")


def credentials_file() -> Path:
    return user_folder("XDG_CONFIG_HOME", ".config") / "credentials.json"


def stored_credentials() -> list[Credential]:
    try:
        return [Credential(**entry) for entry in json.loads(credentials_file().read_bytes())]
    except FileNotFoundError:
        return []
    except (ValueError, TypeError):
        raise ClientError(f"{credentials_file()} is damaged. Delete it, and run `l10n login`.") from None


def store_credentials(credentials: list[Credential]) -> None:
    path = credentials_file()
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, json.dumps([asdict(entry) for entry in credentials], indent=2).encode(), 0o600)
