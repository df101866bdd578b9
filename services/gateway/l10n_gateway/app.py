from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware import Middleware

from l10n_gateway import problems
from l10n_gateway.authentication import Authenticator
from l10n_gateway.backends import Backends
from l10n_gateway.body_budget import BodyBudget
from l10n_gateway.openapi import DESCRIPTION
from l10n_gateway.request_log import RequestLog
from l10n_gateway.routes import ROUTES
from l10n_gateway.settings import GatewaySettings
from l10n_runtime import tracing
from l10n_runtime.keyring import Keyring
from l10n_runtime.startup import collect_rarely


def create_app(settings: GatewaySettings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        keyring = Keyring(settings.secrets_dir)
        backends = Backends(settings, keyring)
        if settings.metrics_port:
            from l10n_runtime.monitor import serve_monitor

            # Ready whatever the services are: one that is down must not take every route with it.
            serve_monitor(settings.metrics_host, settings.metrics_port, is_ready=lambda: True, measure=lambda: None)
        collect_rarely(10_000)
        yield {"backends": backends, "authenticator": Authenticator(backends, keyring, settings), "settings": settings}
        await backends.close()
        tracing.flush()  # Here, as uvicorn ends the process with the signal that stopped it.

    return FastAPI(
        title="L10n",
        version=version("l10n"),
        description=DESCRIPTION,
        routes=list(ROUTES),
        middleware=[Middleware(RequestLog), Middleware(BodyBudget, budget=settings.bodies_mib << 20)],
        # FastAPI's own would record paths, queries and error messages, which hold users' text.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=problems.HANDLERS,
        lifespan=lifespan,
        openapi_url=None,
        redirect_slashes=False,
    )
