from functools import cache
from importlib.resources import files

from fastapi import FastAPI
from starlette.responses import HTMLResponse, PlainTextResponse, Response

from l10n_gateway.call import Call
from l10n_gateway.guides import reference
from l10n_gateway.openapi import describe
from l10n_gateway.operations import Routes, Terms

routes = Routes("Platform")
_GUIDE = files("l10n_gateway.guides").joinpath("llms.txt").read_bytes()


@routes.add("GET,HEAD /llms.txt", Terms({200: "text/plain"}, needs=None))
async def get_guide_for_programs() -> Response:
    """A short guide to the API, for programs and language models."""
    return PlainTextResponse(_GUIDE)


@cache
def _page(app: FastAPI) -> bytes:
    return reference.render(describe(app)).encode()


@routes.add("GET,HEAD /docs", Terms({200: "text/html"}, needs=None))
async def get_reference(call: Call) -> Response:
    """The OpenAPI document as a page. It has no script, and loads nothing."""
    return HTMLResponse(_page(call.app), headers={"Content-Security-Policy": reference.POLICY})
