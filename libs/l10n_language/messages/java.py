"""java.text.MessageFormat: `{0}`, `{0,number}`, `{0,choice,0#none|1#one|1<{0} files}` and apostrophe quoting."""

import re

from l10n_language.messages.model import MAX_DEPTH, Branch, Code, Reading, Selector
from l10n_language.messages.styles import number_type, style_fault

# Quoting that hides braces on purpose is an escape. Any other apostrophe vanishes, or hides a placeholder.
_TOKEN = re.compile(r"''|'(?P<quoted>(?=[^']*[{}]|[#<≤|]')(?:(?!\{\d)[^'])++)'|['{}|]")
_HEAD = re.compile(r"\{([0-9]{1,4})(?:,\s*+([A-Za-z]++)\s*+)?([,}])")
_NAMED = re.compile(r"\{([^\W\d][\w.]*+)\}")
_STYLE = re.compile(r"((?:[^'{}]++|'[^']*+')*+)\}")
_LIMIT = re.compile(r"\s*+(-?(?:[0-9]{1,15}(?:\.[0-9]{1,15})?|∞))\s*+([#<≤])")


def read(text: str) -> Reading:
    parser = _Parser(text)
    reading = parser.reading
    parser.read_part(0, reading.selectors)
    if "structure" in reading.faults:
        reading.selectors.clear()
    reading.formatted = bool(reading.codes or reading.selectors)
    return reading


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.position, self.reading = text, 0, Reading()

    def _fault(self, kind: str, advice: str) -> None:
        self.reading.faults.setdefault(kind, f"{advice} (at character {self.position}).")

    def read_part(self, depth: int, selectors: list[Selector]) -> str:
        """Reads to the end of the text or of a choice's variant, and returns the character that ended it."""
        while match := _TOKEN.search(self.text, self.position):
            found, self.position = match[0], match.end()
            if found == "{":
                self._argument(match.start(), depth, selectors)
            elif found == "'":
                self._fault("apostrophe", "Double the apostrophe (''), or Java drops it and may skip a placeholder")
            elif found[0] == "'":
                self.reading.codes.append(Code(*match.span(), "escape", match["quoted"] or "'"))
            elif depth:
                return found
            elif found == "}":
                self._fault("brace", "Remove the }, or quote it as '}'")
        self.position = len(self.text)
        return ""

    def _argument(self, start: int, depth: int, selectors: list[Selector]) -> None:
        head = _HEAD.match(self.text, start)
        if not head or (head[3] == "," and not head[2]):
            self._fault("structure", "Write the placeholder as {0}, with no spaces, or quote the brace as '{'")
            if named := _NAMED.match(self.text, start):  # Another library's, such as Bean Validation's `{max}`.
                self.reading.codes.append(Code(*named.span(), "placeholder", named[1]))
                self.position = named.end()
            return
        name, type_, style, self.position = str(int(head[1])), (head[2] or "").lower(), "", head.end()
        if type_ == "choice" and head[3] == "," and depth < MAX_DEPTH:
            self._choice(start, name, depth, selectors)
            return
        if type_ not in ("", "number", "date", "time"):
            self._fault("structure", "Use number, date, time or choice as the type, untranslated")
        elif head[3] == ",":
            if match := _STYLE.match(self.text, self.position):
                style, self.position = match[1], match.end()
                if fault := style_fault(type_, style):
                    self.reading.faults["style"] = fault
            else:
                self._fault("structure", "Close the placeholder with }")
        type_ = number_type(style) if type_ == "number" else type_
        self.reading.codes.append(Code(start, self.position, "placeholder", name, type_))

    def _choice(self, start: int, name: str, depth: int, selectors: list[Selector]) -> None:
        branches: dict[str, Branch] = {}
        previous, ended_by = None, "|"
        while ended_by == "|" and (limit := _LIMIT.match(self.text, self.position)):
            bound = (float(limit[1].replace("∞", "inf")), limit[2] == "<")
            self.position = limit.end()
            if previous and bound <= previous:
                self._fault("structure", "Put the limits of the choice in rising order")
            inner: list[Selector] = []
            previous, ended_by = bound, self.read_part(depth + 1, inner)
            end = self.position - len(ended_by)
            if not inner:
                self._check_variant(self.text[limit.end() : end])
            key = "other" if ended_by == "}" else f"{'>' if bound[1] else '='}{limit[1]}"
            branches[key] = Branch(limit.end(), end, inner)
        if ended_by == "}":
            selectors.append(Selector(start, self.position, name, "choice", branches))
        else:
            self._fault("structure", "Write the choice as {0,choice,0#none|1#one|1<many}")

    def _check_variant(self, variant: str) -> None:
        if re.search("[#<≤]", re.sub(r"'[^']*+'", "", variant)):
            self._fault("structure", "Part the variants of the choice with |, and quote any other #, < or ≤")
        # Java reads a variant that has a placeholder twice, and takes off one layer of quoting each time.
        if "{" in variant and "''" in variant.replace("''''", ""):
            self._fault("apostrophe", "In a variant with a placeholder, write an apostrophe as '''' or ’")
