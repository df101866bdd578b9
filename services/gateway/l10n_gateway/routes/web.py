from starlette.responses import Response

from l10n_gateway.operations import Routes, Terms
from l10n_gateway.web import assets, pages

routes = Routes("Web app")


@routes.add("GET /", Terms({200: "text/html"}, needs=None, open_query=True))
async def get_home_page() -> Response:
    """The web app. Its pages hold no data: they call this API with the session's cookie."""
    return pages.app_page()


@routes.add("GET /app/{page:path}", Terms({200: "text/html"}, needs=None, open_query=True))
async def get_app_page(page: str) -> Response:
    """The web app, opened at one of its pages."""
    return pages.app_page()


@routes.add("GET /static/{asset:path}", Terms({200: [*assets.MEDIA_TYPES.values()]}, needs=None))
async def get_asset(asset: str) -> Response:
    """A script, style sheet or icon of the web app."""
    return assets.response(asset)
