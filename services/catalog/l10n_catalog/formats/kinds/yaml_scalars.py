"""What an unquoted YAML scalar means, and how to write a text so that it means only itself."""

import re

from l10n_catalog.formats.tree import LITERAL, NULL, TEXT

_NUMBER = r"[-+]?(?:0x[0-9a-f_]+|0[bo][0-7_]+|\.inf|(?:[0-9][0-9_]*+(?:\.[0-9_]*+)?|\.[0-9]++)(?:e[-+][0-9]+)?)|\.nan"
_VALUE = re.compile(f"true|false|{_NUMBER}", re.IGNORECASE)
# Ruby reads YAML 1.1, and adds symbols and numbers with commas.
_RUBY_VALUE = re.compile(
    rf"true|false|yes|no|on|off|{_NUMBER}|:.+|[-+]?[0-9]++(?:,[0-9]++){{1,9}}(?:\.[0-9]*+)?"
    r"|[-+]?[0-9]++(?::[0-5]?[0-9]){1,2}|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[t ][0-9:. z+-]+)?",
    re.IGNORECASE,
)
_NOT_PRINTABLE = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_NOT_ON_ONE_LINE = re.compile(rf"[\t\n{_NOT_PRINTABLE}]")
_NOT_IN_A_BLOCK = re.compile(rf"[{_NOT_PRINTABLE}]|\A\s|\n[ \t]*+\n\Z|\n[ \t]++\Z|\n[ \t]++\n")
_NOT_PLAIN = re.compile(r": | #|[: ]\Z")
_NOT_PLAIN_IN_BRACKETS = re.compile(r"[,\[\]{}:?#]| \Z")
_NEEDS_ESCAPE = re.compile(rf'["\\\t\n{_NOT_PRINTABLE}]')
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"}
_WORDS = frozenset(("true", "false", "yes", "no", "on", "off", "null", "y", "n"))
WORDS_THAT_RUBY_MISREADS = ("yes", "no", "on", "off")


def kind_of_plain(value: str, *, ruby: bool) -> int:
    if len(value) > 5 and value[0] > ":":
        return TEXT
    if value.lower() in ("", "~", "null"):
        return NULL
    return LITERAL if (_RUBY_VALUE if ruby else _VALUE).fullmatch(value) else TEXT


def could_be_misread(text: str) -> bool:
    """Whether any reader might take the text, unquoted, for something else."""
    return not text[:1].isalpha() or (len(text) <= 5 and text.casefold() in _WORDS)


def double_quoted(text: str) -> str:
    return '"' + _NEEDS_ESCAPE.sub(lambda found: _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04X}", text) + '"'


def on_one_line(text: str, quote: str, *, in_brackets: bool) -> str:
    """With the given quote, or none, where that is safe."""
    if quote == '"' or _NOT_ON_ONE_LINE.search(text):
        return double_quoted(text)
    if quote == "'":
        return "'" + text.replace("'", "''") + "'"
    if could_be_misread(text) or (_NOT_PLAIN_IN_BRACKETS if in_brackets else _NOT_PLAIN).search(text):
        return double_quoted(text)
    return text


def as_block(text: str, indicator: str, indent: str, comment: str, newline: str) -> str:
    if not text or _NOT_IN_A_BLOCK.search(text):
        return double_quoted(text) + comment
    lines = text.removesuffix("\n").split("\n")
    header = (indicator if len(lines) == 1 else "|") + ("" if text.endswith("\n") else "-")
    return newline.join([header + comment, *(line and indent + line for line in lines)])


def bracketed(value: object) -> str:
    """Texts, and maps and lists of them, on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{bracketed(key)}: {bracketed(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(bracketed, value)) + "]"
    return on_one_line(str(value), "", in_brackets=True)
