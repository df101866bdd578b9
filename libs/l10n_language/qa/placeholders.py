"""Q01 to Q04: the translation runs in the app, with the arguments that the app passes."""

import re
from collections.abc import Iterator

from l10n_language.messages.model import UNKNOWN_TYPE, Code, Message
from l10n_language.qa.comparison import Comparison, counterpart, in_form, listed, scenarios
from l10n_language.qa.counts import built_in_counts, count_names, is_named_like_a_count
from l10n_language.qa.debris import broken_placeholders, has_stray_brace
from l10n_language.values import CATEGORIES

_COUNTING = {"plural", "selectordinal", "choice"}
# For a type in the target, the other types in the source that show that the app passes a fitting value.
_STANDS_FOR = {
    "": {"number", "select", *_COUNTING},
    "number": _COUNTING,
    "plural": {"", "number", "amount"},
    "selectordinal": {"", "number"},
    "choice": {"", "number", "amount"},
}
_PLURAL_SUFFIX = re.compile(rf"_(?:{'|'.join(CATEGORIES)}|plural)$")


def syntax(comparison: Comparison) -> str | None:
    for category, source, target in comparison.forms:
        if not target.faults:
            if source.placeholders and (broken := broken_placeholders(source, target, category)):
                return in_form(category, f"Write {listed(_written(source, code) for code in broken)} in full.")
            if source.placeholders and has_stray_brace(source, target):
                return in_form(category, "Remove the brace that belongs to no placeholder.")
            continue
        sources = comparison.sources.values()
        if not (comparison.rules.syntax.always_formatted or any(form.formatted for form in sources)):
            continue
        for kind, advice in target.faults.items():
            if not any(kind in form.faults or "structure" in form.faults for form in sources):
                return in_form(category, advice)
    return None


def placeholder_missing(comparison: Comparison) -> str | None:
    if not comparison.has_code:
        return None
    for category, source, target in comparison.forms:
        if missing := _missing(comparison, source, target):
            return in_form(category, missing)
    return None


def _missing(comparison: Comparison, source: Message, target: Message) -> str | None:
    if references := _references_only_in(source, target):
        return f"Add {listed(references)}."
    anywhere = {name for name, _, _ in _arguments(target)}
    if not (source.selectors or target.selectors) and all(code.name in anywhere for code in source.placeholders):
        return None
    excused = count_names(comparison, source, target)
    for scenario in scenarios(source, target):
        printed = {code.name for code in target.shown(target.placeholders, scenario)}
        given = source.shown(source.placeholders, counterpart(source, target, scenario))
        if lost := [code for code in given if code.name not in printed and code.name not in excused]:
            where = f" to the variant {listed(scenario.values())}" if scenario else ""
            return f"Add {listed(_written(source, code) for code in lost)}{where}."
    # A variant may leave out the count, but the message as a whole still has to use its argument.
    needed = {code.name for code in source.placeholders}
    if target.selectors and not (source.selectors or comparison.is_plural):
        printed = {code.name for code in target.placeholders}
        if lost := [code for code in source.placeholders if code.name not in printed]:
            return f"Print {listed(map(source.written, lost))} in the variants."
    for selector in source.selectors:
        is_needed = selector.kind == "select" or (selector.kind in _COUNTING and selector.name in needed)
        if is_needed and selector.name not in anywhere:
            return f"Add {{{listed([selector.name])}, {selector.kind}, …}}."
    return None


def placeholder_unknown(comparison: Comparison) -> str | None:
    if not comparison.has_code:
        return None
    known: dict[str, dict[str, str]] = {}
    for source in comparison.sources.values():
        for name, type_, written in _arguments(source):
            known.setdefault(name, {}).setdefault(type_, written)
    for category, source, target in comparison.forms:
        unknown = []
        for name, type_, written in _arguments(target):
            if (types := known.get(name)) is None:
                if name not in built_in_counts(comparison, source) or type_ not in ("", "number", "d"):
                    unknown.append(written)
            elif type_ not in types and not _fits(name, type_, set(types)):
                advice = f"{listed([written])} changes the type of {listed(types.values())}."
                reorder = " To reorder placeholders, number them, as in %2$d." if written[0] == "%" else ""
                return in_form(category, f"{advice} Keep the source's type.{reorder if len(known) > 1 else ''}")
        if unknown := unknown + _references_only_in(target, source):
            return in_form(category, f"Remove {listed(unknown)}, or use the source's name: the app does not pass it.")
    return None


def _arguments(message: Message) -> Iterator[tuple[str, str, str]]:
    """The name, type and spelling of everything that the message takes from the app."""
    for start, end, _, name, type_ in message.placeholders:
        if type_ != "count":
            yield name, type_, message.text[start:end]
    for selector in message.selectors:
        if selector.kind != "pipes":
            yield selector.name, selector.kind, f"{{{selector.name}, {selector.kind}}}"


def _written(message: Message, code: Code) -> str:
    return f"{{{code.name}}}" if code.type == "count" else message.written(code)


def _fits(name: str, type_: str, source_types: set[str]) -> bool:
    if type_ == UNKNOWN_TYPE or UNKNOWN_TYPE in source_types:
        return True
    if type_ == "number" and "" in source_types and is_named_like_a_count(name):
        return True
    return any(known.partition(" ")[0] in _STANDS_FOR.get(type_, ()) for known in source_types)


def _references(message: Message) -> dict[str, str]:
    """By key and the placeholders passed on. Grammar may call for another plural suffix, so that is left out."""
    references = (code for code in message.codes if code.kind == "reference")
    return {f"{_PLURAL_SUFFIX.sub('', code.name)} {code.type}": message.written(code) for code in references}


def _references_only_in(message: Message, other: Message) -> list[str]:
    if len(message.codes) == len(message.placeholders):
        return []
    shared = _references(other)
    return [written for key, written in _references(message).items() if key not in shared]


def variants(comparison: Comparison) -> str | None:
    for category, source, target in comparison.forms:
        if target.selectors and (advice := _variant_fault(source, target)):
            return in_form(category, advice)
    return None


def _variant_fault(source: Message, target: Message) -> str | None:
    keys: dict[str, set[str]] = {}
    offsets: dict[str, set[int]] = {}
    for selector in source.selectors:
        keys.setdefault(selector.name, set()).update(selector.branches)
        offsets.setdefault(selector.name, set()).add(selector.offset)
    for selector in target.selectors:
        if selector.kind == "pipes":
            if not source.selectors and not source.placeholders:
                return "Write | as {'|'}: it parts plural forms, and the source has none."
            continue
        if selector.kind == "choice":
            continue
        where = f"the {selector.kind} of {listed([selector.name])}"
        if "other" not in selector.branches:
            return f"Add the variant other to {where}, and leave that word untranslated."
        allowed = keys.get(selector.name, set())
        strange = [key for key in selector.branches if key not in allowed and key != "other"]
        if selector.kind != "select":
            strange = [key for key in strange if key not in CATEGORIES and key[0] != "="]
        if strange:
            return f"The app never selects {listed(strange)} in {where}. Leave the keys of variants untranslated."
        if selector.offset not in (expected := offsets.get(selector.name, {0})):
            return f"Give {where} the source's offset, {min(expected)}."
    return None
