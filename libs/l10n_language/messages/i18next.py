"""i18next: `{{name}}`, `{{name, format}}`, the unescaped `{{- name}}`, and references such as `$t(key)`."""

import re

from l10n_language.messages.model import Code, Reading

_TOKEN = re.compile(
    r"""
    \{\{ (?P<inner>[^{}\n]++) \}\}
    | \$t\( (?P<key>[^(),\n$]++) (?P<options>,[^()\n$]*+)? \)
    | \$t\( | \{\{ | \}\}
    """,
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"\{\{([^{}\n]++)\}\}")


def read(text: str) -> Reading:
    reading = Reading()
    for match in _TOKEN.finditer(text):
        if inner := match["inner"]:
            reading.codes.append(Code(*match.span(), "placeholder", *_name_and_type(inner)))
        elif key := match["key"]:
            # The placeholders that a reference passes on stand in its type, so that they are compared too.
            passed = " ".join(_name_and_type(inner)[0] for inner in _PLACEHOLDER.findall(match[0]))
            reading.codes.append(Code(*match.span(), "reference", key.strip(), passed))
            if match[0].count("{") != match[0].count("}"):
                reading.faults.setdefault("brace", f"Balance the braces of the $t( at character {match.start() + 1}.")
        elif match[0] == "$t(":
            reading.faults.setdefault("reference", f"Close the $t( at character {match.start() + 1} with ).")
        else:
            advice = f"Write the placeholder at character {match.start() + 1} as {{{{name}}}}."
            reading.faults.setdefault("brace", advice)
    return reading


def _name_and_type(inner: str) -> tuple[str, str]:
    name, _, format_ = inner.removeprefix("-").partition(",")
    type_ = format_.partition("(")[0].strip().lower()
    return name.strip(), f"unescaped {type_}".strip() if inner[0] == "-" else type_
