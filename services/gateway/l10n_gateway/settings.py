from l10n_runtime.settings import ClientSettings


class GatewaySettings(ClientSettings):
    host: str = "127.0.0.1"
    port: int = 8080
