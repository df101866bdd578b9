"""Ruby I18n: `%{name}` and `%<name>d`. Any other percent sign is text, or belongs to strftime."""

import re

from l10n_language.messages.model import Code, Reading

_TOKEN = re.compile(
    r"%(?:%|\{(?P<name>[\w|]++)\}|<(?P<typed>\w++)>[ #+\-]*+\d*+\.?\d*+(?P<type>[bBdiouxXeEfgGcps])|\{)",
    re.ASCII,
)


def read(text: str) -> Reading:
    reading = Reading()
    for match in _TOKEN.finditer(text):
        if name := match["name"] or match["typed"]:
            type_ = match["type"] or "s"
            reading.codes.append(Code(*match.span(), "placeholder", name, "" if type_ == "s" else type_))
        elif match[0] == "%%":
            reading.codes.append(Code(*match.span(), "escape", "%"))
        else:
            advice = f"Write the placeholder at character {match.start() + 1} as %{{name}}, with the source's name."
            reading.faults.setdefault("brace", advice)
    return reading
