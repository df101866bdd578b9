"""Where the client may send a request, and which headers may authenticate it."""

import re
from collections.abc import Mapping
from urllib.parse import unquote, urlsplit

from l10n_verifier.messages import PROTECTED_HEADERS

_URL = re.compile(r"[!-~]{1,2048}")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]{1,128}")
_HEADER_VALUE = re.compile(r"[ -~]{1,4096}")
_RESERVED = {
    *(name.lower() for name in PROTECTED_HEADERS),
    *("accept", "accept-encoding", "connection", "content-length", "content-type", "host", "transfer-encoding"),
}


def check_endpoint(endpoint: object, *, allow_loopback_http: bool) -> None:
    """Raises ValueError, which never quotes the endpoint: it may hold a password."""
    if not isinstance(endpoint, str) or not _URL.fullmatch(endpoint):
        raise ValueError("The endpoint must be at most 2048 ASCII characters, with no space or control character")
    try:
        parts = urlsplit(endpoint)
        has_address = bool(parts.hostname) and parts.port != 0
    except ValueError:
        has_address = False
    if not has_address:
        raise ValueError("The endpoint must have a host, and any port must be from 1 to 65535")
    if "@" in parts.netloc or "?" in endpoint or "#" in endpoint:
        raise ValueError("The endpoint must have no user information, query or fragment")
    has_dot_segment = not {".", ".."}.isdisjoint(unquote(parts.path).split("/"))
    if not parts.path or parts.path.startswith("//") or "\\" in endpoint or has_dot_segment:
        raise ValueError("The endpoint must have a path that begins with one slash, with no backslash or dot segment")
    is_loopback_http = parts.scheme == "http" and parts.hostname in _LOOPBACK
    if parts.scheme != "https" and not (is_loopback_http and allow_loopback_http):
        raise ValueError("The endpoint must be https; http is only for loopback, and must be allowed")


def checked_authentication(headers: object) -> dict[str, str]:
    """Raises ValueError."""
    if not isinstance(headers, Mapping) or not (checked := dict(headers)):
        raise ValueError("Authentication needs one or more headers")
    if not all(_fits(_HEADER_NAME, name) and _fits(_HEADER_VALUE, value) for name, value in checked.items()):
        raise ValueError("An authentication header has a name or a value that HTTP cannot carry safely")
    if len({name.lower() for name in checked} - _RESERVED) != len(checked):
        raise ValueError("An authentication header is repeated, or is one of the protocol's own")
    return checked


def _fits(pattern: re.Pattern[str], value: object) -> bool:
    return isinstance(value, str) and pattern.fullmatch(value) is not None
