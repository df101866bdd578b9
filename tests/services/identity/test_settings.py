import pytest
from pydantic import ValidationError

from l10n_identity.settings import IdentitySettings


def test_the_public_url_is_spelt_as_browsers_spell_an_origin():
    assert IdentitySettings(public_url="HTTPS://L10n.Example.com:443/").public_url == "https://l10n.example.com"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"public_url": "http://l10n.example.com"}, "https"),
        ({"public_url": "https://example.com/l10n"}, "a scheme and a host"),
        ({"oidc_issuer": "http://id.example.com", "oidc_client_id": "l10n"}, "https"),
        ({"oidc_issuer": "https://id.example.com"}, "Set both"),
    ],
)
def test_unusable_settings_are_refused_without_showing_the_secret(settings, message):
    with pytest.raises(ValidationError, match=message) as raised:
        IdentitySettings(oidc_client_secret="hush", **settings)
    assert "hush" not in str(raised.value)
