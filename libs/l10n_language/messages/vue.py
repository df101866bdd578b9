"""Vue I18n: `{name}`, `{0}`, literals such as `{'@'}`, references such as `@:key`, and plurals parted by pipes."""

import re

from l10n_language.messages.model import Branch, Code, Reading, Selector

_TOKEN = re.compile(
    r"""
    \{ [ \n]*+ (?: (?P<name>[A-Za-z_][\w$\-]*+|-?\d++) | '(?P<literal>(?:[^'\\\n]|\\[\\'uU]){0,200}+)' ) [ \n]*+ \}
    | @ (?:\.[A-Za-z]++)? : (?P<key> \{[^{}]++\} | \([\w.\-]++\) | [^\s{}@|()]++ )
    | \\[{}@|] | [{}@|]
    """,
    re.VERBOSE | re.ASCII,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U(0[0-9a-fA-F]{5})|(.))")
_ADVICE = {
    "{": "Write the placeholder at character {} as {{name}}, or the brace as {{'{{'}}.",
    "}": "Remove the }} at character {}, or write it as {{'}}'}}.",
    "@": "Write the @ at character {} as {{'@'}}.",
}


def _unescaped(match: re.Match[str]) -> str:
    return match[3] or chr(int(match[1] or match[2], 16))


def read(text: str) -> Reading:
    reading = Reading()
    pipes: list[int] = []
    for match in _TOKEN.finditer(text):
        if name := match["name"]:
            reading.codes.append(Code(*match.span(), "placeholder", name))
        elif key := match["key"]:
            reading.codes.append(Code(*match.span(), "reference", key.strip("{}()' ")))
        elif (literal := match["literal"]) is not None:
            reading.codes.append(Code(*match.span(), "escape", _ESCAPE.sub(_unescaped, literal)))
        elif match[0][0] == "\\":  # An escape only in the newest releases.
            reading.codes.append(Code(*match.span(), "escape", match[0][1]))
            reading.faults.setdefault("backslash", f"Remove the backslash at character {match.start() + 1}.")
        elif match[0] == "|":
            pipes.append(match.start())
        else:
            reading.faults.setdefault("at" if match[0] == "@" else "brace", _ADVICE[match[0]].format(match.end()))
    if pipes:
        branches = [Branch(start + 1, end) for start, end in zip([-1, *pipes], [*pipes, len(text)], strict=True)]
        if any(not text[branch.start : branch.end].strip() for branch in branches):
            reading.faults["pipe"] = "Put text on both sides of each |, or write it as {'|'}."
        keys = ["one"] if len(pipes) == 1 else ["zero", "one", *(f"form {n}" for n in range(3, len(branches)))]
        variants = dict(zip([*keys, "other"], branches, strict=True))
        reading.selectors.append(Selector(0, len(text), "n", "pipes", variants))
    return reading
