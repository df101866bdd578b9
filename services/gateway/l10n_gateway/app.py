from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware import Middleware

from l10n_gateway import problems
from l10n_gateway.authentication import Authenticator
from l10n_gateway.backends import Backends
from l10n_gateway.openapi import DESCRIPTION
from l10n_gateway.request_log import RequestLog
from l10n_gateway.routes import ROUTES
from l10n_gateway.settings import GatewaySettings
from l10n_runtime.keyring import Keyring


def create_app(settings: GatewaySettings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        keyring = Keyring(settings.secrets_dir)
        backends = Backends(settings.addresses, keyring)
        yield {"backends": backends, "authenticator": Authenticator(backends, keyring, settings), "settings": settings}
        await backends.close()

    return FastAPI(
        title="L10n",
        version=version("l10n"),
        description=DESCRIPTION,
        routes=list(ROUTES),
        middleware=[Middleware(RequestLog)],
        exception_handlers=problems.HANDLERS,
        lifespan=lifespan,
        openapi_url=None,
        redirect_slashes=False,
    )
