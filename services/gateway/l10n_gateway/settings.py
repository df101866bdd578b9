from pydantic import PositiveFloat

from l10n_runtime.settings import ClientSettings, PublicUrl


class GatewaySettings(ClientSettings):
    host: str = "127.0.0.1"
    port: int = 8080
    public_url: PublicUrl = "http://127.0.0.1:8080"
    # Both limits are for each gateway process: the first for a principal, the second for a client address.
    requests_per_second: PositiveFloat = 5000
    failed_sign_ins_per_minute: PositiveFloat = 600
