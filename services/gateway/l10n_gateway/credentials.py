"""Where a request carries its credential, and when a cookie may be believed."""

import re
from dataclasses import dataclass, field

from starlette.requests import Request

from l10n_gateway.shapes import UUID_PATTERN
from l10n_runtime.errors import ForbiddenError, UnauthenticatedError

SESSION_COOKIE = "__Host-l10n_session"
_BEARER = re.compile(r"(?i:bearer) +(rak_[A-Za-z0-9]{43})")
# A session cookie or a sign-in link: the tenant, then the secret.
TICKET = re.compile(rf"({UUID_PATTERN.pattern})\.([A-Za-z0-9]{{43}})")


@dataclass(frozen=True, slots=True)
class Credential:
    tenant_id: str
    secret: str = field(repr=False)
    is_session: bool = False


def credential_of(request: Request) -> Credential:
    """With an Authorization header, the cookie is never looked at."""
    tenant_id = request.headers.get("l10n-tenant", "").lower()
    authorization = request.headers.get("authorization")
    if authorization is None and (cookie := request.cookies.get(SESSION_COOKIE)):
        return _session(request, cookie, tenant_id)
    if (bearer := _BEARER.fullmatch(authorization or "")) is None:
        detail = "Send an API key in the header 'Authorization: Bearer rak_...', or sign in."
        raise UnauthenticatedError("unauthenticated", detail)
    if not UUID_PATTERN.fullmatch(tenant_id):
        raise UnauthenticatedError("unauthenticated", "Send your tenant's id in the header 'L10n-Tenant'.")
    return Credential(tenant_id, bearer[1])


def _session(request: Request, cookie: str, named_tenant_id: str) -> Credential:
    if (ticket := TICKET.fullmatch(cookie)) is None:
        raise UnauthenticatedError("unauthenticated", "The session has ended. Sign in again.")
    if named_tenant_id not in ("", tenant_id := ticket[1].lower()):
        raise UnauthenticatedError("unauthenticated", "The session is for another tenant than 'L10n-Tenant' names.")
    if request.method not in ("GET", "HEAD"):
        require_same_origin(request)
    return Credential(tenant_id, ticket[2], is_session=True)


def require_same_origin(request: Request) -> None:
    """Browsers say where a request comes from, and no page can change that. Other clients send neither header."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    own_origins = (
        None,
        request.state.settings.public_url,
        f"{request.scope['scheme']}://{request.headers.get('host')}",
    )
    if site not in (None, "same-origin", "none") or origin not in own_origins:
        raise ForbiddenError("cross_site_request", "Another site may not make changes with your session.")
