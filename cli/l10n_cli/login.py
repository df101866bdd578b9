import sys

from l10n_cli.connection import Connection
from l10n_cli.credentials import (
    Credential,
    credentials_file,
    environment_url,
    server_url,
    setting,
    store_credentials,
    stored_credentials,
)
from l10n_cli.errors import ClientError
from l10n_cli.terminal import Terminal


def log_in(terminal: Terminal, url: str | None, tenant: str | None) -> Credential:
    """The key is never an argument, which other users of the machine could see."""
    url = server_url(url or environment_url() or _asked(terminal, "Server URL", "--url"), "--url")
    tenant = (tenant or setting("L10N_TENANT") or _asked(terminal, "Tenant id", "--tenant")).strip().lower()
    key = setting("L10N_API_KEY") if url == environment_url() else ""
    if not key:
        key = terminal.ask(f"API key for {url}", secret=True) if sys.stdin.isatty() else sys.stdin.readline().strip()
    credential = Credential(url, tenant, key)
    me = Connection(credential).ask("GET", "/v1/me")
    others = [stored for stored in stored_credentials() if (stored.url, stored.tenant) != (url, tenant)]
    store_credentials([*others, credential])
    terminal.say(f"Logged in to {url} as {me['name']}, of {me['tenant_name']}. The key is in {credentials_file()}.")
    return credential


def _asked(terminal: Terminal, question: str, option: str) -> str:
    if not terminal.can_ask:
        raise ClientError(f"Pass {option}, as there is no terminal to ask on.", "no_terminal")
    return terminal.ask(question)


def log_out(terminal: Terminal, url: str | None) -> None:
    url = url and server_url(url, "--url")
    stored = stored_credentials()
    forgotten = [credential for credential in stored if url in (None, credential.url)]
    store_credentials([credential for credential in stored if credential not in forgotten])
    terminal.say(*[f"Forgot the key for {credential.url}." for credential in forgotten] or ["No such key is stored."])
    terminal.result({"forgotten": [{"url": credential.url, "tenant": credential.tenant} for credential in forgotten]})
