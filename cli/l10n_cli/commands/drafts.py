from typing import Annotated

import typer

from l10n_cli.commands.options import AsJson, Locales, Sources, open_checkout


def translate(
    sources: Sources = None,
    locale: Locales = None,
    outdated: Annotated[bool, typer.Option("--outdated", help="Also replace outdated translations.")] = False,
    retry_failed: Annotated[bool, typer.Option("--retry-failed", help="Also try what has failed before.")] = False,
    no_wait: Annotated[bool, typer.Option("--no-wait", help="Leave the job running on the server.")] = False,
    follow: Annotated[bool, typer.Option("--follow", help="Show the newest job, and start none.")] = False,
    cancel: Annotated[bool, typer.Option("--cancel", help="Stop the newest job. Its drafts stay.")] = False,
    as_json: AsJson = False,
) -> None:
    """Draft untranslated strings with AI.

    It shows the progress and the tokens spent. Ctrl-C stops the job, and its drafts stay. Exits with 1 if a string
    failed, and with 3 if the job has paused, as it does at the daily cap.
    """
    from l10n_cli import translate as work

    checkout = open_checkout(as_json)
    if follow or cancel:
        raise typer.Exit(work.follow(checkout, cancel=cancel))
    options = work.TranslateOptions(sources or (), locale or (), outdated, retry_failed, not no_wait)
    raise typer.Exit(work.translate(checkout, options))
