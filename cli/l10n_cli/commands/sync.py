from typing import Annotated, Literal

import typer

from l10n_cli.commands.options import AsJson, DryRun, Locales, Sources, Yes, open_checkout


def push(
    sources: Sources = None,
    locale: Locales = None,
    translations: Annotated[bool, typer.Option("--translations", help="Send every translated file too.")] = False,
    state: Annotated[
        Literal["draft", "reviewed", "approved"],
        typer.Option(help="The state for translations, as far as your permissions and QA allow."),
    ] = "draft",
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="With --translations: replace texts that were edited on the server.")
    ] = False,
    carry_renames: Annotated[
        bool, typer.Option("--carry-renames", help="A key that was only renamed keeps its translations.")
    ] = False,
    prune: Annotated[bool, typer.Option("--prune", help="Delete the project's files that l10n.toml lacks.")] = False,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Send changed sources and, the first time, their translations.

    It asks before it changes or removes most of a file's strings. Off a terminal that needs --yes.
    """
    from l10n_cli.push import Push, PushOptions

    if overwrite and not translations:
        raise typer.BadParameter("It goes with --translations.", param_hint="--overwrite")
    options = PushOptions(
        sources or (), locale or (), translations, state, overwrite, carry_renames, prune, dry_run, yes
    )
    raise typer.Exit(Push(open_checkout(as_json), options).run())


def pull(
    sources: Sources = None,
    locale: Locales = None,
    state: Annotated[
        Literal["usable", "approved"] | None, typer.Option(help="Which translations. Default: as in l10n.toml.")
    ] = None,
    release: Annotated[
        str | None, typer.Option(metavar="ID", help='Take the texts of a release, or of "latest".')
    ] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Write the translations where the app expects them.

    In an existing file only changed strings move. A text that the server has never seen is kept, and named.
    """
    from l10n_cli.pull import Pull, PullOptions

    options = PullOptions(sources or (), locale or (), state, release, dry_run)
    raise typer.Exit(Pull(open_checkout(as_json), options).run())
