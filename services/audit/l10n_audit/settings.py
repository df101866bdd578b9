from pathlib import Path

from pydantic import NonNegativeFloat
from pydantic_settings import BaseSettings, SettingsConfigDict


class AuditSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="L10N_AUDIT_")

    # Shared by all replicas, and out of reach of whoever can write to the database.
    anchors_dir: Path
    # The least time between two checkpoints of one tenant.
    checkpoint_seconds: NonNegativeFloat = 60
    # How long arrived events wait for a producer that does not answer, before they are sealed without it.
    patience_seconds: NonNegativeFloat = 60
