"""Settings that every process reads from its environment."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, HttpUrl, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

# The gRPC services. Each has the package l10n_<name>, and the PostgreSQL schema <name>.
SERVICES = ("identity", "catalog", "workflow", "ai", "audit", "receipts")


def is_protected(url: str) -> bool:
    """Whether nobody on the network can read or change what is sent there."""
    parsed = HttpUrl(url)
    return parsed.scheme == "https" or parsed.host in ("localhost", "127.0.0.1", "[::1]")


def _origin(text: str) -> str:
    url = HttpUrl(text)
    if url.path != "/" or url.query or url.fragment or url.username:
        raise ValueError("Must be a scheme and a host, such as https://l10n.example.com")
    if not is_protected(text):
        raise ValueError("Must be an https URL, as browsers keep the session cookie only there and on loopback")
    return str(url).removesuffix("/")


# Where people's browsers reach the gateway, spelt as browsers spell it in the header Origin.
PublicUrl = Annotated[str, AfterValidator(_origin)]
DEFAULT_PUBLIC_URL = "http://127.0.0.1:8080"


class ClientSettings(BaseSettings):
    """What it takes to call the services."""

    model_config = SettingsConfigDict(env_prefix="L10N_")

    secrets_dir: Path
    addresses: dict[str, str]


class ServiceSettings(ClientSettings):
    listen: str
    database_url: SecretStr
    database_connections: int = 16
    nats_url: SecretStr
    nats_namespace: str = "l10n"
