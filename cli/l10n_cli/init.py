"""From a repository to a project on the server and an l10n.toml."""

import itertools
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from l10n_cli import replies
from l10n_cli.checkout import in_parallel, typed_locales
from l10n_cli.config import NAME, Config, FileRule, render_config
from l10n_cli.connection import Connection
from l10n_cli.credentials import UUID, NoCredentialError, environment_url, find_credential, server_url, setting
from l10n_cli.discovery import Discovery, discover
from l10n_cli.errors import ClientError, RefusedError, ServerUnusableError
from l10n_cli.layout import Source, find_sources
from l10n_cli.login import log_in
from l10n_cli.project import Project
from l10n_cli.repository import Repository
from l10n_cli.terminal import Terminal, counted, shortened
from l10n_language.locales import Locale, parse_locale

_DEFAULT_WORKSPACE = "default"


@dataclass(frozen=True, slots=True)
class InitOptions:
    url: str | None
    name: str | None
    workspace: str | None
    project: str | None
    sources: Sequence[Path]
    source_locale: str | None
    locales: Sequence[str]
    yes: bool
    force: bool


def init(terminal: Terminal, options: InitOptions) -> None:
    repository = Repository(Path.cwd())
    if (repository.root / NAME).is_symlink() or ((old := repository.read(NAME)) is not None and not options.force):
        raise ClientError(f"{NAME} exists. Run `l10n push`, or start again with --force.", "config_exists")
    if not (options.yes or terminal.can_ask):
        raise ClientError("There is no terminal to ask on. Pass --yes to accept what is found.", "no_terminal")
    connection = _connect(terminal, options)
    record = _existing_project(connection, options.project) if options.project else None
    given = typed_locales([record["source_locale"] if record else options.source_locale or ""])
    found = _discover(terminal, repository, given[0] if given else None, options.sources)
    locales, name = [*found.locales, *typed_locales(options.locales)], options.name or repository.root.name
    if not options.yes:
        if not locales:
            locales = typed_locales([terminal.ask("Locales to translate into, such as de pt-BR", "")])
        if not (record or options.name):
            name = terminal.ask("Project name", name)
        if not terminal.confirm(f"Set this up on {connection.url}?", default=True):
            raise ClientError("Nothing was changed.", "declined")
    locales = list({locale.identity_key: locale for locale in locales}.values())

    created = record is None
    record = record or _create_project(connection, name, options.workspace, found.source_locale)
    project = Project(connection, record["id"])
    rules = _rehearse(terminal, repository, project, found.rules)
    config = Config(connection.url, connection.tenant, project.id, locales or None, rules)
    repository.replace(NAME, old, render_config(config))
    terminal.say(f"{'Created' if created else 'Linked to'} the project {record['slug']}, and wrote {NAME}.")
    terminal.say("Next: l10n push", colour="green")
    if not locales:
        terminal.say(f'To translate it, put a line such as locales = ["de", "pt-BR"] at the top of {NAME}.')
    terminal.result(
        {
            "project": project.id,
            "created": created,
            "source_locale": found.source_locale.content_form,
            "locales": [locale.content_form for locale in locales],
            "files": [{"source": r.source, "translations": r.translations, "format": r.format.name} for r in rules],
            "unrecognised": found.unrecognised,
        }
    )


def _connect(terminal: Terminal, options: InitOptions) -> Connection:
    url = server_url(options.url, "--url") if options.url else environment_url()
    try:
        return Connection(find_credential(url, setting("L10N_TENANT").lower()))
    except NoCredentialError:
        if options.yes:
            raise
        return Connection(log_in(terminal, url, None))


def _passed_over(repository: Repository, found: Discovery) -> list[str]:
    """What a developer would expect to be found, and why it is not."""
    notes = []
    if catalogs := [path for path in repository.app_files if path.endswith(".xcstrings")]:
        notes.append(f"{catalogs[0]} is a string catalog. L10n reads .strings and .stringsdict files, but not those.")
    translated = [path for path in repository.app_files if path.endswith(".po")]
    if translated and not any(rule.format.kind == "po" for rule in found.rules):
        notes.append(f"{translated[0]} has no template. Make a .pot with xgettext, or with makemessages --keep-pot.")
    return notes


def _discover(terminal: Terminal, repository: Repository, locale: Locale | None, sources: Sequence[Path]) -> Discovery:
    given = [Path(os.path.relpath(path)).as_posix() for path in sources]
    found = discover(repository, locale or parse_locale("en"), exact=locale is not None, given=given)
    if not given:
        terminal.note(*_passed_over(repository, found))
    if not found.rules:
        raise ClientError(
            f"No string files in {found.source_locale.content_form} were found here, such as locales/en.json, "
            "config/locales/en.yml, res/values/strings.xml, en.lproj/Localizable.strings, messages.properties or a "
            ".pot file. Dependencies, tests and build output do not count. Name the file with --source or, if the app "
            "is written in another language, pass --source-locale.",
            "nothing_found",
        )
    terminal.table([(rule.source, rule.format.name, f"-> {rule.translations}") for rule in found.rules], left=3)
    tags = ", ".join(locale.content_form for locale in found.locales)
    source = found.source_locale.content_form
    terminal.say(
        f"Written in {source}, and translated into {counted(len(found.locales), 'locale')}{tags and ': '}{tags}."
    )
    if found.unrecognised:
        advice = f'To use one, add its locale to locales in {NAME}, and a line such as names = {{ zh-Hans = "cn" }}.'
        terminal.note(f"These files were left out, as their names are no locale of their own. {advice}")
        terminal.note(*shortened([f"  {path}" for path in found.unrecognised]))
    return found


def _existing_project(connection: Connection, given: str) -> replies.ProjectRecord:
    if UUID.fullmatch(given):
        return Project(connection, given).record()
    projects: list[replies.ProjectRecord] = [
        p for p in connection.pages("/v1/projects", "projects") if p["slug"] == given
    ]
    if len(projects) != 1:
        problem = f'You can read {counted(len(projects), "project")} with the slug "{given}". Pass the id instead.'
        raise ClientError(problem, "project_not_found")
    return projects[0]


def _create_project(connection: Connection, name: str, workspace: str | None, locale: Locale) -> replies.ProjectRecord:
    """Never takes over a project of the same name, whose files another repository may own."""
    slug = re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")[:55]
    slug = slug if len(slug) > 1 else "project"
    try:
        body = {
            "workspace_id": _workspace_id(connection, workspace),
            "name": name,
            "source_locale": locale.content_form,
        }
        slugs = itertools.chain([slug], (f"{slug}-{number}" for number in itertools.count(2)))
        taken = {project["slug"] for project in connection.pages("/v1/projects", "projects")}
        body["slug"] = next(free for free in slugs if free not in taken)
        created: replies.ProjectRecord = connection.ask("POST", "/v1/projects", body=body)
    except RefusedError as error:
        if error.code != "forbidden":
            raise
        problem = "This key may not create projects. Use an administrator's, or link to one with --project."
        raise ClientError(problem, error.code) from None
    return created


def _workspace_id(connection: Connection, given: str | None) -> str:
    workspaces: list[replies.Named] = list(connection.pages("/v1/workspaces", "workspaces"))
    wanted = given or (workspaces[0]["slug"] if len(workspaces) == 1 else _DEFAULT_WORKSPACE)
    for workspace in workspaces:
        if wanted in (workspace["id"], workspace["slug"]):
            return workspace["id"]
    if workspaces:
        slugs = ", ".join(workspace["slug"] for workspace in workspaces)
        raise ClientError(f"Choose a workspace with --workspace: {slugs}.", "workspace_not_found")
    return str(connection.ask("POST", "/v1/workspaces", body={"slug": wanted, "name": wanted.capitalize()})["id"])


def _rehearse(terminal: Terminal, repository: Repository, project: Project, rules: list[FileRule]) -> list[FileRule]:
    """Has the server read each source, so that the first push holds no surprise."""

    def refusal(source: Source) -> ClientError | None:
        try:
            project.upload(source, repository.read(source.path) or b"", dry_run=True)
        except ServerUnusableError:
            raise
        except ClientError as error:
            return error
        return None

    sources, repeating = find_sources(repository, rules), set()
    for source, error in zip(
        sources, in_parallel(project.connection, terminal, "Reading", sources, refusal), strict=True
    ):
        place = f"{source.path}:{error.line}" if isinstance(error, RefusedError) and error.line else source.path
        if error and error.code == "duplicate_key":
            repeating.add(source.rule.source)
            terminal.note(f'{place}: a key is repeated. {NAME} says duplicates = "last", so the last text counts.')
        elif error and error.code != "forbidden":
            terminal.note(f"{place}: `l10n push` will not take this file: {error}")
    return [replace(rule, duplicates="last") if rule.source in repeating else rule for rule in rules]
