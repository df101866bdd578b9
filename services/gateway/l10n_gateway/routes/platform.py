import hashlib
from functools import cache

import orjson
from fastapi import FastAPI
from starlette.responses import JSONResponse, Response

from l10n_gateway.call import Call
from l10n_gateway.openapi import describe
from l10n_gateway.operations import Routes, Terms
from l10n_runtime.errors import UnavailableError

routes = Routes("Platform")


@routes.add("GET,HEAD /healthz", Terms({200: "application/json"}, needs=None))
async def get_health() -> Response:
    """Answers while the gateway is alive."""
    return JSONResponse({"status": "ok"})


@routes.add("GET,HEAD /readyz", Terms({200: "application/json"}, needs=None, errors={503: "not_ready"}))
async def get_readiness(call: Call) -> Response:
    """Answers 200 when every service can reach its database."""
    if waiting := await call.backends.not_ready():
        raise UnavailableError("not_ready", f"Not ready: {', '.join(waiting)}.", headers={"Retry-After": "1"})
    return JSONResponse({"status": "ready"})


@cache
def _document(app: FastAPI) -> bytes:
    return orjson.dumps(describe(app))


@routes.add(
    "GET,HEAD /openapi.json",
    Terms({200: "application/json"}, needs=None, headers={"ETag": "The body's SHA-256, quoted."}),
)
async def get_openapi_document(call: Call) -> Response:
    """This document."""
    body = _document(call.app)
    return Response(body, headers={"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}, media_type="application/json")
