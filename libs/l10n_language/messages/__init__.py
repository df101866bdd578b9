"""Message syntaxes: what in a text is a placeholder, a tag or a choice of variants, and what is prose."""

from l10n_language.messages.detection import detect_syntax
from l10n_language.messages.icu import parse_icu
from l10n_language.messages.icu_tree import Argument, Choice, Element, Node, Nodes, Pound, print_icu
from l10n_language.messages.model import Code, Message
from l10n_language.messages.patterns import checked_pattern
from l10n_language.messages.spans import code_spans, escaped
from l10n_language.messages.syntax import SYNTAX_NAMES, Syntax, parse_message

__all__ = [
    "SYNTAX_NAMES",
    "Argument",
    "Choice",
    "Code",
    "Element",
    "Message",
    "Node",
    "Nodes",
    "Pound",
    "Syntax",
    "checked_pattern",
    "code_spans",
    "detect_syntax",
    "escaped",
    "parse_icu",
    "parse_message",
    "print_icu",
]
