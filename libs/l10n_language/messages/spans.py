"""The parts of a text that a translator must carry over as they are."""

from l10n_language.messages.model import Code
from l10n_language.messages.syntax import Syntax, outermost, parse_message


def code_spans(text: str, syntax: Syntax) -> list[Code]:
    """In order and never overlapping, with offsets in code points. A tag takes in any placeholder inside it."""
    message = parse_message(text, syntax)
    return list(outermost([*message.codes, *message.tags]))
