"""Works out a source file's syntax, and its own placeholder pattern, from its texts."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from l10n_language.messages.patterns import MAX_TEMPLATES, joined_pattern
from l10n_language.messages.syntax import Syntax

_SAMPLE_TEXTS = 1000
_SAMPLE_LENGTH = 2000
_VARIANTS_WEIGHT = 10
_HAS_MARK = re.compile(r"[{%$@|]").search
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
# In the order of trial: a template, what shows that a file uses it, and the syntaxes in which that means nothing.
_COMMON_TEMPLATES = [
    (template, re.compile(evidence, re.ASCII), lookalikes)
    for template, evidence, lookalikes in [
        ("{{ .Name }}", r"\{\{ ?\.\w[\w.]*+ ?\}\}", ()),
        ("{{ name }}", r"\{\{ ?\w[\w.]*+ ?\}\}", ("i18next", "icu")),
        ("${name}", r"\$\{\w[\w.]*+\}", ("icu", "vue")),
        ("%{name}", r"%\{\w++\}", ("ruby", "icu", "vue")),
        ("{name}", r"\{\w++\}", ("icu", "vue", "java-messageformat", "i18next", "ruby", "chrome")),
        ("%name%", r"%[A-Za-z_]\w{2,}+%", ()),
        ("%0", r"%[01](?![\w$]|\.\d)", ()),
    ]
]


def detect_syntax(texts: Iterable[str], candidates: Sequence[str]) -> Syntax:
    """`candidates` are the syntaxes that the file's format allows, likeliest first."""
    marked = list(filter(_HAS_MARK, texts))
    step = len(marked) // _SAMPLE_TEXTS + 1
    sample = [text[:_SAMPLE_LENGTH] for text in islice(marked, 0, None, step)]
    # A text with ICU variants speaks for ICU alone, though `other {{name}}` looks like i18next.
    joined = "\n".join(text for text in sample if not _ICU_VARIANTS.search(text))
    scores = {name: len(_EVIDENCE[name].findall(joined)) for name in candidates if name in _EVIDENCE}
    if "icu" in scores:
        if variants := len(_ICU_VARIANTS.findall("\n".join(sample))):
            scores["icu"] += _VARIANTS_WEIGHT * variants
        elif candidates[0] == "printf" and scores["printf"]:
            scores["icu"] = 0  # Python's two styles side by side: the braces become the file's own pattern.
        else:
            scores["icu"] -= scores.get("java-messageformat", 0)  # `{0}` speaks for Java, where Java is possible.
    best = max(scores, key=scores.__getitem__, default="none")
    if not scores.get(best):
        best = candidates[0] if candidates else "none"
    uses = _template_uses(joined, best)
    if best == "printf":  # Where a percent sign already has a meaning, a few look-alikes prove nothing.
        uses = {template: n for template, n in uses.items() if template[0] != "%" or n > scores[best]}
    # What little spoke for the syntax was chance, such as Symfony's `{0}`. A printf placeholder never is.
    if sum(uses.values()) > scores.get(best, 0) * 2 and "none" in candidates:
        if not scores.get(best):
            best, uses = "none", _template_uses(joined, "none")
        elif best != "printf":
            best = "none"
    return Syntax(best, joined_pattern(list(uses)[:MAX_TEMPLATES]))


def _template_uses(text: str, syntax_name: str) -> dict[str, int]:
    uses = {}
    for template, evidence, lookalikes in _COMMON_TEMPLATES:
        if syntax_name not in lookalikes:
            text, uses[template] = evidence.subn(" ", text)
    return {template: count for template, count in uses.items() if count}
