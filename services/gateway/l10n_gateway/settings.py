from pydantic import PositiveFloat

from l10n_runtime.settings import DEFAULT_PUBLIC_URL, ClientSettings, PublicUrl


class GatewaySettings(ClientSettings):
    host: str = "127.0.0.1"
    port: int = 8080
    public_url: PublicUrl = DEFAULT_PUBLIC_URL
    # Both limits are for each gateway process: the first for a principal, the second for a client address.
    requests_per_second: PositiveFloat = 5000
    failed_sign_ins_per_minute: PositiveFloat = 600
