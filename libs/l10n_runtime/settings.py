"""Settings that every process reads from its environment."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, HttpUrl, NonNegativeInt, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

# The gRPC services. Each has the package l10n_<name>, and the PostgreSQL schema <name>.
SERVICES = ("identity", "catalog", "workflow", "ai", "audit", "receipts")


PROCESSES = ("gateway", *SERVICES)
_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


def is_protected(url: str) -> bool:
    """Whether nobody on the network can read or change what is sent there."""
    parsed = HttpUrl(url)
    return parsed.scheme == "https" or parsed.host in _LOOPBACK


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


def _is_loopback(address: str) -> bool:
    """For `host:port`, or gRPC's `ipv4:host:port,host:port`."""
    return all(at.rpartition(":")[0] in _LOOPBACK for at in address.removeprefix("ipv4:").split(","))


class ClientSettings(BaseSettings):
    """What it takes to call the services."""

    model_config = SettingsConfigDict(env_prefix="L10N_", env_ignore_empty=True, hide_input_in_errors=True)

    secrets_dir: Path
    addresses: dict[str, str]
    tls_dir: Path | None = None

    @property
    def uses_network(self) -> bool:
        """Whether gRPC leaves loopback. That is production, and needs no switch that could be forgotten."""
        return not all(map(_is_loopback, self.addresses.values()))


class ProcessSettings(ClientSettings):
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = Field(None, ge=1, le=65535)
    drain_seconds: NonNegativeInt = 10


class ServiceSettings(ProcessSettings):
    listen: str
    database_url: SecretStr
    database_connections: PositiveInt = 16
    nats_url: SecretStr
    nats_namespace: str = Field("l10n", pattern=r"^[A-Za-z0-9_-]+$")
    nats_replicas: int = Field(1, ge=1, le=5)  # Of the stream, when it is made.

    @property
    def uses_network(self) -> bool:
        return super().uses_network or not _is_loopback(self.listen)
