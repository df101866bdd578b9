"""printf, as C, Java, Python and Apple spell it: `%s`, `%2$d`, `%(name)s`, `%@` and `%#@name@`."""

import re

from l10n_language.messages.model import Code, Reading

# The space flag is left out: `5% off` is prose far more often than it is an octal number.
_TOKEN = re.compile(
    r"""
    %(?:
        (?P<escape>%|n(?![a-z_)]))
      | (?P<position>[1-9]\d{0,2}\$)? \#@ (?P<variable>\w++) @
      | (?: (?P<index>[1-9]\d{0,2})\$ | \( (?P<name>[^()%\n]++) \) | (?P<previous><) )?
        (?P<flags>[-+\#0,']*+) (?P<width>\d{1,3}|\*)? (?P<precision>\.(?:\d{1,3}|\*))?
        (?P<type> (?:hh|h|ll|l|q|z|j|L)?[diuoxXfeEgG] | [sScr@] | [tT][a-zA-Z](?![a-z]) )
    )?
    """,
    re.VERBOSE | re.ASCII,
)
_PERCENTAGE = re.compile(r"(?<=\d)%[-,']?[a-z]{2}|%[0-9A-F]{2}(?<!%\d[XE])")  # `50%ige`, and `%2F` in a URL.
_DATE_FIELD = re.compile(r"%-?[YymbBaAHIMp](?![A-Za-z])")
_NOT_A_DATE_FIELD = re.compile(r"%(?:[s@(]|\d\$)")
_ONE_DIGIT = frozenset("123456789")
_FLAGS_REFUSED = {"s": "+#0,'", "S": "+#0,'", "@": "+#0,'", "c": "+#0,'", "d": "#"}


def read(text: str) -> Reading:
    reading = Reading(formatted=False)
    if _DATE_FIELD.search(text) and not _NOT_A_DATE_FIELD.search(text):
        reading.faults["percent"] = "Write a percent sign as %%, and each placeholder as the source does."
        return reading
    unnumbered, numbered, name = 0, 0, ""
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        if escape := match["escape"]:
            reading.codes.append(Code(start, end, "escape", "%" if escape == "%" else "\n"))
            if escape == "n":  # A line break in Java alone: Python throws, and C writes to memory.
                reading.faults["newline"] = "Write a real line break in place of %n."
        elif variable := match["variable"]:
            unnumbered += not match["position"]
            reading.codes.append(Code(start, end, "placeholder", variable, "variable"))
        elif (type_ := match["type"]) and not _is_prose(match):
            if match["index"] or match["name"]:
                name, numbered = match["index"] or match["name"], max(numbered, int(match["index"] or 1))
            elif not match["previous"]:
                unnumbered += 1
                name = str(numbered + unnumbered)  # A stringsdict's form takes its own count so: `%1$@ and %d more`.
            if not name or _is_refused(type_, match["flags"], match["width"], match["precision"]):
                reading.faults.setdefault("flag", f"Write {match[0][:40]} with the flags that the source has.")
            elif match["width"] in _ONE_DIGIT and not (
                match["flags"] or match["index"] or match["name"] or match["precision"]
            ):
                advice = f"{match[0]} pads the next argument. Write %{match['width']}${type_} to name an argument."
                reading.faults.setdefault("width", advice)
            stars = "*" * match[0].count("*")  # Each takes an argument of its own.
            reading.codes.append(Code(start, end, "placeholder", name, stars + type_))
        else:
            advice = f"Write the % at character {start + 1} as %%, or complete the placeholder as the source has it."
            reading.faults.setdefault("percent", advice)
    if numbered and unnumbered:
        reading.faults["mixed"] = "Number or name every placeholder, as in %1$s and %2$d, or none of them."
    reading.formatted = bool(reading.codes)
    return reading


def _is_prose(match: re.Match[str]) -> bool:
    if match["index"] or match["name"]:
        return False
    start = match.start()
    if match["width"] and re.search(r"://\S*$", match.string[max(0, start - 200) : start]):
        return True
    return match["type"] not in ("s", "d", "@") and bool(_PERCENTAGE.match(match.string, start))


def _is_refused(type_: str, flags: str, width: str | None, precision: str | None) -> bool:
    """What Java's Formatter throws on."""
    if precision and type_ == "d":
        return True
    if not flags:
        return False
    padded = "-" in flags or "0" in flags
    return (padded and not width) or "'" in flags or any(flag in _FLAGS_REFUSED.get(type_, "") for flag in flags)
