import uvicorn

from l10n_gateway.app import create_app
from l10n_gateway.settings import GatewaySettings
from l10n_runtime.logs import configure_logging

if __name__ == "__main__":
    configure_logging("gateway")
    settings = GatewaySettings()
    uvicorn.run(
        create_app(settings),
        host=settings.host,
        port=settings.port,
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=10,
    )
