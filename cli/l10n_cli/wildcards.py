"""Keeps a new l10n.toml short: rules that differ only in a name or in their folders become one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePosixPath

from l10n_cli.config import LOCALE, FileRule
from l10n_cli.layout import find_sources
from l10n_cli.repository import Repository
from l10n_language.platforms import Spelling, spell_locale

_FEWEST_MODULES = 3


def with_wildcards(repository: Repository, rules: Sequence[FileRule]) -> list[FileRule]:
    by_name = []
    for group in _grouped(rules, _any_name):
        by_name += _joined(repository, group, *_any_name(group[0])) if len(group) > 1 else group
    by_folder = []
    for group in _grouped(by_name, lambda rule: _split(rule)[1:]):
        by_folder += _joined(repository, group, *_any_folder(group)) if len(group) >= _FEWEST_MODULES else group
    return by_folder


def _grouped(rules: Sequence[FileRule], shape: Callable[[FileRule], Hashable]) -> list[list[FileRule]]:
    groups = defaultdict(list)
    for rule in rules:
        groups[shape(rule), rule.format].append(rule)
    return list(groups.values())


def _any_name(rule: FileRule) -> tuple[str, str]:
    """For a folder of namespaces. Android's folders also hold colours and sizes."""
    file = PurePosixPath(rule.source)
    if not rule.translations.endswith(f"/{file.name}") or rule.format.kind == "android":
        return rule.source, rule.translations
    wild = f"*{file.suffix}"
    return str(file.with_name(wild)), rule.translations.removesuffix(file.name) + wild


def _shared_start(paths: Sequence[Sequence[str]]) -> list[str]:
    return [names[0] for names in takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False))]


def _split(rule: FileRule) -> tuple[list[str], str, str]:
    """The folders that hold both the source and its translations, and the rest of each."""
    source, translations = rule.source.split("/"), rule.translations.split("/")
    folders = _shared_start([source, translations])
    return folders, "/".join(source[len(folders) :]), "/".join(translations[len(folders) :])


def _any_folder(group: Sequence[FileRule]) -> tuple[str, str]:
    places = [_split(rule)[0] for rule in group]
    above = _shared_start(places)
    below = _shared_start([place[len(above) :][::-1] for place in places])[::-1]
    folders, (_, source, translations) = "/".join([*above, "**", *below]), _split(group[0])
    return f"{folders}/{source}", f"{folders}/{translations}"


def _joined(repository: Repository, group: list[FileRule], source: str, translations: str) -> list[FileRule]:
    """One rule, if it names just the same files; otherwise the group as it is."""
    first = next((rule for rule in group if rule.spelling is not Spelling.BCP47), group[0])
    names = {locale: name for rule in group for locale, name in rule.names.items()}
    wildcard = replace(first, source=source, translations=translations, names=names)
    loses_a_file = any(
        (own := rule.names.get(locale) or spell_locale(locale, rule.spelling)) != name
        and repository.matches(rule.translations.replace(LOCALE, own))
        for rule in group
        for locale, name in names.items()
    )
    apart, together = ({found.path for found in find_sources(repository, rules)} for rules in (group, [wildcard]))
    return [wildcard] if apart == together and not loses_a_file else group
