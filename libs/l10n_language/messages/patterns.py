"""A file's own placeholders, given by example. Users never write a regular expression, so none can be slow."""

import re
from functools import lru_cache

from l10n_language.errors import LanguageError

MAX_TEMPLATES = 5
_SEPARATOR = " or "
_MARKS = r"[^\w\s]|_"
_TEMPLATE = re.compile(
    rf"(?P<prefix>(?:{_MARKS})(?:{_MARKS}| ){{0,7}})(?P<sample>[A-Za-z]+|[0-9])(?P<suffix>(?:{_MARKS}| ){{0,8}})"
)


def checked_pattern(pattern: str) -> str:
    """The pattern as it is stored: empty, or templates such as `%name%`, `%0` or `{{ .Name }}` joined by ` or `."""
    templates = list(dict.fromkeys(template.strip() for template in pattern.split(_SEPARATOR)))
    if templates == [""]:
        return ""
    if len(templates) > MAX_TEMPLATES or not all(map(_is_template, templates)):
        raise LanguageError(
            "pattern_invalid",
            "A pattern is an example placeholder, with the word name or the digit 0 after or between its marks, such "
            f"as %name%, %0 or {{{{ .Name }}}}. It is no regular expression. Join up to {MAX_TEMPLATES} with ' or '.",
        )
    return joined_pattern(templates)


def joined_pattern(templates: list[str]) -> str:
    return _SEPARATOR.join(templates)


def _is_template(template: str) -> bool:
    match = _TEMPLATE.fullmatch(template)
    return match is not None and len(template) <= 40 and template.isprintable() and "\\" not in template


@lru_cache(maxsize=256)
def compiled_pattern(pattern: str) -> re.Pattern[str]:
    """Matches one placeholder. Every repeat is bounded, so a search takes linear time."""
    # `${name}` must be tried before `{name}`, and `%name%` before `%name`.
    templates = sorted(checked_pattern(pattern).split(_SEPARATOR), key=len, reverse=True)
    return re.compile("|".join(map(_expression, templates)), re.ASCII)


def _expression(template: str) -> str:
    match = _TEMPLATE.fullmatch(template)
    assert match
    prefix, sample, suffix = match.groups()
    if sample.isdigit():
        name = r"\d{1,3}+" if suffix else r"\d{1,3}+(?!\$|\.\df|[sdf]\b)"  # Not the start of `%1$s` or `%02d`.
    elif not suffix:
        name = r"[A-Za-z_]\w{0,63}"
    elif suffix == "}":
        name = r"(?:\w[\w.\-]{0,63})?(?:![rsa])?(?::[^{}\s]{1,16})?"  # With Python's conversion and format.
    else:
        name = r"\w[\w.\-]{0,63}?"
    return _marks(prefix) + name + _marks(suffix)


def _marks(marks: str) -> str:
    return " {0,8}+".join(map(re.escape, marks.split(" ")))
