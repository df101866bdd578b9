from datetime import timedelta
from typing import Self

from pydantic import PositiveFloat, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from l10n_runtime.settings import DEFAULT_PUBLIC_URL, PublicUrl, is_protected


class IdentitySettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="L10N_", env_ignore_empty=True, hide_input_in_errors=True)

    public_url: PublicUrl = DEFAULT_PUBLIC_URL
    session_hours: PositiveFloat = 7 * 24
    session_idle_hours: PositiveFloat = 3 * 24
    oidc_issuer: str = ""
    oidc_client_id: str = ""
    oidc_client_secret: SecretStr = SecretStr("")

    @model_validator(mode="after")
    def _provider_is_usable(self) -> Self:
        if bool(self.oidc_issuer) != bool(self.oidc_client_id):
            raise ValueError("Set both L10N_OIDC_ISSUER and L10N_OIDC_CLIENT_ID, or neither")
        if self.oidc_issuer and not is_protected(self.oidc_issuer):
            raise ValueError("L10N_OIDC_ISSUER must be an https URL")
        return self

    @property
    def session_time(self) -> timedelta:
        return timedelta(hours=self.session_hours)

    @property
    def session_idle_time(self) -> timedelta:
        return timedelta(hours=self.session_idle_hours)
