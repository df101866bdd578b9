"""A faithful engine must never be refused, as each refusal costs three calls."""

from l10n_ai.drafting.expansion import NeedsHumanError
from l10n_language.messages import detect_syntax, parse_message
from l10n_language.values import texts_of
from tests.services.ai.test_tasks import task_for, texts
from tests.services.catalog.formats.corpus import SOURCES, document


def test_every_real_string_with_code_is_drafted_by_an_engine_that_echoes():
    drafted, reasons = 0, set()
    for source in map(document, SOURCES):
        syntax = detect_syntax((text for unit in source.units for text in texts_of(unit.value)), source.syntaxes)
        for unit in source.units:
            if isinstance(unit.value, str) and not parse_message(unit.value, syntax).codes:
                continue
            try:
                task = task_for(unit.value, syntax.name, "ru", unit.ordinal, placeholder_pattern=syntax.pattern)
            except NeedsHumanError as error:
                reasons.add(error.reason)
            else:
                drafted += bool(task.value_from(texts(task)))
    assert (drafted > 3000, reasons) == (True, {"choice_argument"})
