"""Which files the rules of l10n.toml name: each source, and its translation into each locale."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from l10n_cli.config import LOCALE, NAME, FileRule
from l10n_cli.errors import ClientError
from l10n_cli.repository import WILDCARD, Repository, as_regex
from l10n_language import cldr
from l10n_language.locales import Locale
from l10n_language.platforms import read_locale, spell_locale


@dataclass(frozen=True, slots=True)
class Source:
    path: str
    translations: str  # With {locale}, and without *.
    rule: FileRule

    @property
    def fallback(self) -> str:
        """What a new translated file does about an untranslated string.

        Apple's runtime would show its key, and Java falls back only to a bundle whose name has no locale.
        """
        kind = self.rule.format.kind
        names_its_locale = spelling_in(self.translations, self.path) is not None
        needs_every_key = kind.startswith("ios-") or (kind == "properties" and names_its_locale)
        return self.rule.fallback or ("source" if needs_every_key else "omit")


@dataclass(frozen=True, slots=True)
class Target:
    source: Source
    locale: Locale
    path: str

    @property
    def tag(self) -> str:
        return self.locale.content_form


def spelling_in(translations: str, path: str) -> str | None:
    """What stands for {locale} in the path, if the path fits the pattern."""
    first, *rest = map(re.escape, translations.split(LOCALE))
    found = re.fullmatch(first + "([^/]+)" + r"(?:\1)".join(rest), path)
    return found and found[1]


@cache
def _living_languages() -> set[str]:
    return {name.partition("-")[0] for name in cldr.locale_names()}


def plausible_locale(spelt: str) -> Locale | None:
    """Most words of three letters, such as `app` and `dev`, are the code of some language. Those do not count."""
    locale = read_locale(spelt)
    return locale if locale and (len(locale.language) == 2 or locale.language in _living_languages()) else None


def find_sources(repository: Repository, rules: Iterable[FileRule]) -> list[Source]:
    """The first rule that names a file decides. A file that a * matches is no source if it translates another."""
    sources: dict[str, Source] = {}
    for rule in rules:
        if "*" not in rule.source:
            sources.setdefault(rule.source, Source(rule.source, rule.translations, rule))
            continue
        matched = [_expanded(rule, path) for path in repository.matches(rule.source)]
        if not matched:
            raise ClientError(f"{NAME}: no file matches {rule.source}.", "invalid_config")
        translated = {path for source in matched for path in files_on_disk(repository, source).values()}
        for source in matched:
            if source.path not in translated:
                sources.setdefault(source.path, source)
    return list(sources.values())


def _expanded(rule: FileRule, path: str) -> Source:
    found = re.fullmatch(as_regex(rule.source), path, re.IGNORECASE)
    parts = iter(found.groups() if found else ())
    return Source(path, WILDCARD.sub(lambda _: next(parts), rule.translations), rule)


def files_on_disk(repository: Repository, source: Source) -> dict[Locale, str]:
    """The source's translations, however their names spell the locale."""
    named = {name: locale for locale, name in source.rule.names.items()}
    return {
        locale: path
        for path in repository.matches(source.translations.replace(LOCALE, "*"))
        if path != source.path
        and (spelt := spelling_in(source.translations, path))
        and (locale := named.get(spelt) or plausible_locale(spelt))
    }


def find_targets(repository: Repository, sources: Sequence[Source], locales: Sequence[Locale]) -> list[Target]:
    """Leaves out a path that is a source, or that is only a link to another locale's file."""
    targets = [target for source in sources for target in _targets_of(repository, source, locales)]
    reserved = {str(repository.real_path(path)).casefold() for path in (NAME, *(source.path for source in sources))}
    owners: dict[str, Target] = {}
    real_paths = [(repository.real_path(target.path), target) for target in targets]
    for real, target in sorted(real_paths, key=lambda pair: pair[0] != repository.root / pair[1].path):
        if (place := str(real).casefold()) in reserved:
            continue
        if (owner := owners.setdefault(place, target)) is not target and real == repository.root / target.path:
            raise ClientError(
                f"{NAME}: {target.path} would hold both {owner.source.path} in {owner.tag} and {target.source.path} "
                f"in {target.tag}. Change translations, or tell them apart with names.",
                "invalid_config",
            )
    paths = {id(target) for target in owners.values()}
    return [target for target in targets if id(target) in paths and not _is_alias(repository, target)]


def _is_alias(repository: Repository, target: Target) -> bool:
    """A link such as no.json -> nb.json, even where the other locale is not in use here."""
    real = repository.real_path(target.path)
    if real == repository.root / target.path:
        return False
    others = files_on_disk(repository, target.source).values()
    return any(path != target.path and repository.root / path == real for path in others)


def _targets_of(repository: Repository, source: Source, locales: Sequence[Locale]) -> Iterable[Target]:
    names = {locale.identity_key: name for locale, name in source.rule.names.items()}
    existing: dict[str, str] | None = None
    for locale in locales:
        name = names.get(locale.identity_key)
        path = source.translations.replace(LOCALE, name or spell_locale(locale, source.rule.spelling))
        if not name and not (repository.root / path).exists():
            if existing is None:
                existing = {found.identity_key: at for found, at in files_on_disk(repository, source).items()}
            path = existing.get(locale.identity_key, path)
        yield Target(source, locale, path)
