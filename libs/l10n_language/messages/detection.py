"""Works out a source file's syntax, and its own placeholder pattern, from its texts."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from l10n_language.messages.patterns import MAX_TEMPLATES, compiled_pattern, joined_pattern
from l10n_language.messages.syntax import Syntax

_SAMPLE_TEXTS = 1000
_SAMPLE_LENGTH = 2000
_HAS_MARK = re.compile(r"[{%$@|]|__|\[\[").search
_SINGLE_BRACES = r"\{(?<![{%$#]\{) ?[\w\-]++ ?\}"
# What counts for a syntax. Where two score the same, the likelier candidate wins.
_EVIDENCE = {
    name: re.compile(expression, re.ASCII)
    for name, expression in {
        "icu": _SINGLE_BRACES + r"|\{ ?\w++, ?(?:plural|select|selectordinal|number|date|time)\b",
        "i18next": r"\{\{(?<!\w \{\{(?=\w+\} ))-? ?\w[\w.]*+ ?(?:,[^{}]*+)?\}\}|\$t\(",
        "ruby": r"%\{\w++\}|%<\w++>",
        "printf": r"%(?:\d\$|\(\w++\))?(?:\.\d)?l{0,2}[sdfiu@](?![A-Za-z]|\w*+%(?![sd@\d(]))|%(?:\d\$)?#@",
        "java-messageformat": r"\{(?<![{%$]\{)\d++(?:\}|, ?(?:number|date|time|choice))",
        "vue": _SINGLE_BRACES + r"|\{'[^']++'\}|@(?:\.[a-z]++)?:\w|\} [^|\n{]{0,40} \| ",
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
    "%name%": (),
    "%0": ("printf", "ruby"),
    "__name__": ("icu", "vue", "ruby", "printf", "java-messageformat", "chrome"),
}
_URL = re.compile(r"://\S++")


def detect_syntax(texts: Iterable[str], candidates: Sequence[str]) -> Syntax:
    """`candidates` are the syntaxes that the file's format allows, likeliest first."""
    marked = list(filter(_HAS_MARK, texts))
    step = len(marked) // _SAMPLE_TEXTS + 1
    sample = [text[:_SAMPLE_LENGTH] for text in islice(marked, 0, None, step)]
    joined = "\n".join(sample)
    scores = {name: len(_EVIDENCE[name].findall(joined)) for name in candidates if name in _EVIDENCE}
    best = max(scores, key=scores.__getitem__, default="none")
    if scores.get("icu") and best == "vue" and _ICU_VARIANTS.search(joined):
        best = "icu"
    if not scores.get(best):
        best = candidates[0] if candidates else "none"
    templates = _own_templates(joined, best)
    if templates and not scores.get(best) and "none" in candidates:
        best, templates = "none", _own_templates(joined, "none")
    return Syntax(best, joined_pattern(templates))


def _own_templates(text: str, syntax_name: str) -> list[str]:
    text = _URL.sub("", text)
    templates = []
    for template, lookalikes in _COMMON_TEMPLATES.items():
        if syntax_name not in lookalikes:
            rest, found = compiled_pattern(template).subn("", text)
            if found and not (template == "%name%" and syntax_name in ("printf", "ruby")):
                templates.append(template)
                text = rest
    return templates[:MAX_TEMPLATES]
