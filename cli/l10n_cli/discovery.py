"""Recognises the usual layouts of string files, and describes them as the rules of an l10n.toml."""

import json
import os
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from l10n_cli.config import LOCALE, FileRule
from l10n_cli.formats import FORMATS, Format
from l10n_cli.layout import find_sources, plausible_locale, spelling_in
from l10n_cli.repository import MAX_FILE_BYTES, Repository
from l10n_language.locales import Locale
from l10n_language.platforms import Spelling, is_named_by, path_pattern, read_locale, spell_locale

_NOT_THE_APP = {
    *("node_modules", "bower_components", "vendor", "third_party", "Pods", "Carthage", "venv", "site-packages"),
    *("test", "tests", "__tests__", "spec", "fixtures", "testdata", "androidTest"),
}
# Below src these are ordinary names, such as a Java package's.
_BUILD_OUTPUT = {"build", "_build", "dist", "target", "out", "obj", "bin", "tmp", "coverage", "DerivedData"}
_BY_EXTENSION = {
    **{f".{name}": name for name in ("json", "arb", "yaml", "properties", "strings", "stringsdict", "po")},
    ".yml": "yaml",
    ".xml": "android",
    ".pot": "po",
}
_ABOUT_LANGUAGE = re.compile(r"locale|lang|i18n|l10n|intl|translat|messages|strings|bundle|labels", re.IGNORECASE)
_ANDROID_TEXT = re.compile(rb"<(string|string-array|plurals)\s(?![^>]*translatable=.false)")
_FIRST_YAML_KEY = re.compile(rb"^(?:\xef\xbb\xbf)?:?[\"']?([\w-]+)[\"']?:", re.MULTILINE)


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


def discover(repository: Repository, source_locale: Locale, *, exact: bool) -> Discovery:
    """Unless `exact`, the source locale becomes the variant that the files name, such as en-US for en."""
    paths = {path for path in _listing(repository.root) if _belongs_to_app(repository, path)}
    rivals: dict[str, list[_Candidate]] = defaultdict(list)
    for path in sorted(paths):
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
        _with_wildcards(repository, [found.rule for found in chosen]),
        source_locale,
        sorted(locales.values(), key=lambda locale: locale.content_form),
        sorted({path for found in chosen for path in found.unrecognised} - recognised),
    )


def _listing(root: Path) -> Iterable[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "-z"]
    try:
        return os.fsdecode(subprocess.run(command, cwd=root, capture_output=True, check=True).stdout).split("\0")
    except (OSError, subprocess.CalledProcessError):  # No git, or not a repository of it.
        return _walk(root)


def _walk(root: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in _NOT_THE_APP and not name.startswith(".")]
        yield from (Path(folder, name).relative_to(root).as_posix() for name in names)


def _belongs_to_app(repository: Repository, path: str) -> bool:
    if PurePosixPath(path).suffix not in _BY_EXTENSION or not path.isprintable() or re.search(r"[*\\{]", path):
        return False
    folders = path.split("/")[:-1]
    above_src = folders[: folders.index("src")] if "src" in folders else folders
    return (
        not any(name in _NOT_THE_APP or name.startswith(".") for name in folders)
        and _BUILD_OUTPUT.isdisjoint(above_src)
        and (real := repository.real_path(path)) == repository.root / path
        and real.is_file()
    )


def _candidate(repository: Repository, path: str, paths: set[str], source_locale: Locale) -> _Candidate | None:
    file = PurePosixPath(path)
    file_format = FORMATS[_BY_EXTENSION[file.suffix]]
    pattern = path_pattern(path, file_format.kind, source_locale, file_format.dialect or "")
    named = pattern.locale_of(path)
    if not (named.language == source_locale.language if named else _may_be_base(file, file_format)):
        return None
    with (repository.root / path).open("rb") as opened:
        content = opened.read(MAX_FILE_BYTES)
    if file_format.kind == "android" and not _ANDROID_TEXT.search(content):
        return None
    file_format = _refined(file_format, file, content, source_locale)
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
    ambiguous = file_format.name in ("json", "yaml", "properties", "android")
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


def _refined(file_format: Format, file: PurePosixPath, content: bytes, source_locale: Locale) -> Format:
    if file_format.name == "json":
        if file.name == "messages.json" and file.parent.parent.name == "_locales":
            return FORMATS["chrome"]
        fields = _fields_of_every_entry(content)
        if "defaultMessage" in fields:
            return FORMATS["formatjs"]
        if "message" in fields and file.name == "messages.json":
            return FORMATS["chrome"]
    if file_format.name == "yaml":
        roots = _FIRST_YAML_KEY.findall(content)
        if len(roots) == 1 and is_named_by(source_locale, roots[0].decode()):
            return FORMATS["rails"]
    return file_format


def _fields_of_every_entry(content: bytes) -> set[str]:
    try:
        return set.intersection(*(set(entry.keys()) for entry in json.loads(content).values()))
    except (ValueError, AttributeError, TypeError, RecursionError):  # Not an object of objects.
        return set()


def _with_files(repository: Repository, rule: FileRule, named: Locale | None, paths: set[str]) -> _Candidate:
    spelt: dict[str, Locale] = {}
    unrecognised = []
    for path in repository.matches(rule.translations.replace(LOCALE, "*")):
        if path in paths and path != rule.source and (name := spelling_in(rule.translations, path)):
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


def _with_wildcards(repository: Repository, rules: Sequence[FileRule]) -> list[FileRule]:
    """Joins the rules for a folder of namespaces into one, if it names just the same files."""
    groups: dict[tuple[str, str, Format], list[FileRule]] = defaultdict(list)
    for rule in rules:
        file = PurePosixPath(rule.source)
        if rule.translations.endswith(f"/{file.name}") and rule.format.kind != "android":
            wild = f"*{file.suffix}"
            groups[str(file.with_name(wild)), rule.translations.removesuffix(file.name) + wild, rule.format] += [rule]
        else:
            groups[rule.source, rule.translations, rule.format] += [rule]
    joined = []
    for (source, translations, _), group in groups.items():
        first = next((rule for rule in group if rule.spelling is not Spelling.BCP47), group[0])
        names = {locale: name for rule in group for locale, name in rule.names.items()}
        wildcard = replace(first, source=source, translations=translations, names=names)
        same = len(group) > 1 and len(find_sources(repository, [wildcard])) == len(group)
        joined += [wildcard] if same else group
    return joined
