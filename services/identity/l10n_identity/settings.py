from datetime import timedelta

from pydantic import PositiveFloat
from pydantic_settings import BaseSettings, SettingsConfigDict


class IdentitySettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="L10N_", env_ignore_empty=True)

    session_hours: PositiveFloat = 7 * 24
    session_idle_hours: PositiveFloat = 3 * 24

    @property
    def session_idle_time(self) -> timedelta:
        return timedelta(hours=self.session_idle_hours)
