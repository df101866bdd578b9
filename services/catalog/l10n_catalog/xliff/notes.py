"""What a translator should know about a unit."""

from collections.abc import Iterator
from functools import lru_cache

from l10n_language.locales import Locale
from l10n_language.plurals import plural_rule
from l10n_proto.workflow.v1.xliff_pb2 import HandedUnit

_EXAMPLES = 5


def notes_on(unit: HandedUnit, locale: Locale) -> Iterator[tuple[str, str]]:
    """Each with its category."""
    if unit.context:
        yield "context", unit.context
    if unit.optional_form:
        yield "plural", "Plural form zero: shown for exactly 0. It may be left untranslated."
    elif unit.category:
        yield "plural", _plural_note(locale, unit.category, unit.ordinal)
    if unit.min_length or unit.max_length:
        bounds = [f"at {word} {n}" for word, n in (("least", unit.min_length), ("most", unit.max_length)) if n]
        yield "length", f"Length: {' and '.join(bounds)} characters."
    if unit.HasField("previous_source"):
        yield "previous-source", f"The translation was made from: {unit.previous_source}"


@lru_cache(maxsize=512)
def _plural_note(locale: Locale, category: str, ordinal: bool) -> str:
    rule = plural_rule(locale, ordinal=ordinal)
    numbers = [str(n) for n in (*range(200), 1000, 1_000_000, 0.5, 1.5) if rule(n) == category]
    examples = ", ".join(numbers[:_EXAMPLES]) + (", …" if len(numbers) > _EXAMPLES else "")
    return f"{'Ordinal' if ordinal else 'Plural'} form {category}" + (f": for {examples}" if numbers else "")
