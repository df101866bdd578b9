from pydantic import Field, PositiveFloat

from l10n_runtime.settings import DEFAULT_PUBLIC_URL, ProcessSettings, PublicUrl


class GatewaySettings(ProcessSettings):
    host: str = "127.0.0.1"
    port: int = Field(8080, ge=1, le=65535)
    # Several gateways on one machine listen on the one port.
    share_port: bool = False
    # For the bodies of all running requests. One file of the largest size must fit.
    bodies_mib: int = Field(160, ge=51)
    public_url: PublicUrl = DEFAULT_PUBLIC_URL
    # Both limits are for each gateway process: the first for a principal, the second for a client address.
    requests_per_second: PositiveFloat = 5000
    failed_sign_ins_per_minute: PositiveFloat = 600
