from pydantic_settings import BaseSettings, SettingsConfigDict


class CatalogSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="L10N_")

    # Kinds of file to refuse, with commas between.
    disabled_formats: str = ""
