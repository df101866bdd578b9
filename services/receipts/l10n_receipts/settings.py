from pathlib import Path

from pydantic import Field, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from l10n_verifier.adapter import MAX_TIMEOUT


class ReceiptsSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="L10N_RECEIPTS_", env_ignore_empty=True)

    # The commercial contract documents. With them, a receipt is issued only for their digests.
    profile_dir: Path | None = None
    timeout_seconds: float = Field(30, gt=0, le=MAX_TIMEOUT)
    max_attempts: PositiveInt = 10
    # The pause after the first attempt. It doubles with each further one.
    backoff_seconds: PositiveFloat = 5
    max_backoff_seconds: PositiveFloat = 900


class VerifierSettings(BaseSettings):
    """Someone else's verifier. Each purpose reads these under its own prefix, such as L10N_RECEIPTS_QUALITY_."""

    model_config = SettingsConfigDict(env_ignore_empty=True, hide_input_in_errors=True)

    url: str = ""
    # A JSON object. It is read for each attempt, so a credential can be replaced without a restart.
    headers_file: Path | None = None
    ca_file: Path | None = None
    allow_loopback_http: bool = False
