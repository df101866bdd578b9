"""The few small pages that signing in and out needs."""

import base64
import hashlib
import html

from starlette.responses import HTMLResponse

_STYLE = """
:root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
main { max-width: 28rem; margin: 20vh auto; padding: 1rem }
button { font: inherit; padding: .5rem 1.5rem }
"""
# It waits for a click, as some mail scanners run a page's scripts.
_REDEEM = """
const button = document.querySelector("button");
button.onclick = async () => {
  button.disabled = true;
  let problem = "The server did not answer. Try again.";
  try {
    const body = JSON.stringify({token: location.hash.slice(1)});
    const reply = await fetch("/auth/link", {method: "POST", headers: {"Content-Type": "application/json"}, body});
    if (reply.ok) return location.replace("/");
    problem = (await reply.json()).detail;
  } catch {}
  document.querySelector("[role=alert]").textContent = problem;
  button.disabled = false;
};
"""


def _source(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"


_HEADERS = {
    "Content-Security-Policy": f"default-src 'none'; style-src {_source(_STYLE)}; script-src {_source(_REDEEM)}; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "strict-origin",
}


def _page(title: str, body: str, head: str = "") -> HTMLResponse:
    return HTMLResponse(
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">{head}'
        f"<title>{title} · L10n</title><style>{_STYLE}</style><main><h1>{title}</h1>{body}</main></html>",
        headers=_HEADERS,
    )


def link_page() -> HTMLResponse:
    return _page(
        "Sign in",
        '<p>This link works once.</p><button autofocus>Sign in to L10n</button><p role="alert"></p>'
        f"<noscript>Signing in needs JavaScript.</noscript><script>{_REDEEM}</script>",
    )


def signed_in_page(next_path: str) -> HTMLResponse:
    path = html.escape(next_path)
    return _page(
        "Signed in", f'<p><a href="{path}">Continue</a></p>', f'<meta http-equiv="refresh" content="0; url={path}">'
    )


def signed_out_page() -> HTMLResponse:
    return _page("Signed out", "<p>You can close this tab.</p>")
