"""The app's shell, and the few small pages that signing in and out needs."""

from html import escape

from starlette.responses import HTMLResponse

from l10n_gateway.web import assets

HEADERS = {
    # With no Trusted Types policy allowed, no script can turn a string into markup or code.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'",
    "Referrer-Policy": "strict-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_HEAD = (
    '<!doctype html><html lang="en"><meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    f'<link rel="icon" href="{assets.url("icon.svg")}">'
    + "".join(f'<link rel="stylesheet" href="{url}">' for url in assets.urls_under("css/"))
    + f'<script src="{assets.url("theme.js")}"></script>'
)
# What to do about a failed sign-in, by the error's code.
_ADVICE = {
    "unauthenticated": "The sign-in took too long, was cancelled, or began in another browser. Start it again.",
    "not_a_member": "Ask an administrator to add the address that you signed in with, or use another account.",
    "tenant_suspended": "Ask the operator of this server to resume your organisation.",
    "provider_not_configured": "Open the link in this browser. It works once.",
    "provider_unavailable": "Try again in a minute. If it goes on, tell the operator of this server.",
    "rate_limited": "Wait a minute, then try again.",
}
_OTHER_ADVICE = "Check the sign-in address that you were given, or ask an administrator for it."


def _script(name: str) -> str:
    return f'<script type="module" src="{assets.url(name)}"></script>'


def _notice(title: str, body: str, head: str = "", status: int = 200) -> HTMLResponse:
    return HTMLResponse(
        f'{_HEAD}{head}<title>{title} · L10n</title><main class="notice"><div class="card">'
        f'<img src="{assets.url("icon.svg")}" alt="L10n" width="40" height="40"><h1>{title}</h1>{body}</div></main>',
        status,
        HEADERS,
    )


# The editor and what it imports are fetched at once, not one level of imports after another.
_APP = (
    _HEAD
    + _script("js/main.js")
    + "".join(
        f'<link rel="modulepreload" href="{url}">' for url in assets.urls_under("js/core/", "js/ui/", "js/editor/")
    )
    + "<title>L10n</title><body><noscript>L10n's pages need JavaScript.</noscript>"
)


def app_page() -> HTMLResponse:
    return HTMLResponse(_APP, headers=HEADERS)


def link_page() -> HTMLResponse:
    return _notice(
        "Sign in",
        '<p>This link works once.</p><button class="primary" autofocus>Sign in to L10n</button>'
        '<p class="problem" role="alert"></p><noscript>Signing in needs JavaScript.</noscript>',
        _script("js/redeem-link.js"),
    )


def signed_in_page(next_path: str) -> HTMLResponse:
    path = escape(next_path)
    return _notice(
        "Signed in", f'<p><a href="{path}">Continue</a></p>', f'<meta http-equiv="refresh" content="0; url={path}">'
    )


def signed_out_page() -> HTMLResponse:
    return _notice("Signed out", '<p>You can close this tab, or <a href="/">sign in again</a>.</p>')


def sign_in_failed_page(status: int, code: str, detail: str, request_id: str) -> HTMLResponse:
    return _notice(
        "You are not signed in",
        f"<p>{escape(detail)}</p><p>{_ADVICE.get(code, _OTHER_ADVICE)}</p>"
        '<a class="button primary" href="/">Back to L10n</a>'
        f'<p class="muted small">For the operator: {escape(code)}, request {escape(request_id)}</p>',
        status=status,
    )
