"""What most commands work on: a repository, its l10n.toml, and the project on the server."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from l10n_cli.config import NAME, find_root, parse_config
from l10n_cli.connection import Connection
from l10n_cli.credentials import environment_url, find_credential, setting
from l10n_cli.errors import ClientError, Exit, RefusedError, ServerUnusableError
from l10n_cli.layout import Source, Target, find_sources, find_targets
from l10n_cli.project import Project
from l10n_cli.repository import Repository
from l10n_cli.terminal import Terminal
from l10n_language.locales import Locale
from l10n_language.platforms import read_locale

_TRANSFERS_AT_ONCE = 4


class _HasPath(Protocol):
    @property
    def path(self) -> str: ...


Item = TypeVar("Item")
File = TypeVar("File", bound=_HasPath)
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Failure:
    """Why one file was left out."""

    path: str
    line: int | None
    code: str
    message: str


def typed_locales(given: Sequence[str]) -> list[Locale]:
    """The values of a repeatable --locale, each of which may list several."""
    locales = {}
    for tag in " ".join(given).replace(",", " ").split():
        if (locale := read_locale(tag)) is None:
            raise ClientError(f'"{tag}" is not a locale such as de or pt-BR.', "locale_ill_formed")
        locales[locale.identity_key] = locale
    return list(locales.values())


def in_parallel(
    connection: Connection, terminal: Terminal, label: str, items: Sequence[Item], work: Callable[[Item], Result]
) -> list[Result]:
    """The results, in the order of the items. After an error or Ctrl-C, no more are begun."""
    with ThreadPoolExecutor(_TRANSFERS_AT_ONCE) as pool, terminal.progress(label, len(items)) as show:
        futures = [pool.submit(work, item) for item in items]
        try:
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                show(done, "")
        except BaseException:
            connection.stopping.set()
            pool.shutdown(cancel_futures=True)
            raise
    return [future.result() for future in futures]


class Checkout:
    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.repository = Repository(find_root(Path.cwd()))
        self.config = parse_config((self.repository.root / NAME).read_bytes())
        url, tenant = environment_url() or self.config.url, setting("L10N_TENANT").lower() or self.config.tenant
        self.connection = Connection(find_credential(url, tenant))
        self.project = Project(self.connection, self.config.project)
        self.failures: list[Failure] = []
        try:
            self.record = self.project.record()
        except RefusedError as error:
            if error.status != 404:
                raise
            raise ClientError(
                f"Tenant {self.connection.tenant} at {self.connection.url} has no project {self.config.project}. "
                f"Check {NAME}, L10N_URL and L10N_TENANT, or make a project with `l10n init --force`.",
                "project_not_found",
            ) from None

    def sources(self, paths: Sequence[Path] = ()) -> list[Source]:
        """All of them, or those that the user named."""
        sources = find_sources(self.repository, self.config.files)
        by_place = {self.repository.real_path(source.path): source for source in sources}
        if unknown := [path for path in paths if path.resolve() not in by_place]:
            advice = "To choose a translated file, name its source and pass --locale."
            raise ClientError(f"{unknown[0]} is not a source in {NAME}. {advice}", "not_a_source")
        return [by_place[path.resolve()] for path in dict.fromkeys(paths)] or sources

    def locales(self, given: Sequence[str] = ()) -> list[Locale]:
        """Those that the user named, or else those of l10n.toml, or else the project's."""
        locales = typed_locales(given) or self.config.locales or self.project.target_locales()
        source = read_locale(self.record["source_locale"])
        return [locale for locale in locales if not source or locale.identity_key != source.identity_key]

    def required_locales(self, given: Sequence[str]) -> list[Locale]:
        if not (locales := self.locales(given)):
            raise ClientError(f'There is no locale to translate into. Add locales = ["de"] to {NAME}.', "no_locales")
        return locales

    def targets(self, sources: Sequence[Source], locales: Sequence[Locale]) -> list[Target]:
        paths = {source.path for source in sources}
        every = find_targets(self.repository, self.sources(), locales)
        return [target for target in every if target.source.path in paths]

    def pushed(self, sources: Sequence[Source], stored: Mapping[str, object]) -> list[Source]:
        """Those that the server has. Each other is a failure."""
        for source in sources:
            if source.path not in stored:
                self.fail(source.path, ClientError("The server does not have it. Run `l10n push`.", "not_pushed"))
        return [source for source in sources if source.path in stored]

    def read_source(self, source: Source) -> bytes:
        if (content := self.repository.read(source.path)) is None:
            raise ClientError(f"There is no such file. If it has moved, change {NAME}.", "file_missing")
        return content

    def each(self, label: str, items: Sequence[Item], work: Callable[[Item], Result]) -> list[Result]:
        return in_parallel(self.connection, self.terminal, label, items, work)

    def each_file(self, label: str, files: Sequence[File], work: Callable[[File], Result | None]) -> list[Result]:
        """A file that fails is recorded, and does not stop the others."""

        def attempt(file: File) -> Result | None:
            try:
                return work(file)
            except ServerUnusableError:
                raise
            except ClientError as error:
                self.fail(file.path, error)
            except OSError as error:
                self.fail(file.path, ClientError(f"{error.strerror}.", "file_error"))
            return None

        return [result for result in self.each(label, files, attempt) if result is not None]

    def fail(self, path: str, error: ClientError) -> None:
        line = error.line if isinstance(error, RefusedError) else None
        self.failures.append(Failure(path, line or None, error.code, str(error)))

    def finish(self, result: Mapping[str, object], *, faults_found: bool = False) -> Exit:
        failures = sorted(self.failures, key=lambda failure: failure.path)
        for failure in failures:
            place = f"{failure.path}:{failure.line}" if failure.line else failure.path
            self.terminal.note(f"{place}: error: {failure.message}", colour="red")
        self.terminal.result({**result, "failures": failures})
        return Exit.FAILED if failures else Exit.FAULTS_FOUND if faults_found else Exit.DONE
