from pathlib import Path
from typing import Annotated

import typer

from l10n_cli.commands.options import AsJson, Url, Yes
from l10n_cli.terminal import Terminal


def init(
    url: Url = None,
    name: Annotated[str | None, typer.Option(help="The new project's name. Default: the folder's.")] = None,
    workspace: Annotated[str | None, typer.Option(help="The slug or id of the workspace to create it in.")] = None,
    project: Annotated[str | None, typer.Option(help="The slug or id of an existing project to link to.")] = None,
    source: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Take this source file, and search for no other.")
    ] = None,
    source_locale: Annotated[str | None, typer.Option(help="What the app is written in. Default: English.")] = None,
    locale: Annotated[
        list[str] | None, typer.Option("--locale", "-l", metavar="TAGS", help="More locales, as in de,pt-BR.")
    ] = None,
    yes: Yes = False,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing l10n.toml.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find the string files, create a project, and write l10n.toml.

    It knows the layouts of i18next, FormatJS, Rails, Java, Android, Apple, Flutter, gettext and Chrome. It passes over
    dependencies, build output, tests and what git ignores.
    """
    from l10n_cli import init as work

    options = work.InitOptions(url, name, workspace, project, source or (), source_locale, locale or (), yes, force)
    work.init(Terminal(as_json), options)


def login(
    url: Url = None,
    tenant: Annotated[str | None, typer.Option(metavar="ID", help="The tenant. Default: L10N_TENANT.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check an API key, and store it for one server.

    The key is asked for, or read from standard input, or taken from L10N_API_KEY if L10N_URL names the same server.
    """
    from l10n_cli.login import log_in

    terminal = Terminal(as_json)
    credential = log_in(terminal, url, tenant)
    terminal.result({"url": credential.url, "tenant": credential.tenant})


def logout(
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="Only this server's.")] = None,
    as_json: AsJson = False,
) -> None:
    """Forget stored keys. They stay valid until they are revoked."""
    from l10n_cli.login import log_out

    log_out(Terminal(as_json), url)
