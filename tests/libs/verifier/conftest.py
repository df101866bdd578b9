import ssl

import pytest

from l10n_verifier import CommercialProfile, HTTPReceiptVerifierAdapter, HTTPTransport
from tests.support.bindings import install_profile
from tests.support.verifier import Verifier, write_certificate


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return CommercialProfile.load(install_profile(tmp_path_factory.mktemp("profile")))


@pytest.fixture(scope="module", params=["https", "http"])
def listening(request, tmp_path_factory):
    certificate = write_certificate(tmp_path_factory.mktemp("tls") / "localhost.pem")
    with Verifier(certificate if request.param == "https" else None) as server:
        yield server


@pytest.fixture
def server(listening):
    listening.reset()
    return listening


@pytest.fixture
def adapter(server, profile):
    """Makes an adapter for `server`."""

    def make(authenticate=lambda: {"Authorization": "Bearer sample-token"}, url=server.url, **options):
        tls = server.certificate and ssl.create_default_context(cafile=server.certificate)
        defaults = {"transport": HTTPTransport(tls), "allow_loopback_http": not tls, "profile": profile}
        return HTTPReceiptVerifierAdapter(url, authenticate, **defaults | options)

    return make
