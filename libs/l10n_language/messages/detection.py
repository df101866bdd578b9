"""Works out a source file's syntax, and its own placeholder pattern, from its texts."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from l10n_language.messages.patterns import MAX_TEMPLATES, compiled_pattern, joined_pattern
from l10n_language.messages.syntax import Syntax

_SAMPLE_TEXTS = 1000
_SAMPLE_LENGTH = 2000
_VARIANTS_WEIGHT = 10
_HAS_MARK = re.compile(r"[{%$@|]|__|\[\[").search
_SINGLE_BRACES = r"\{(?<![{%$#]\{) ?[\w\-]++ ?\}"
# What counts for a syntax. Where two score the same, the likelier candidate wins.
_EVIDENCE = {
    name: re.compile(expression, re.ASCII)
    for name, expression in {
        "icu": _SINGLE_BRACES + r"|\{ ?\w++, ?(?:number|date|time)\b",
        "i18next": r"\{\{-? ?\w[\w.]*+ ?(?:,[^{}]*+)?\}\}|\$t\(",
        "ruby": r"%\{\w++\}|%<\w++>",
        "printf": r"%(?:\d\$|\(\w++\))?(?:\.\d)?l{0,2}[sdfiu@](?![A-Za-z]|\w*+%(?![sd@\d(]))|%(?:\d\$)?#@",
        "java-messageformat": r"\{(?<![{%$]\{)\d++(?:\}|, ?(?:number|date|time|choice))",
        "vue": _SINGLE_BRACES + r"|\{'[^']++'\}|@(?:\.[a-z]++)?:\w|\|(?=[^|\n{]{0,40}\{(?:n|count|0)\})",
        "chrome": r"\$[A-Za-z_]\w*+\$|\$[1-9](?![\d.,])",
    }.items()
}
_ICU_VARIANTS = re.compile(r"\{ ?\w++, ?(?:plural|select|selectordinal),")
# In the order of trial. Each has the syntaxes whose own placeholders look the same.
_COMMON_TEMPLATES = {
    "{{ .Name }}": (),
    "{{ name }}": ("i18next", "icu"),
    "${name}": ("icu", "vue"),
    "%{name}": ("ruby", "icu", "vue"),
    "{name}": ("icu", "vue", "java-messageformat", "i18next", "ruby", "chrome"),
    "%name%": ("printf",),
    "%0": ("printf", "ruby"),
    "__name__": ("icu", "vue", "ruby", "printf", "java-messageformat", "chrome"),
}
# Percent signs that belong to a URL, or to a format such as `%n%u` or `%02d`.
_NO_TEMPLATE = re.compile(r"://\S++|%[\w.\-]{1,2}(?=%)|%\d++[$.A-Za-z]")


def detect_syntax(texts: Iterable[str], candidates: Sequence[str]) -> Syntax:
    """`candidates` are the syntaxes that the file's format allows, likeliest first."""
    marked = list(filter(_HAS_MARK, texts))
    step = len(marked) // _SAMPLE_TEXTS + 1
    sample = [text[:_SAMPLE_LENGTH] for text in islice(marked, 0, None, step)]
    # A text with ICU variants speaks for ICU alone, though `other {{name}}` looks like i18next.
    joined = "\n".join(text for text in sample if not _ICU_VARIANTS.search(text))
    scores = {name: len(_EVIDENCE[name].findall(joined)) for name in candidates if name in _EVIDENCE}
    if "icu" in scores:
        scores["icu"] += _VARIANTS_WEIGHT * len(_ICU_VARIANTS.findall("\n".join(sample)))
    best = max(scores, key=scores.__getitem__, default="none")
    if not scores.get(best):
        best = candidates[0] if candidates else "none"
    templates = _own_templates(joined, best)
    if templates and not scores.get(best) and "none" in candidates:
        best, templates = "none", _own_templates(joined, "none")
    return Syntax(best, joined_pattern(templates))


def _own_templates(text: str, syntax_name: str) -> list[str]:
    text = _NO_TEMPLATE.sub(" ", text)
    templates = []
    for template, lookalikes in _COMMON_TEMPLATES.items():
        if syntax_name not in lookalikes:
            rest, found = compiled_pattern(template).subn("", text)
            if found:
                templates.append(template)
                text = rest
    return templates[:MAX_TEMPLATES]
