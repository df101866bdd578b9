"""Hides a text's code from the engine behind numbered sentinels, and puts it back into the answer. Pure."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from l10n_language.messages import Code, Syntax, code_spans, escaped, parse_message, print_icu
from l10n_language.representable import is_storable

SENTINEL = re.compile(r"⟦\s*([0-9]{1,6})\s*⟧")
_BRACKET = re.compile("([⟦⟧])")
_UNNUMBERED_PRINTF = re.compile(r"%(?![0-9]+\$|\()")
_UNNUMBERED_BRACES = re.compile(r"\{[!:}]")
_TAG_WORDS = {"open": "start of", "close": "end of", "standalone": "element"}


class AnswerError(Exception):
    """`problem` is what the engine is told when it is asked again."""

    def __init__(self, reason: str, problem: str) -> None:
        self.reason, self.problem = reason, problem


@dataclass(frozen=True, slots=True)
class Slot:
    written: str
    meaning: str
    optional: bool = False
    # Whether it takes the next argument, so that its place among the others like it matters.
    in_sequence: bool = False


@dataclass(frozen=True, slots=True)
class Masked:
    source: str
    syntax: Syntax
    text: str  # Without the outer whitespace, which an engine would not keep.
    slots: Sequence[Slot]  # The first is ⟦1⟧.
    leading: str
    trailing: str

    @property
    def has_prose(self) -> bool:
        return bool(SENTINEL.sub("", self.text).strip())

    @property
    def meanings(self) -> dict[str, str]:
        return {_sentinel(index): slot.meaning for index, slot in enumerate(self.slots)}


def _sentinel(index: int) -> str:
    return f"⟦{index + 1}⟧"


def mask(source: str, syntax: Syntax, optional_names: Collection[str] = ()) -> Masked:
    """An answer may leave out the placeholders with the names given."""
    parts: list[str] = []
    slots: list[Slot] = []

    def hide(slot: Slot) -> None:
        parts.append(_sentinel(len(slots)))
        slots.append(slot)

    def show(prose: str) -> None:
        for index, piece in enumerate(_BRACKET.split(prose)):
            if index % 2:
                hide(Slot(piece, "a bracket"))
            else:
                parts.append(piece)

    position = 0
    for code in code_spans(source, syntax):
        show(source[position : code.start])
        written, position = source[code.start : code.end], code.end
        if code.kind == "escape" and (syntax.name == "icu" or escaped(code.name, source, syntax) == written):
            show(code.name)
        else:
            optional = code.kind == "placeholder" and code.name in optional_names
            hide(Slot(written, _meaning(code), optional, _is_in_sequence(code, written, syntax)))
    show(source[position:])
    whole = "".join(parts)
    leading, text, trailing = whole.partition(whole.strip()) if whole.strip() else (whole, "", "")
    return Masked(source, syntax, text, slots, leading, trailing)


def _meaning(code: Code) -> str:
    if code.kind in _TAG_WORDS:
        return f"{_TAG_WORDS[code.kind]} {code.name}"
    if code.kind == "placeholder":
        name = re.sub(r"[^\w.]", "", code.name)
        return name if name.strip("0123456789") else "a number" if code.type[-1:] in ("d", "f") else "a value"
    return "fixed text"


def _is_in_sequence(code: Code, written: str, syntax: Syntax) -> bool:
    if code.kind == "open" or code.kind == "standalone":  # An attribute can hold a placeholder.
        inner = parse_message(written, syntax).placeholders
        return any(_is_in_sequence(each, written[each.start : each.end], syntax) for each in inner)
    if code.kind != "placeholder":
        return False
    # A file's own placeholders have no type.
    is_printf = syntax.name == "printf" and bool(code.type) and _UNNUMBERED_PRINTF.match(written)
    return bool(is_printf or _UNNUMBERED_BRACES.match(written))


def mask_example(source: str, target: str, syntax: Syntax) -> tuple[str, str]:
    """The two texts, with the same sentinel for the same code."""
    original, translated = mask(source, syntax), mask(target, syntax)
    free: dict[str, list[str]] = {}
    for index, slot in reversed(list(enumerate(original.slots))):
        free.setdefault(slot.written, []).append(_sentinel(index))

    def renumber(match: re.Match[str]) -> str:
        return (free.get(translated.slots[int(match[1]) - 1].written) or ["…"]).pop()

    return original.text, SENTINEL.sub(renumber, translated.text)


def restore(masked: Masked, answer: str, *, may_number: bool = True) -> str:
    """Raises AnswerError. With `may_number`, `%s … %d` that the answer swaps become `%2$d … %1$s`."""
    if not masked.has_prose:
        return masked.source
    if not is_storable(answer) or not SENTINEL.sub("", answer).strip():
        raise AnswerError("invalid_answer", "The translation was blank or unreadable.")
    pieces = SENTINEL.split(answer.strip())
    prose, order = pieces[::2], [int(number) - 1 for number in pieces[1::2]]
    _check_sentinels(masked, order)
    _check_prose(masked, " ".join(prose))
    codes = _codes(masked, order, may_number)
    parts = [masked.leading]
    for piece, code in zip(prose, [*codes, masked.trailing], strict=True):
        parts += _escaped(piece, masked), code
    return "".join(parts)


def _check_sentinels(masked: Masked, order: list[int]) -> None:
    counts = Counter(order)
    for problem, indexes in (
        ("is not in the text", [index for index in counts if not 0 <= index < len(masked.slots)]),
        ("was repeated", [index for index, count in counts.items() if count > 1]),
        ("was missing", [index for index, slot in enumerate(masked.slots) if not (slot.optional or index in counts)]),
    ):
        if indexes:
            raise AnswerError("placeholder_mismatch", f"{_sentinel(indexes[0])} {problem}.")


def _check_prose(masked: Masked, prose: str) -> None:
    """Escaping would turn an invented placeholder into valid text, which users would then see."""
    given = SENTINEL.sub(" ", masked.text)
    new_brackets = any(sign in prose and sign not in given for sign in "⟦⟧{}")
    if new_brackets or not _code_in(prose, masked.syntax) <= _code_in(given, masked.syntax):
        raise AnswerError("placeholder_mismatch", "The translation had a placeholder or markup that the text lacks.")


def _code_in(prose: str, syntax: Syntax) -> set[str]:
    return {
        prose[code.start : code.end] for code in code_spans(prose, syntax) if code.kind not in ("escape", "structure")
    }


def _codes(masked: Masked, order: list[int], may_number: bool) -> list[str]:
    written = [slot.written for slot in masked.slots]
    sequence = [index for index, slot in enumerate(masked.slots) if slot.in_sequence]
    used = [index for index in order if masked.slots[index].in_sequence]
    if used != sequence[: len(used)]:
        if not may_number or any(written[index][0] != "%" or re.search("[*<]", written[index]) for index in sequence):
            problem = f"{', '.join(map(_sentinel, sequence))} must all be there, in this order."
            raise AnswerError("placeholder_mismatch", problem)
        for number, index in enumerate(sequence, 1):
            written[index] = f"%{number}${written[index][1:]}"
    return [written[index] for index in order]


def _escaped(prose: str, masked: Masked) -> str:
    if masked.syntax.name == "icu":
        return print_icu([prose], tags="<" in prose and "tag" not in parse_message(masked.source, masked.syntax).faults)
    return escaped(prose, masked.source, masked.syntax)
