"""l10n.toml: finding it, reading it with a message for each mistake, and writing it."""

import difflib
import json
import posixpath
import re
import textwrap
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from l10n_cli.credentials import UUID, server_url
from l10n_cli.errors import ClientError
from l10n_cli.formats import FORMATS, Format
from l10n_cli.repository import WILDCARD
from l10n_language.locales import Locale
from l10n_language.platforms import Spelling, read_locale

NAME = "l10n.toml"
LOCALE = "{locale}"
_TOP_SETTINGS = ("url", "tenant", "project", "locales", "state", "files")
_FILE_SETTINGS = (
    *("source", "translations", "format", "spelling", "names"),
    *("fallback", "duplicates", "syntax", "placeholder_pattern"),
)
_SYNTAXES = ("icu", "i18next", "ruby", "printf", "java-messageformat", "vue", "chrome", "none")


@dataclass(frozen=True, slots=True)
class FileRule:
    """One [[files]] table. Each * or ** in `source` stands for the same text in `translations`."""

    source: str
    translations: str
    format: Format
    spelling: Spelling = Spelling.BCP47
    names: Mapping[Locale, str] = field(default_factory=dict)
    fallback: str | None = None
    duplicates: str | None = None
    syntax: str | None = None
    placeholder_pattern: str | None = None


@dataclass(frozen=True, slots=True)
class Config:
    url: str
    tenant: str
    project: str
    locales: Sequence[Locale] | None  # None: the project's.
    files: Sequence[FileRule]
    state: str = "usable"


def find_root(start: Path) -> Path:
    """The nearest folder with an l10n.toml, no higher than the top of the git repository."""
    for folder in start, *start.parents:
        if (folder / NAME).exists():
            return folder
        if (folder / ".git").exists():
            break
    raise ClientError(f"There is no {NAME} here or above. Run `l10n init` at the top of the repository.", "no_config")


def parse_config(content: bytes) -> Config:
    try:
        top = _Table(tomllib.loads(content.decode("utf-8-sig")), _TOP_SETTINGS, NAME)
    except UnicodeDecodeError:
        raise ClientError(f"{NAME} is not in UTF-8. Save it as UTF-8.", "invalid_config") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = 'Text goes in straight quotes, and paths use /, as in source = "locales/en.json".'
        raise ClientError(f"{NAME} is not valid TOML: {error}. {advice}", "invalid_config") from None
    tables = top.values.get("files")
    if not (isinstance(tables, list) and tables and all(isinstance(table, dict) for table in tables)):
        raise top.error("it needs a [[files]] table, in double brackets, for each source file")
    rules = [
        _file_rule(_Table(table, _FILE_SETTINGS, f"{NAME}, [[files]] number {number}"))
        for number, table in enumerate(tables, 1)
    ]
    return Config(
        url=(url := top.text("url") or "") and server_url(url, f"{NAME}: url"),
        tenant=top.identifier("tenant") if "tenant" in top.values else "",
        project=top.identifier("project"),
        locales=_locales(top),
        files=rules,
        state=top.choice("state", ("usable", "approved")) or "usable",
    )


class _Table:
    def __init__(self, values: Mapping[str, object], known: Sequence[str], where: str) -> None:
        self.values, self._where = values, where
        for name in values:
            if name not in known:
                raise self.error(_why_unknown(name, known))

    def error(self, problem: str) -> ClientError:
        return ClientError(f"{self._where}: {problem}.", "invalid_config")

    def text(self, name: str) -> str | None:
        if not isinstance(value := self.values.get(name), str | None):
            raise self.error(f"{name} must be text in quotes")
        return value

    def required(self, name: str) -> str:
        if not (value := (self.text(name) or "").strip()):
            raise self.error(f"{name} is missing")
        return value

    def identifier(self, name: str) -> str:
        if not UUID.fullmatch(value := self.required(name)):
            raise self.error(f"{name} must be the {name}'s id, which is a UUID")
        return value.lower()

    def choice(self, name: str, choices: Collection[str]) -> str | None:
        if (value := self.text(name)) is not None and (value := value.strip().lower()) not in choices:
            raise self.error(f'{name} is "{value}", and must be one of: {", ".join(choices)}')
        return value

    def path(self, name: str) -> str:
        path = posixpath.normpath(self.required(name).replace("\\", "/"))
        if not path.isprintable():
            raise self.error(f"{name} has an invisible character. A backslash begins one, so write / between folders")
        if re.match(r"/|[A-Za-z]:|~/|\.\.(/|$)", path):
            raise self.error(f"{name} must be a path inside the folder of {NAME}, and relative to it")
        return path

    def locale(self, setting: str, tag: object) -> Locale:
        if not isinstance(tag, str) or (locale := read_locale(tag.strip())) is None:
            raise self.error(f'{setting} has "{tag}", which is not a locale such as "de" or "pt-BR"')
        return locale


def _why_unknown(name: str, known: Sequence[str]) -> str:
    if name in _TOP_SETTINGS:
        return f"{name} must stand above the first [[files]]"
    if name in _FILE_SETTINGS:
        return f"{name} must stand under a [[files]] line"
    if re.search("key|token|secret", name, re.IGNORECASE):
        return f"remove {name}, as no secret belongs in this file. Run `l10n login`, or set L10N_API_KEY"
    if close := difflib.get_close_matches(name.lower(), known, 1):
        return f"there is no setting {name}; write {close[0]}"
    return f"there is no setting {name}. The settings are: {', '.join(known)}"


def _locales(top: _Table) -> list[Locale] | None:
    if (tags := top.values.get("locales")) is None:
        return None
    if not isinstance(tags, list) or not tags:
        raise top.error('locales must be a list such as ["de", "pt-BR"]. Leave it out to follow the project\'s')
    return list({(locale := top.locale("locales", tag)).identity_key: locale for tag in tags}.values())


def _file_rule(table: _Table) -> FileRule:
    source, translations = table.path("source"), table.path("translations")
    if LOCALE not in translations or LOCALE in source:
        raise table.error(f"translations must have {LOCALE} where the locale goes, and source must not")
    if source.count("**") > 1 or any(re.search(r"[^/]\*\*|\*\*(?!/)", path) for path in (source, translations)):
        raise table.error("** stands for any folders, once and between slashes, as in src/**/messages.properties")
    if WILDCARD.findall(source) != WILDCARD.findall(translations):
        raise table.error("source and translations must have the same number of * and **, in the same order")
    table.required("format")
    names = table.values.get("names", {})
    if not isinstance(names, dict) or not all(
        isinstance(name, str) and re.fullmatch(r"\w[\w@+.-]*", name) for name in names.values()
    ):
        raise table.error('names must give each locale a plain name, as in names = { zh-Hans = "cn" }')
    return FileRule(
        source,
        translations,
        FORMATS[table.choice("format", FORMATS) or ""],
        Spelling(table.choice("spelling", list(Spelling)) or Spelling.BCP47),
        {table.locale("names", tag): name for tag, name in names.items()},
        table.choice("fallback", ("omit", "source")),
        table.choice("duplicates", ("refuse", "last")),
        table.choice("syntax", _SYNTAXES),
        table.text("placeholder_pattern"),
    )


def render_config(config: Config) -> bytes:
    lines = ["# Settings of the l10n command. It holds no secret, so commit it."]
    lines += [f"{name} = {_quoted(getattr(config, name))}" for name in ("url", "tenant", "project")]
    if config.locales:
        listed = textwrap.wrap(
            ", ".join(_quoted(locale.content_form) for locale in config.locales), 100, break_on_hyphens=False
        )
        lines += [f"locales = [{listed[0]}]"] if len(listed) == 1 else ["locales = [", *(f"  {x}" for x in listed), "]"]
    lines.append(f'state = {_quoted(config.state)}  # What `l10n pull` takes: "usable" or "approved".')
    for rule in config.files:
        settings = {"source": rule.source, "translations": rule.translations, "format": rule.format.name}
        settings |= {"spelling": rule.spelling} if rule.spelling is not Spelling.BCP47 else {}
        settings |= {name: value for name in _FILE_SETTINGS[5:] if (value := getattr(rule, name)) is not None}
        lines += ["", "[[files]]", *(f"{name} = {_quoted(value)}" for name, value in settings.items())]
        if rule.names:
            names = ", ".join(f"{locale.content_form} = {_quoted(name)}" for locale, name in rule.names.items())
            lines.append(f"names = {{ {names} }}")
    return "\n".join([*lines, ""]).encode()


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # For printable text, TOML's strings are JSON's.
