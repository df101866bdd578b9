import re
from datetime import UTC
from typing import Annotated, TypeVar

from fastapi import Query
from google.protobuf.message import Message
from pydantic import AfterValidator
from starlette.responses import RedirectResponse, Response

from l10n_gateway.call import Call
from l10n_gateway.credentials import SESSION_COOKIE, TICKET, require_same_origin
from l10n_gateway.messages import json_response
from l10n_gateway.operations import Routes, Terms
from l10n_gateway.shapes import UUID_PATTERN, Body, Uuid
from l10n_gateway.web import pages
from l10n_proto.identity.v1 import sessions_pb2 as pb
from l10n_runtime.errors import UnauthenticatedError

routes = Routes("Sessions")
Reply = TypeVar("Reply", bound=Message)

_LOGIN_COOKIE = "__Host-l10n_login"
_LOGIN_VALUE = re.compile(rf"({UUID_PATTERN.pattern})\.((?:[0-9a-f]{{2}})+)")
_SETS_SESSION = {"Set-Cookie": f"The session, as {SESSION_COOKIE}."}
# Long enough for discovery, keys, tokens and userinfo from a slow provider.
_PROVIDER_SECONDS = 30


def _local_path(path: str) -> str:
    # Browsers read a backslash as a slash, and skip tabs and line breaks: each could lead to another site.
    if not re.fullmatch(r"/(?!/)[^\\\x00-\x20\x7f]*", path) or len(path.encode()) > 1500:
        raise ValueError("Must be a path on this server, of at most 1,500 bytes")
    return path


NextPath = Annotated[str, AfterValidator(_local_path), Query(alias="next", description="The page to go on to.")]


class LinkRedemption(Body):
    token: str


class TenantSwitch(Body):
    tenant_id: Uuid


async def _ask(call: Call, tenant_id: str, request: Message, reply_type: type[Reply]) -> Reply:
    return await call.backends.ask(request, reply_type, call.backends.own_token(tenant_id), seconds=_PROVIDER_SECONDS)


def _with_session(response: Response, started: pb.NewSession) -> Response:
    value, expires = f"{started.session.tenant_id}.{started.secret}", started.session.expires_at.ToDatetime(UTC)
    response.set_cookie(SESSION_COOKIE, value, expires=expires, secure=True, httponly=True, samesite="lax")
    return response


def _session_secret(call: Call) -> str:
    if not call.credential.is_session:
        raise UnauthenticatedError("unauthenticated", "This needs a session, not an API key.")
    return call.credential.secret


@routes.add(
    "GET /auth/login",
    Terms({302: None}, needs=None, errors={404: "not_found, provider_not_configured", 503: "provider_unavailable"}),
)
async def begin_sign_in(call: Call, tenant: Uuid, next_path: NextPath = "/") -> Response:
    """Sends the browser to the OpenID Connect provider."""
    begun = await _ask(call, tenant, pb.BeginSignInRequest(next_path=next_path), pb.BeginSignInResponse)
    response, value = RedirectResponse(begun.authorization_url, 302), f"{tenant}.{begun.sealed_state.hex()}"
    response.set_cookie(_LOGIN_COOKIE, value, begun.valid_seconds, secure=True, httponly=True, samesite="lax")
    return response


@routes.add(
    "GET /auth/callback",
    Terms(
        {200: [pb.Session, "text/html"]},
        needs=None,
        errors={
            401: "unauthenticated",
            403: "not_a_member, tenant_suspended",
            429: "rate_limited",
            503: "provider_unavailable",
        },
        headers=_SETS_SESSION,
        open_query=True,
    ),
)
async def complete_sign_in(
    call: Call,
    code: str = "",
    state: str = "",
    iss: str | None = None,
    error: str = "",
    error_description: str = "",
) -> Response:
    """Where the provider sends the browser back to. Every failure to verify gets the same 401."""
    login = _LOGIN_VALUE.fullmatch(call.cookies.get(_LOGIN_COOKIE, ""))
    tenant_id, sealed = login.groups() if login else ("", "")
    request = pb.CompleteSignInRequest(
        sealed_state=bytes.fromhex(sealed), state=state, code="" if error else code, issuer=iss
    )
    async with call.authenticator.signing_in(call.address):
        completed = await _ask(call, tenant_id.lower(), request, pb.CompleteSignInResponse)
    if "text/html" in call.headers.get("accept", ""):
        response: Response = pages.signed_in_page(completed.next_path)
    else:
        response = json_response(completed.started.session)
    response.delete_cookie(_LOGIN_COOKIE, secure=True, httponly=True)
    return _with_session(response, completed.started)


@routes.add("GET /auth/link", Terms({200: "text/html"}, needs=None))
async def get_link_page() -> Response:
    """The page that a sign-in link opens. Opening it spends nothing."""
    return pages.link_page()


@routes.add(
    "POST /auth/link",
    Terms(
        {200: pb.Session},
        needs=None,
        errors={401: "unauthenticated", 403: "cross_site_request", 429: "rate_limited"},
        headers=_SETS_SESSION,
    ),
)
async def redeem_link(call: Call, body: LinkRedemption) -> Response:
    """Spends a link from `l10n-admin sign-in-link`. The token is what follows its `#`."""
    require_same_origin(call)
    if (ticket := TICKET.fullmatch(body.token.strip())) is None:
        raise UnauthenticatedError("unauthenticated", "This link is not whole. Copy all of it.")
    async with call.authenticator.signing_in(call.address):
        request = pb.RedeemSignInLinkRequest(secret=ticket[2])
        started = (await _ask(call, ticket[1].lower(), request, pb.RedeemSignInLinkResponse)).started
    return _with_session(json_response(started.session), started)


@routes.add("GET /auth/tenants", Terms({200: pb.ListMyTenantsResponse}, needs="session"))
async def list_my_tenants(call: Call) -> Response:
    """The tenants that this session can switch to."""
    request = pb.ListMyTenantsRequest(session_secret=_session_secret(call))
    return json_response(await _ask(call, call.credential.tenant_id, request, pb.ListMyTenantsResponse))


@routes.add(
    "POST /auth/switch-tenant",
    Terms({200: pb.Session}, needs="session", errors={403: "not_a_member"}, headers=_SETS_SESSION),
)
async def switch_tenant(call: Call, body: TenantSwitch) -> Response:
    """Replaces the session with one in another of the person's tenants."""
    request = pb.SwitchTenantRequest(session_secret=_session_secret(call), tenant_id=body.tenant_id)
    started = (await _ask(call, call.credential.tenant_id, request, pb.SwitchTenantResponse)).started
    call.authenticator.forget(call.credential.tenant_id)
    return _with_session(json_response(started.session), started)


@routes.add("POST /auth/logout", Terms({200: pb.EndSessionResponse}, needs="session"))
async def log_out(call: Call) -> Response:
    """Ends the session. Send the browser to `logout_url` to end the provider's too."""
    request = pb.EndSessionRequest(session_secret=_session_secret(call))
    response = json_response(await _ask(call, call.credential.tenant_id, request, pb.EndSessionResponse))
    call.authenticator.forget(call.credential.tenant_id)
    response.delete_cookie(SESSION_COOKIE, secure=True, httponly=True)
    return response


@routes.add("GET /auth/logged-out", Terms({200: "text/html"}, needs=None, open_query=True))
async def get_logged_out_page() -> Response:
    """The page that follows the provider's logout."""
    return pages.signed_out_page()


@routes.add(
    "POST /auth/backchannel-logout",
    Terms(
        {200: pb.BackchannelLogout},
        needs=None,
        errors={400: "invalid_logout_token", 503: "provider_unavailable"},
        form=["logout_token"],
    ),
)
async def log_out_by_back_channel(call: Call) -> Response:
    """For the provider: ends the sessions that the form field `logout_token` names, in every tenant."""
    request = pb.EndProviderSessionsRequest(logout_token=(await call.read_form()).get("logout_token", ""))
    ended = await _ask(call, "", request, pb.EndProviderSessionsResponse)
    for tenant_id in ended.tenant_ids:
        call.authenticator.forget(tenant_id)
    return json_response(ended.outcome)
