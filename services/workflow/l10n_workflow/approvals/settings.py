from pydantic import PositiveFloat, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from l10n_runtime.settings import is_protected


class FutexSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FUTEX_", env_ignore_empty=True, hide_input_in_errors=True)

    url: str = ""
    api_key: SecretStr = SecretStr("")
    policy_id: str = ""
    webhook_secret: SecretStr = SecretStr("")
    poll_seconds: PositiveFloat = 60

    @field_validator("url")
    @classmethod
    def _protected(cls, url: str) -> str:
        if url and not is_protected(url):
            raise ValueError("FUTEX_URL must be an https URL")
        return url

    @property
    def is_chosen(self) -> bool:
        """Half a configuration refuses requests, rather than leave them to people whom Futex would not ask."""
        return bool(self.url or self.api_key or self.policy_id)

    @property
    def is_complete(self) -> bool:
        return bool(self.url and self.api_key and self.policy_id)
