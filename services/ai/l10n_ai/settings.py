from typing import Literal

from pydantic import Field, HttpUrl, JsonValue, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class AiSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="L10N_AI_", env_ignore_empty=True)

    # What comes before /chat/completions. Without it, no text leaves the server.
    base_url: HttpUrl | None = None
    api_key: SecretStr | None = None
    model: str = "deepseek-v4-flash"
    # Members to add to each request. One that is null is taken out.
    extra_body: dict[str, JsonValue] = {}
    limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    max_output_tokens: PositiveInt = 8192
    # Room in each answer for a model that thinks first.
    reasoning_tokens: int = Field(0, ge=0)
    # Engine calls at once, in each process.
    concurrency: PositiveInt = 16
    call_seconds: float = Field(120, gt=0, le=1500)
    # For the source texts of translation memories, in each process.
    memory_mib: PositiveInt = 64


class TokenGateSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="L10N_TOKENGATE_", env_ignore_empty=True)

    # With it, TokenGate counts tokens in place of the built-in ledger.
    url: HttpUrl | None = None
    api_key: SecretStr | None = None
    resource: str = "ai_tokens"
    # The plan that `l10n-admin tenant ai-cap` gives a tenant that has none.
    plan_id: str = ""
