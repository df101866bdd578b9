import httpx
import pytest

from l10n_gateway.app import create_app
from l10n_gateway.openapi import describe
from l10n_gateway.settings import GatewaySettings
from tests.support.api import Api
from tests.support.openapi import Document, rest_contract


@pytest.fixture(scope="session")
def ours():
    """What /openapi.json serves, straight from the router."""
    return Document(describe(create_app(GatewaySettings.model_construct())))


@pytest.fixture(scope="session")
def contract():
    return rest_contract()


@pytest.fixture(autouse=True)
def _every_reply_is_as_documented(monkeypatch, ours):
    """Each reply that a test of this folder gets must be in our document, and fit the contract where it is at hand."""
    try:
        documents = [ours, rest_contract()]
    except pytest.skip.Exception:
        documents = [ours]

    def send(client, request, **options):
        response = httpx.Client.send(client, request, **options)
        if route := ours.route_of(request.method, request.url.path):
            described = ours.responses(route).get(response.status_code)
            assert described, (route, response.status_code, response.text)
            if response.is_error and response.content:
                assert response.json()["code"] in described["x-codes"], route
            for document in documents:
                assert route not in document.operations or document.reply_faults(route, response) == [], route
        return response

    monkeypatch.setattr(Api, "send", send)
