"""Settings that every process reads from its environment."""

from pathlib import Path

from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

# The gRPC services. Each has the package l10n_<name>, and the PostgreSQL schema <name>.
SERVICES = ("identity", "audit")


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
