import socket

import uvicorn

from l10n_gateway.app import create_app
from l10n_gateway.settings import GatewaySettings
from l10n_runtime.startup import StartupError, process, require_secrets


def _listen(settings: GatewaySettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, reuse_port=settings.share_port)
    except OSError as error:
        raise StartupError(f"L10N_HOST, L10N_PORT: {error.strerror}.") from None


def main() -> None:
    settings = GatewaySettings()
    require_secrets("gateway", settings)
    config = uvicorn.Config(
        create_app(settings),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        lifespan="on",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=settings.drain_seconds,
    )
    uvicorn.Server(config).run([_listen(settings)])


if __name__ == "__main__":
    with process("gateway"):
        main()
