"""The OpenID Connect provider: what is asked of it, and what of its answers is believed."""

import threading
import time
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlencode

import httpx
from authlib.common.urls import add_params_to_uri
from authlib.oauth2.auth import ClientAuth
from authlib.oauth2.rfc6749.parameters import prepare_grant_uri
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from authlib.oidc.backchannel import BACKCHANNEL_LOGOUT_EVENT
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from joserfc.jws import JWSRegistry
from pydantic import AfterValidator, BaseModel, Field

from l10n_identity.members import email_key
from l10n_identity.people import Person
from l10n_identity.refusals import invalid_logout_token, sign_in_failed
from l10n_identity.settings import IdentitySettings
from l10n_proto.identity.v1.sessions_pb2 import LoginState
from l10n_runtime import logs
from l10n_runtime.errors import UnavailableError
from l10n_runtime.settings import is_protected

# No "none", and no HMAC, whose key would be a secret that others may share.
_SIGNATURES = JWSRegistry(
    algorithms=[*(f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)), "EdDSA", "Ed25519"],
    strict_check_header=False,
)
_CLOCK_SKEW_SECONDS = 60
_CACHE_SECONDS = 600
_LOGOUT_TOKEN_SECONDS = 600
# Half of the service's threads, so that a provider that hangs cannot stop API keys from working.
_CALLS_AT_ONCE = 16

Reply = TypeVar("Reply", bound=BaseModel)


def _protected(url: str) -> str:
    if not is_protected(url):
        raise ValueError("Must be an https URL")
    return url


_Endpoint = Annotated[str, AfterValidator(_protected)]
_Text = Annotated[str, Field(min_length=1, max_length=500, pattern=r"^[^\x00]*$")]


class _Discovery(BaseModel):
    issuer: str
    authorization_endpoint: _Endpoint
    token_endpoint: _Endpoint
    jwks_uri: _Endpoint
    userinfo_endpoint: _Endpoint | None = None
    end_session_endpoint: _Endpoint | None = None
    token_endpoint_auth_methods_supported: list[str] = ["client_secret_basic"]
    authorization_response_iss_parameter_supported: bool = False


class _Keys(BaseModel):
    keys: list[dict[str, Any]]


class _Tokens(BaseModel):
    id_token: str
    access_token: str


class _Profile(BaseModel):
    sub: _Text
    email: _Text | Literal[""] | None = None
    email_verified: Any = None


class _IdClaims(_Profile):
    iat: float
    sid: _Text | None = None


class LogoutClaims(BaseModel):
    iat: Annotated[float, Field(allow_inf_nan=False)]
    jti: str
    events: dict[str, dict[str, Any]]
    sub: _Text | None = None
    sid: _Text | None = None
    nonce: None = None  # An ID token has one, and so cannot pass for a logout token.


@dataclass(frozen=True, slots=True)
class _Published:
    discovery: _Discovery
    keys: KeySet
    read_at: float


def _unavailable(reason: str) -> UnavailableError:
    logs.log("provider_unavailable", reason=reason)
    detail = "The sign-in provider cannot be reached, or is not set up correctly. The server's log has the cause."
    return UnavailableError("provider_unavailable", detail, headers={"Retry-After": "5"})


def _reason(error: Exception) -> str:
    """Without the error's message, which may quote a claim's value."""
    return f"{type(error).__name__} {getattr(error, 'claim', '')}".strip()


class Provider:
    def __init__(self, settings: IdentitySettings) -> None:
        self.issuer, self._client_id = settings.oidc_issuer, settings.oidc_client_id
        self._client_secret = settings.oidc_client_secret.get_secret_value()
        self._redirect_uri = f"{settings.public_url}/auth/callback"
        self._http = httpx.Client(timeout=4, headers={"Accept": "application/json"})
        self._calls = threading.Semaphore(_CALLS_AT_ONCE)
        self._cached: _Published | None = None

    def authorization_url(self, login: LoginState) -> str:
        return prepare_grant_uri(
            self._published().discovery.authorization_endpoint,
            self._client_id,
            "code",
            self._redirect_uri,
            "openid email",
            login.state,
            nonce=login.nonce,
            code_challenge=create_s256_code_challenge(login.code_verifier),
            code_challenge_method="S256",
        )

    def identify(self, login: LoginState, code: str, issuer: str | None) -> Person:
        discovery = self._published().discovery
        if issuer != self.issuer and (issuer is not None or discovery.authorization_response_iss_parameter_supported):
            raise sign_in_failed("iss parameter")
        tokens = self._redeem(discovery, login, code)
        try:
            token = self._decode(tokens.id_token, refetch_after=0)
            expected = {"client_id": self._client_id, "nonce": login.nonce, "access_token": tokens.access_token}
            CodeIDToken(token.claims, token.header, params=expected).validate(leeway=_CLOCK_SKEW_SECONDS)
            claims = _IdClaims.model_validate(token.claims)
        except (JoseError, ValueError) as error:
            raise sign_in_failed(f"ID token: {_reason(error)}") from None
        profile: _Profile = claims
        if (claims.email is None or claims.email_verified is None) and discovery.userinfo_endpoint:
            bearer = {"Authorization": f"Bearer {tokens.access_token}"}
            profile = self._read(_Profile, self._send("GET", discovery.userinfo_endpoint, bearer))
            if profile.sub != claims.sub:
                raise sign_in_failed("userinfo subject")
        # Some providers send the word.
        is_verified = profile.email_verified is True or profile.email_verified == "true"
        verified_email_key = email_key(profile.email) if profile.email and is_verified else None
        return Person(self.issuer, claims.sub, verified_email_key, claims.sid, int(claims.iat))

    def logout_url(self, landing_url: str) -> str:
        """The ID token is not kept, as it may hold the person's name, so the client's id stands in for it."""
        if endpoint := self._published().discovery.end_session_endpoint:
            return add_params_to_uri(endpoint, {"client_id": self._client_id, "post_logout_redirect_uri": landing_url})
        return landing_url

    def read_logout_token(self, logout_token: str) -> LogoutClaims:
        try:
            # Anyone can send one, so an unknown key may make us ask the provider only now and then.
            claims = LogoutClaims.model_validate(self._decode(logout_token, refetch_after=5).claims)
        except (JoseError, ValueError, TypeError, RecursionError) as error:
            logs.log("logout_token_refused", reason=_reason(error))
            raise invalid_logout_token() from None
        is_recent = claims.iat > time.time() - _LOGOUT_TOKEN_SECONDS
        if not (is_recent and BACKCHANNEL_LOGOUT_EVENT in claims.events and (claims.sub or claims.sid)):
            raise invalid_logout_token()
        return claims

    def _redeem(self, discovery: _Discovery, login: LoginState, code: str) -> _Tokens:
        takes_basic = "client_secret_basic" in discovery.token_endpoint_auth_methods_supported
        method = "none" if not self._client_secret else "client_secret_basic" if takes_basic else "client_secret_post"
        form = {"grant_type": "authorization_code", "code": code, "redirect_uri": self._redirect_uri}
        url, headers, body = ClientAuth(self._client_id, self._client_secret, method).prepare(
            "POST",
            discovery.token_endpoint,
            {"Content-Type": "application/x-www-form-urlencoded"},
            urlencode(form | {"code_verifier": login.code_verifier}),
        )
        response = self._send("POST", url, dict(headers), body)
        if response.status_code == 400:
            raise sign_in_failed("code refused")
        return self._read(_Tokens, response)

    def _decode(self, value: str, refetch_after: float) -> jwt.Token:
        """Checks the signature, the issuer, the audience and the times."""
        try:
            token = jwt.decode(value, self._published().keys, registry=_SIGNATURES)
        except JoseError:  # The provider may have changed its keys.
            token = jwt.decode(value, self._published(refetch_after).keys, registry=_SIGNATURES)
        jwt.JWTClaimsRegistry(
            leeway=_CLOCK_SKEW_SECONDS,
            iss={"essential": True, "value": self.issuer},
            aud={"essential": True, "value": self._client_id},
        ).validate(token.claims)
        return token

    def _published(self, max_age: float = _CACHE_SECONDS) -> _Published:
        if self._cached is None or time.monotonic() - self._cached.read_at >= max_age:
            discovery_url = f"{self.issuer.removesuffix('/')}/.well-known/openid-configuration"
            discovery = self._read(_Discovery, self._send("GET", discovery_url))
            if discovery.issuer != self.issuer:
                raise _unavailable(f"L10N_OIDC_ISSUER must be exactly what discovery says: {discovery.issuer}")
            try:
                keys = KeySet.import_key_set({"keys": self._read(_Keys, self._send("GET", discovery.jwks_uri)).keys})
            except (JoseError, ValueError) as error:
                raise _unavailable(f"keys: {_reason(error)}") from None
            self._cached = _Published(discovery, keys, time.monotonic())
        return self._cached

    def _send(self, method: str, url: str, headers: dict[str, str] | None = None, body: str = "") -> httpx.Response:
        if not self._calls.acquire(blocking=False):
            raise _unavailable("too many calls are waiting for it")
        try:
            return self._http.request(method, url, headers=headers, content=body or None)
        except httpx.HTTPError as error:
            raise _unavailable(f"{url}: {_reason(error)}") from None
        finally:
            self._calls.release()

    @staticmethod
    def _read(reply_type: type[Reply], response: httpx.Response) -> Reply:
        if response.status_code != 200:
            raise _unavailable(f"{response.url} answered {response.status_code}")
        try:
            return reply_type.model_validate_json(response.content)
        except ValueError:
            raise _unavailable(f"{response.url} did not answer as OpenID Connect over https requires") from None
