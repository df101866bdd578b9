"""The parts of a text that a translator must carry over as they are."""

from l10n_language.messages.model import Code
from l10n_language.messages.syntax import Syntax, outermost, parse_message

_ESCAPES: dict[str, dict[int, str]] = {
    "printf": {ord("%"): "%%"},
    "java-messageformat": {ord("'"): "''"},
    "vue": {ord(sign): f"{{'{sign}'}}" for sign in "{}@|"},
    "chrome": {ord("$"): "$$"},
}


def code_spans(text: str, syntax: Syntax) -> list[Code]:
    """In order and never overlapping, with offsets in code points. A tag takes in any placeholder inside it."""
    message = parse_message(text, syntax)
    return list(outermost([*message.codes, *message.tags]))


def escaped(prose: str, source: str, syntax: Syntax) -> str:
    """Plain words, written so that they print as they are between the code spans of a translation of `source`.

    For ICU, put the words in a tree for `print_icu`, since quoting there depends on what encloses them.
    """
    if not (syntax.always_formatted or parse_message(source, syntax).formatted):
        return prose
    return prose.translate(_ESCAPES.get(syntax.name, {}))
