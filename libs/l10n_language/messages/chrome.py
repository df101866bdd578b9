"""Browser extensions: `$NAME$` in any letter case, `$1`, and `$$` for a dollar sign."""

import re

from l10n_language.messages.model import Code, Reading

_TOKEN = re.compile(r"\$(?:(?P<name>[A-Za-z_@][\w@]*+)\$|(?P<index>[1-9])|(?P<dollars>\$++))?", re.ASCII)


def read(text: str) -> Reading:
    reading = Reading()
    for match in _TOKEN.finditer(text):
        if name := match["name"] or match["index"]:
            reading.codes.append(Code(*match.span(), "placeholder", name.lower()))
        elif dollars := match["dollars"]:
            reading.codes.append(Code(*match.span(), "escape", dollars))
        else:
            advice = f"Write the $ at character {match.end()} as $$, or complete the placeholder as $NAME$."
            reading.faults.setdefault("dollar", advice)
    return reading
