"""How platforms spell locales, and the path at which an app expects each translated file."""

import re
from dataclasses import dataclass
from enum import StrEnum

from l10n_language.errors import LanguageError
from l10n_language.locales import Locale, parse_locale


class Spelling(StrEnum):
    BCP47 = "bcp47"  # pt-BR, sr-Latn
    UNDERSCORE = "underscore"  # pt_BR, sr_Latn: Java, Flutter, Symfony
    GETTEXT = "gettext"  # pt_BR, sr@latin
    ANDROID = "android"  # pt-rBR, b+sr+Latn
    CHROME = "chrome"  # pt_BR, zh_TW: no scripts


_USUAL_SCRIPTS = {"zh": "Hans", "sr": "Cyrl"}
_CHINESE_REGIONS = {"Hans": "CN", "Hant": "TW"}
_MODIFIERS = {"latin": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva"}
_ANDROID_LANGUAGES = {"he": "iw", "id": "in", "yi": "ji"}  # Before version 15 it finds only these old codes.
_ANDROID_LOCALE = re.compile(r"b\+[A-Za-z0-9+]+|(?!car\b)[a-z]{2,3}(?:-r[A-Z]{2})?(?=-|$)")
_ANDROID_FOLDER = re.compile(r"values(?:-mcc\d+)?(?:-mnc\d+)?(?=-|$)")
_NAME_BOUNDARY = re.compile(r"[._-]")


def read_locale(spelt: str) -> Locale | None:
    """The locale for any platform's spelling (`pt_BR`, `zh-rTW`, `b+sr+Latn`, `sr@latin`, `zh`), if it is one."""
    name, _, modifier = spelt.partition("@")
    name = re.sub(r"-r([A-Z]{2})$", r"-\1", name.removeprefix("b+").removesuffix(".UTF-8"))
    language, *rest = re.split(r"[-_+]", name)
    if script := _MODIFIERS.get(modifier.lower()):
        rest.insert(0, script)
    elif modifier and modifier != "euro":
        rest.append(modifier)
    if not rest and language.lower() in _USUAL_SCRIPTS:
        rest = [_USUAL_SCRIPTS[language.lower()]]
    try:
        return parse_locale("-".join([language, *rest]))
    except LanguageError:
        return None


def is_named_by(locale: Locale, spelt: str) -> bool:
    """Whether a file that calls itself `spelt` is in this locale. Either may leave the region out."""
    named = read_locale(spelt)
    if named is None or named.script != locale.script or (named.region and locale.region not in ("", named.region)):
        return False
    return named.language == locale.language or {named.language, locale.language} in ({"no", "nb"}, {"tl", "fil"})


def spell_locale(locale: Locale, spelling: Spelling) -> str:
    language, *rest = locale.content_form.split("-")
    script = rest[0] if rest and rest[0] == locale.script else ""
    if spelling is Spelling.ANDROID:
        language = _ANDROID_LANGUAGES.get(language, language)
        if len(language) == 2 and (not rest or (rest == [locale.region] and locale.region.isalpha())):
            return "-r".join([language, *rest])
        return "+".join(["b", language, *rest])
    if spelling in (Spelling.CHROME, Spelling.GETTEXT) and script:
        region = locale.region or (_CHINESE_REGIONS.get(script, "") if language == "zh" else "")
        plain = "_".join(filter(None, [language, region]))
        if spelling is Spelling.CHROME:
            return plain
        if modifier := next((name for name, code in _MODIFIERS.items() if code == script), None):
            implied = read_locale(plain)
            return plain if implied and implied.script == script else f"{plain}@{modifier}"
    return ("-" if spelling is Spelling.BCP47 else "_").join([language, *rest])


@dataclass(frozen=True, slots=True)
class PathPattern:
    """The paths of one source's translations: a locale, spelt one way, between two fixed parts."""

    before: str
    after: str
    spelling: Spelling

    def path_for(self, locale: Locale) -> str:
        return self.before + spell_locale(locale, self.spelling) + self.after

    def locale_of(self, path: str) -> Locale | None:
        """Takes any spelling, so that it finds the names that a repository already uses."""
        if not (path.startswith(self.before) and path[len(self.before) :].endswith(self.after)):
            return None
        spelt = path[len(self.before) : len(path) - len(self.after)]
        if self.spelling is Spelling.ANDROID and not _ANDROID_LOCALE.fullmatch(spelt):
            return None
        return read_locale(spelt)


def path_pattern(source_path: str, kind: str, source_locale: Locale, dialect: str = "") -> PathPattern:
    """Where the source's path names its language, the translations name theirs in the same place.

    Otherwise the platform's convention decides, and where there is none, a folder for each locale beside the source.
    """
    folder, name = source_path[: source_path.rfind("/") + 1], source_path.rpartition("/")[2]
    parent = folder.removesuffix("/").rpartition("/")[2]
    above = folder[: max(len(folder) - len(parent) - 1, 0)]
    stem, dot, extension = name.rpartition(".") if "." in name else (name, "", "")
    if kind == "android":
        if (values := _ANDROID_FOLDER.match(parent)) is None:
            return PathPattern(f"{folder}values-", f"/{name}", Spelling.ANDROID)
        qualifiers = parent[values.end() :]
        if own := _ANDROID_LOCALE.match(qualifiers, 1):
            qualifiers = qualifiers[own.end() :]
        return PathPattern(f"{above}{values[0]}-", f"{qualifiers}/{name}", Spelling.ANDROID)
    if kind.startswith("ios-"):
        return PathPattern(above if parent.endswith(".lproj") else folder, f".lproj/{name}", Spelling.BCP47)

    spelling = _usual_spelling(kind, dialect, stem)
    if kind == "po" and extension == "pot":
        source_path = source_path.removesuffix("t")
    if span := _span_of_locale(source_path, len(folder) + len(stem), source_locale):
        spelt = source_path[span[0] : span[1]]
        if "-" in spelt or ("_" in spelt and spelling is Spelling.BCP47):
            spelling = Spelling.BCP47 if "-" in spelt else Spelling.UNDERSCORE
        return PathPattern(source_path[: span[0]], source_path[span[1] :], spelling)
    if kind == "po":
        if parent == "po":
            return PathPattern(folder, ".po", spelling)
        return PathPattern(folder, f"/LC_MESSAGES/{stem}.po", spelling)
    if kind == "properties" or dialect == "arb":
        return PathPattern(f"{folder}{stem}_", dot + extension, spelling)
    return PathPattern(folder, f"/{name}", spelling)


def _usual_spelling(kind: str, dialect: str, stem: str) -> Spelling:
    if kind == "po":
        return Spelling.GETTEXT
    if dialect == "chrome":
        return Spelling.CHROME
    symfony = kind == "yaml" and stem.startswith(("messages.", "messages+", "validators.", "security."))
    return Spelling.UNDERSCORE if kind == "properties" or dialect == "arb" or symfony else Spelling.BCP47


def _span_of_locale(path: str, stem_end: int, locale: Locale) -> tuple[int, int] | None:
    """The end of the file's name, or else the nearest folder, that is in the locale's language."""
    name_start = path.rfind("/") + 1
    starts = [name_start, *(found.end() for found in _NAME_BOUNDARY.finditer(path, name_start, stem_end))]
    spans = [(start, stem_end) for start in starts]
    spans += [folder.span() for folder in re.finditer(r"[^/]+(?=/)", path)][::-1]
    for start, end in spans:
        if (named := read_locale(path[start:end])) and named.language == locale.language:
            return start, end
    return None
