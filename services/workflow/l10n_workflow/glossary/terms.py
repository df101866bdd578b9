"""What makes a glossary entry valid. Pure."""

import unicodedata
from dataclasses import dataclass

from l10n_language.locales import Locale
from l10n_runtime.errors import UnprocessableError

MAX_TERMS = 50_000
MAX_TERM_LENGTH, MAX_NOTE_LENGTH = 200, 1000
KINDS = ("term", "dnt", "forbidden")
_JOINERS = "\u200c\u200d"  # Part of ordinary spelling in Persian and in the scripts of India.
_SHAPES = {
    "term": (True, True, "A term needs a source, a target and a locale."),
    "dnt": (True, False, "A do-not-translate term needs a source, and takes no target."),
    "forbidden": (False, True, "A forbidden term needs a target, and takes no source."),
}


@dataclass(frozen=True, slots=True)
class Term:
    """An empty string is a part that the entry lacks."""

    kind: str
    locale: str  # The identity key.
    tag: str
    source: str
    target: str
    note: str | None

    @property
    def identity(self) -> tuple[str, str, str, str]:
        return self.kind, self.locale, self.source, self.target


def checked_term(kind: str, locale: Locale | None, source: str, target: str, note: str | None) -> Term:
    needs_source, needs_target, rule = _SHAPES[kind]
    if (bool(source), bool(target)) != (needs_source, needs_target) or (kind == "term" and locale is None):
        raise UnprocessableError("term_shape", rule)
    for field, text in ("source", source), ("target", target):
        if text != text.strip() or len(text) > MAX_TERM_LENGTH or not _is_printable(text):
            detail = f"The {field} has at most {MAX_TERM_LENGTH} printable characters, and no space at either end."
            raise UnprocessableError("term_invalid", detail, field=field)
    if note and (len(note) > MAX_NOTE_LENGTH or "\0" in note):
        detail = f"The note has at most {MAX_NOTE_LENGTH} characters, and no U+0000."
        raise UnprocessableError("term_invalid", detail, field="note")
    return Term(
        kind, locale.identity_key if locale else "", locale.content_form if locale else "", source, target, note
    )


def _is_printable(text: str) -> bool:
    return text.isprintable() or all(c.isprintable() or c in _JOINERS or unicodedata.category(c) == "Zs" for c in text)
