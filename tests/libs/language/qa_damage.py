"""Ways to damage a sound translation. They find code with expressions of their own, not with the parsers on trial."""

import re

_PRINTF = r"(?<!%)%(?:(?P<name>\d)\$|\((?P<key>\w+)\))?(?P<type>l{0,2}[sd@])"
_PLACEHOLDERS = {
    "icu": r"(?<!one )(?<!other )(?<!=\d )(?<!=\d)(?<!other)(?<!one)\{(?P<name>\w+)\}",
    "i18next": r"\{\{ ?(?P<name>\w+) ?\}\}",
    "ruby": r"%\{(?P<name>\w+)\}",
    "printf": _PRINTF,
    "java-messageformat": r"\{(?P<name>\d)\}",
    "vue": r"\{(?P<name>\w+)\}",
    "chrome": r"\$(?P<name>\w+)\$",
}
_OWN_PLACEHOLDERS = {
    "%name%": r"%(?P<name>[a-z_]+)%",
    "%0": r"%(?P<name>\d)(?![\w$])",
    "{{ .Name }}": r"\{\{ ?\.(?P<name>\w+) ?\}\}",
    "${name}": r"\$\{(?P<name>\w+)\}",
}
_RETYPED = {
    "icu": "{{{}, date}}",
    "i18next": "{{{{{}, datetime}}}}",
    "ruby": "%<{}>d",
    "java-messageformat": "{{{},date}}",
}
_TAG = re.compile(r"</(?:a|b|i|em|strong|code|span|link|bold|button|\d+|z-\w+)>")


def damaged(text, syntax, random):
    """Yields each kind of damage that the text allows, with the damaged text."""
    expressions = [_PLACEHOLDERS.get(syntax.name), *map(_OWN_PLACEHOLDERS.get, syntax.pattern.split(" or "))]
    found = [match for expression in expressions if expression for match in re.finditer(expression, text)]
    if found:
        match = random.choice(found)
        yield "dropped", text.replace(match[0], "")
        group = "key" if match.groupdict().get("key") else "name"
        if name := match[group]:
            yield "renamed", _put(text, match.span(group), "9" if name.isdigit() else name + "x")
        if match.re.pattern == _PRINTF:
            yield "retyped", _put(text, match.span("type"), "s" if match["type"].endswith("d") else "d")
        elif syntax.name in _RETYPED and match.re.pattern == expressions[0]:
            yield "retyped", _put(text, match.span(), _RETYPED[syntax.name].format(name))
        at = random.choice([at for at in range(*match.span()) if text[at] in "{}()$%"])
        yield "broken brace", _put(text, (at, at + 1), "")
    if closing := list(_TAG.finditer(text)):
        start, end = random.choice(closing).span()
        span = random.choice([(start, end), (start, start + 1), (start + 1, start + 2), (end - 1, end)])
        yield "broken tag", _put(text, span, "")


def _put(text, span, replacement):
    return text[: span[0]] + replacement + text[span[1] :]
