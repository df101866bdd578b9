"""A real OpenID Connect provider (npm's oidc-provider), and a person's way through it."""

import json
import os
import shutil
import subprocess
import time
import uuid
from pathlib import Path

import httpx
import pytest
from joserfc import jwt
from joserfc.jwk import RSAKey

from l10n_admin.stack.ports import free_ports
from tests.support.stack import answers, wait_for

MODULES = Path(__file__).parents[2] / ".venv/oidc-provider"
CLIENT_ID, CLIENT_SECRET = "l10n", "a secret: with+odd/characters%"


def new_key():
    return RSAKey.generate_key(2048, auto_kid=True)


def _node_version():
    return int(subprocess.check_output(["node", "--version"])[1:].split(b".")[0]) if shutil.which("node") else 0


class Provider:
    def __init__(self, gateway_url):
        if not (MODULES / "installed.json").exists() or _node_version() < 20:
            pytest.skip("Needs Node.js 20 or newer, and oidc-provider: run scripts/install-oidc-provider.sh")
        self.port, self.key, self._gateway_url = free_ports(1)[0], new_key(), gateway_url
        self.issuer = f"http://127.0.0.1:{self.port}"
        self.settings = {
            "L10N_OIDC_ISSUER": self.issuer,
            "L10N_OIDC_CLIENT_ID": CLIENT_ID,
            "L10N_OIDC_CLIENT_SECRET": CLIENT_SECRET,
        }

    def __enter__(self):
        client = {
            "client_id": CLIENT_ID,
            "client_secret": CLIENT_SECRET,
            "redirect_uris": [f"{self._gateway_url}/auth/callback"],
            "post_logout_redirect_uris": [f"{self._gateway_url}/auth/logged-out"],
            "backchannel_logout_uri": f"{self._gateway_url}/auth/backchannel-logout",
            "backchannel_logout_session_required": True,
        }
        settings = {"modules": str(MODULES), "port": self.port, "key": self.key.as_dict(private=True), "client": client}
        self._process = subprocess.Popen(
            ["node", Path(__file__).with_name("oidc_provider") / "server.mjs"],
            env=os.environ | {"PROVIDER": json.dumps(settings)},
        )
        wait_for(lambda: answers(f"{self.issuer}/jwks") or self._process.poll() is not None)
        assert self._process.poll() is None
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait(10)

    def visit(self, authorization_url, claims, forgery=None):
        """Signs in at the provider, and returns the URL that it sends the browser back to."""
        account = json.dumps({"claims": claims, "forgery": forgery})
        with httpx.Client(headers={"Test-Account": account}, trust_env=False, verify=False) as browser:
            url = httpx.URL(authorization_url)
            while url.port == self.port:
                response = browser.get(url)
                assert response.is_redirect, response.text
                url = url.join(response.headers["location"])
        return url

    def logout_token(self, key=None, **claims):
        """The provider does not call loopback addresses, so tests post what it would. A claim of None is left out."""
        key, now = key or self.key, int(time.time())
        usual = {"iss": self.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 120, "jti": str(uuid.uuid4())}
        usual["events"] = {"http://schemas.openid.net/event/backchannel-logout": {}}
        claims = {name: value for name, value in (usual | claims).items() if value is not None}
        return jwt.encode({"alg": "RS256", "kid": key.kid, "typ": "logout+jwt"}, claims, key)
