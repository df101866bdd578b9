"""ICU MessageFormat, as FormatJS reads it."""

import re

from l10n_language.errors import LanguageError
from l10n_language.messages.icu_tree import Argument, Choice, Element, Node, Nodes, Pound
from l10n_language.messages.model import MAX_DEPTH, UNKNOWN_TYPE, Branch, Code, Reading, Selector
from l10n_language.messages.styles import number_type, style_fault

_SPACE = "[\t-\r \x85\u200e\u200f\u2028\u2029]*+"
# Anything but Unicode's White_Space and Pattern_Syntax.
_NAME = (
    r"[^\s!-/:-@\[-^`{-~\xa1-\xa7\xa9\xab\xac\xae\xb0\xb1\xb6\xbb\xbf\xd7\xf7\u2010-\u2027\u2030-\u203e\u2041-\u2053"
    r"\u2055-\u205e\u2190-\u245f\u2500-\u2775\u2794-\u2bff\u2e00-\u2e7f\u3001-\u3003\u3008-\u3020\u3030"
    r"\ufd3e\ufd3f\ufe45\ufe46]++"
)
_TAG_NAME = r"[A-Za-z][\w.\-]*+"
_SPECIAL = re.compile(r"[{}#]|'['{}<>#]|<[A-Za-z/]")
_QUOTED = re.compile(r"'((?:[^']++|'')*+)'?")
_HEAD = re.compile(rf"\{{{_SPACE}({_NAME}){_SPACE}(?:,{_SPACE}({_NAME}){_SPACE})?([,}}])")
_STYLE = re.compile(r"((?:[^'}]++|'[^']*+')*+)\}")
_OFFSET = re.compile(rf"{_SPACE}offset:{_SPACE}([+-]?[0-9]{{1,15}})")
_KEY = re.compile(rf"{_SPACE}(=[+-]?[0-9]{{1,15}}|{_NAME}){_SPACE}\{{")
_END = re.compile(rf"{_SPACE}\}}")
_OPEN_TAG = re.compile(rf"<({_TAG_NAME}){_SPACE}(/?)>")
_CLOSE_TAG = re.compile(rf"</({_TAG_NAME}){_SPACE}>")
_LIKELY_ARGUMENT = re.compile(r"\{\s*+(\w++)\s*+(?:\}|,(?=\s*+\w++\s*+[,}]))")


def parse_icu(text: str, *, tags: bool = True) -> Nodes:
    """Raises LanguageError `message_invalid`. Without `tags`, angle brackets are text. `other` is not required."""
    return _Parser(text, tags).parse()


def read(text: str) -> Reading:
    faults: dict[str, str] = {}
    # HTML with attributes is no FormatJS tag, but other runtimes print it, so it is a fault of its own kind.
    for tags in (True, False) if "<" in text else (False,):
        parser = _Parser(text, tags)
        try:
            parser.parse()
        except LanguageError as error:
            faults = {**faults, "tag": error.detail} if tags else {"structure": error.detail, **faults}
        else:
            parser.reading.faults.update(faults)
            return parser.reading
    likely = _LIKELY_ARGUMENT.finditer(text)
    return Reading([Code(*match.span(), "placeholder", match[1], UNKNOWN_TYPE) for match in likely], faults=faults)


class _Parser:
    def __init__(self, text: str, tags: bool) -> None:
        self.text, self.tags, self.position = text, tags, 0
        self.reading = Reading()
        self.open_plurals = 0

    def parse(self) -> Nodes:
        nodes = self._nodes(0, "", self.reading.selectors)
        if self.position < len(self.text):
            raise self._error("Remove the closing tag, or add its opening tag")
        return nodes

    def _error(self, advice: str) -> LanguageError:
        return LanguageError("message_invalid", f"{advice} (at character {self.position + 1}).")

    def _nodes(self, depth: int, plural: str, selectors: list[Selector]) -> Nodes:
        """Reads up to a closing brace or tag. `plural` is the argument that `#` prints here."""
        if depth > MAX_DEPTH:
            raise self._error(f"Nest variants and tags at most {MAX_DEPTH} deep")
        text = self.text
        nodes: list[Node] = []
        literal: list[str] = []
        while True:
            match = _SPECIAL.search(text, self.position)
            start, found = (match.start(), match[0]) if match else (len(text), "")
            literal.append(text[self.position : start])
            self.position = start
            node: Node
            if not found or (found == "}" and depth) or (found == "</" and self.tags):
                break
            if found == "{":
                node = self._argument(depth, selectors)
            elif found == "#" and plural:
                node, self.position = Pound(), start + 1
                self.reading.codes.append(Code(start, start + 1, "placeholder", plural, "count"))
            elif found[0] == "<" and self.tags:
                node = self._element(depth, plural, selectors)
            else:
                literal.append(self._literal(found, plural))
                continue
            if joined := "".join(literal):
                nodes.append(joined)
            literal.clear()
            nodes.append(node)
        if joined := "".join(literal):
            nodes.append(joined)
        return tuple(nodes)

    def _literal(self, found: str, plural: str) -> str:
        start, faults = self.position, self.reading.faults
        if found[0] != "'" or (found == "'#" and not plural):
            if found == "}":
                faults.setdefault("brace", f"Remove the }} at character {start + 1}, or quote it as '}}'.")
            elif found == "#" and self.open_plurals:
                faults["pound"] = "Inside a nested select, # is printed as it is. Name the count, as in {count}."
            self.position += 1
            return found[0]
        if found == "''":
            printed, self.position = "'", start + 2
        else:
            quoted = _QUOTED.match(self.text, start)
            assert quoted
            printed, self.position = quoted[1].replace("''", "'"), quoted.end()
            if quoted.end(1) == quoted.end() or _LIKELY_ARGUMENT.match(printed):
                faults.setdefault(
                    "apostrophe",
                    f"The apostrophe at character {start + 1} turns the code after it into text. "
                    "Double it ('') or use ’.",
                )
        self.reading.codes.append(Code(start, self.position, "escape", printed))
        return printed

    def _element(self, depth: int, plural: str, selectors: list[Selector]) -> Element:
        if not (opening := _OPEN_TAG.match(self.text, self.position)):
            raise self._error("Write the tag as <name> or <name/>, with no attributes")
        name, self.position = opening[1], opening.end()
        if opening[2]:
            return Element(name, None)
        children = self._nodes(depth + 1, plural, selectors)
        closing = _CLOSE_TAG.match(self.text, self.position)
        if not closing or closing[1] != name:
            raise self._error(f"Close <{name[:40]}> with </{name[:40]}>")
        self.position = closing.end()
        return Element(name, children)

    def _argument(self, depth: int, selectors: list[Selector]) -> Argument | Choice:
        start = self.position
        head = _HEAD.match(self.text, start)
        if not head or (head[3] == "," and not head[2]):
            raise self._error("Write the placeholder as {name}, or quote the brace as '{'")
        name, type_, style = head[1], head[2] or "", ""
        if type_ in ("plural", "selectordinal", "select"):
            if head[3] != ",":
                raise self._error(f"Give the {type_} its variants, such as other {{…}}")
            self.position = head.end()
            return self._choice(start, name, type_, depth, selectors)
        if type_ not in ("", "number", "date", "time"):
            raise self._error("Use number, date, time, plural, selectordinal or select as the type, untranslated")
        self.position = head.end()
        if head[3] == ",":
            style = self._style(type_)
        shown_type = number_type(style) if type_ == "number" else type_
        self.reading.codes.append(Code(start, self.position, "placeholder", name, shown_type))
        return Argument(name, type_, style)

    def _style(self, type_: str) -> str:
        if not (match := _STYLE.match(self.text, self.position)):
            raise self._error("Close the placeholder with }, and any quote in its style with '")
        style = match[1].strip()
        if not style.removeprefix("::"):
            raise self._error("Give a style after the comma, or remove the comma")
        if type_ == "number" and style.startswith("::") and re.search(r"/(?:/|\s|$)", style):
            raise self._error("Give an option after each / of the number skeleton")
        if fault := style_fault(type_, style):
            self.reading.faults["style"] = fault
        self.position = match.end()
        return style

    def _choice(self, start: int, name: str, kind: str, depth: int, selectors: list[Selector]) -> Choice:
        offset, is_plural = 0, kind != "select"
        if is_plural and (match := _OFFSET.match(self.text, self.position)):
            offset, self.position = int(match[1]), match.end()
        variants: list[tuple[str, Nodes]] = []
        branches: dict[str, Branch] = {}
        self.open_plurals += is_plural
        while (match := _KEY.match(self.text, self.position)) and (is_plural or match[1][0] != "="):
            if (key := match[1]) in branches:
                raise self._error(f"Remove the second variant named {key[:40]}")
            self.position = match.end()
            inner: list[Selector] = []
            variants.append((key, self._nodes(depth + 1, name if is_plural else "", inner)))
            if not self.text.startswith("}", self.position):
                raise self._error(f"Close the variant {key[:40]} with }}")
            branches[key] = Branch(match.end(), self.position, inner)
            self.position += 1
        self.open_plurals -= is_plural
        if not variants or not (end := _END.match(self.text, self.position)):
            raise self._error(f"Write each variant as key {{text}}, and close the {kind} with }}")
        self.position = end.end()
        selectors.append(Selector(start, self.position, name, kind, branches, offset))
        return Choice(name, kind, tuple(variants), offset)
