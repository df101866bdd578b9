"""Recognises the usual layouts of string files, and describes them as the rules of an l10n.toml."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from l10n_cli.config import LOCALE, FileRule
from l10n_cli.errors import ClientError
from l10n_cli.formats import FORMATS, Format
from l10n_cli.layout import plausible_locale, spelling_in
from l10n_cli.repository import MAX_FILE_BYTES, Repository
from l10n_cli.wildcards import with_wildcards
from l10n_language.locales import Locale
from l10n_language.platforms import Spelling, path_pattern, read_locale, spell_locale
from l10n_language.recognition import FORMAT_BY_EXTENSION, recognise_format

_ABOUT_LANGUAGE = re.compile(r"locale|lang|i18n|l10n|intl|translat|messages|strings|bundle|labels", re.IGNORECASE)
_ANDROID_TEXT = re.compile(rb"<(string|string-array|plurals)\s(?![^>]*translatable=.false)")


@dataclass(frozen=True, slots=True)
class Discovery:
    rules: list[FileRule]
    source_locale: Locale
    locales: list[Locale]
    # Files that stand where a translation would, under a name that is no locale or whose locale has a file already.
    unrecognised: list[str]


@dataclass(frozen=True, slots=True)
class _Candidate:
    rule: FileRule
    named: Locale | None  # The locale in the source's own path.
    files: dict[Locale, str]
    unrecognised: list[str]


def discover(repository: Repository, source_locale: Locale, *, exact: bool, given: Sequence[str] = ()) -> Discovery:
    """Unless `exact`, the source locale becomes the variant that the files name, such as en-US for en.

    With `given`, those files are the sources, wherever they are and whatever they are called.
    """
    for path in given:
        if not _is_string_file(repository, path):
            kinds = " ".join(sorted(FORMAT_BY_EXTENSION))
            raise ClientError(f"{path} must be a file below this folder, not a link, and end in one of: {kinds}")
    paths = None if given else {path for path in repository.app_files if _is_string_file(repository, path)}
    rivals: dict[str, list[_Candidate]] = defaultdict(list)
    for path in sorted(paths or given):
        if candidate := _candidate(repository, path, paths, source_locale):
            rivals[candidate.rule.translations].append(candidate)
    chosen = [min(group, key=lambda found: _rank(found, source_locale)) for group in rivals.values()]
    translated = {path for found in chosen for path in found.files.values()}
    chosen = [found for found in chosen if found.rule.source not in translated]
    if chosen and not exact:
        source_locale = Counter(found.named or source_locale for found in chosen).most_common(1)[0][0]
    locales = {locale.identity_key: locale for found in chosen for locale in found.files}
    locales.pop(source_locale.identity_key, None)
    recognised = translated | {found.rule.source for found in chosen}
    return Discovery(
        with_wildcards(repository, [found.rule for found in chosen]),
        source_locale,
        sorted(locales.values(), key=lambda locale: locale.content_form),
        sorted({path for found in chosen for path in found.unrecognised} - recognised),
    )


def _is_string_file(repository: Repository, path: str) -> bool:
    return (
        PurePosixPath(path).suffix in FORMAT_BY_EXTENSION
        and path.isprintable()
        and not re.search(r"[*\\{]", path)
        and (real := repository.real_path(path)) == repository.root / path
        and real.is_relative_to(repository.root)
        and real.is_file()
    )


def _candidate(repository: Repository, path: str, paths: set[str] | None, source_locale: Locale) -> _Candidate | None:
    """`paths` are the files to choose among. It is None where the user has chosen."""
    file = PurePosixPath(path)
    file_format = FORMATS[FORMAT_BY_EXTENSION[file.suffix]]
    pattern = path_pattern(path, file_format.kind, source_locale, file_format.dialect or "")
    named = pattern.locale_of(path)
    if paths and not (named.language == source_locale.language if named else _may_be_base(file, file_format)):
        return None
    with (repository.root / path).open("rb") as opened:
        content = opened.read(MAX_FILE_BYTES)
    if paths and file_format.kind == "android" and not _ANDROID_TEXT.search(content):
        return None
    file_format = FORMATS[recognise_format(file, content, source_locale) or file_format.name]
    pattern = path_pattern(path, file_format.kind, source_locale, file_format.dialect or "")
    choices = [pattern.before + LOCALE + pattern.after]
    if file.suffix == ".pot":
        names = [f"{LOCALE}.po", f"{LOCALE}/{file.stem}.po", *(f"{file.stem}{mark}{LOCALE}.po" for mark in "-_.")]
        choices += [str(file.parent / name) for name in names]
        choices.append(str(file.parent.parent / LOCALE / "LC_MESSAGES" / f"{file.stem}.po"))
    found = max(
        (
            _with_files(repository, FileRule(path, choice, file_format, pattern.spelling), named, paths)
            for choice in choices
        ),
        key=lambda candidate: len(candidate.files),
    )
    # A JSON, YAML, properties or XML file may be anything, so it needs a translation or a telling name.
    ambiguous = paths and file_format.name in ("json", "yaml", "properties", "android")
    telling = _ABOUT_LANGUAGE.search(path if named else file.name)
    return found if found.files or telling or not ambiguous else None


def _may_be_base(file: PurePosixPath, file_format: Format) -> bool:
    """Whether this is where the platform keeps source text under no locale's name."""
    if file_format.kind == "android":
        return file.parent.name == "values" and not file.stem.startswith("donottranslate")
    if file_format.kind == "properties":
        parts = file.stem.split("_")
        return not any(plausible_locale("_".join(parts[start:])) for start in range(1, len(parts)))
    return file.suffix == ".pot" or (file_format.kind.startswith("ios-") and file.parent.name == "Base.lproj")


def _with_files(repository: Repository, rule: FileRule, named: Locale | None, paths: set[str] | None) -> _Candidate:
    spelt: dict[str, Locale] = {}
    unrecognised = []
    for path in repository.matches(rule.translations.replace(LOCALE, "*")):
        if (not paths or path in paths) and path != rule.source and (name := spelling_in(rule.translations, path)):
            if locale := plausible_locale(name):
                spelt[name] = locale
            elif read_locale(name) or re.fullmatch("[a-z]{2}([-_][A-Za-z]{2,4})?", name):
                unrecognised.append(path)

    def fit(spelling: Spelling) -> int:
        return sum(spell_locale(locale, spelling) == name for name, locale in spelt.items())

    spelling = max([rule.spelling, Spelling.BCP47, Spelling.UNDERSCORE], key=fit)
    if rule.format.kind == "android":
        spelling = Spelling.ANDROID
    files: dict[str, tuple[Locale, str]] = {}
    for name, locale in sorted(spelt.items(), key=lambda pair: spell_locale(pair[1], spelling) != pair[0]):
        if files.setdefault(locale.identity_key, (locale, name))[1] != name:
            unrecognised.append(rule.translations.replace(LOCALE, name))
    names = {locale: name for locale, name in files.values() if spell_locale(locale, spelling) != name}
    found = {locale: rule.translations.replace(LOCALE, name) for locale, name in files.values()}
    return _Candidate(replace(rule, spelling=spelling, names=names), named, found, unrecognised)


def _rank(candidate: _Candidate, source_locale: Locale) -> int:
    """Of several files that could be the source of the same translations, the lowest is."""
    if (named := candidate.named) is None:
        return 0
    return 1 if named.identity_key == source_locale.identity_key else 2 if named.region in ("", "US") else 3
