"""The text of a source or a target. An inline code gives back what it stands for, or the unit is refused."""

import re
from collections.abc import Callable

from l10n_catalog.formats.refusals import MAX_DEPTH
from l10n_catalog.xliff.parsing import INVALID, MAX_CHARACTERS_A_UNIT, Element
from l10n_catalog.xliff.vocabulary import CHARACTER_TYPE, XLIFF_1, XLIFF_2

_HEX = re.compile(r"[0-9A-Fa-f]{1,6}")
_NAMES_2 = {f"{{{XLIFF_2}}}{name}": name for name in ("cp", "ph", "pc", "sc", "ec", "mrk", "sm", "em")}
_NAMES_1 = {f"{{{XLIFF_1}}}{name}": name for name in ("g", "x", "bx", "ex", "ph", "bpt", "ept", "it", "mrk", "sub")}
_ENDS_1 = ("ept", "ex")
_UNSUPPORTED = "xliff_inline_unsupported"
_FOREIGN = "The text holds an element that is not XLIFF. Write < as &lt;."


class UnitError(Exception):
    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code, self.detail = code, detail


class Codes:
    """The inline codes of one unit. Read its sources first: a target's code may name one of theirs."""

    def __init__(self, room: int) -> None:
        self.data: dict[str, str] = {}  # A 2.0 unit's original data, by id.
        # What its codes have stood for so far. Many can name one long text, so this needs a limit of its own.
        self.restored = 0
        self._room = min(room, MAX_CHARACTERS_A_UNIT)
        self._depth = 0
        self._seen: dict[tuple[str | None, bool], str] = {}  # By id, and whether it ends a pair.

    def text_2(self, element: Element) -> str:
        return self._joined(element, self._inline_2)

    def text_1(self, element: Element) -> str:
        return self._joined(element, self._inline_1)

    def _joined(self, element: Element, inline: Callable[[Element], str]) -> str:
        text = element.text or ""
        if not len(element):
            return text
        if self._depth == MAX_DEPTH:
            raise UnitError(INVALID, f"Inline elements nest at most {MAX_DEPTH} levels deep.")
        self._depth += 1
        text += "".join([inline(child) + (child.tail or "") for child in element])
        self._depth -= 1
        return text

    def _inline_2(self, code: Element) -> str:
        name = _NAMES_2.get(str(code.tag))
        if name is None:
            raise UnitError(_UNSUPPORTED, _FOREIGN)
        if name == "mrk":
            return self.text_2(code)
        if name == "pc":
            start = self._original(code, name, "dataRefStart", ends=False)
            return start + self.text_2(code) + self._original(code, name, "dataRefEnd", ends=True)
        if len(code) or (code.text or "").strip():
            raise UnitError(INVALID, f"A <{name}> must be empty.")
        if name == "cp":
            return _character(code.get("hex", ""))
        return "" if name in ("sm", "em") else self._original(code, name, "dataRef", ends=name == "ec")

    def _original(self, code: Element, name: str, attribute: str, *, ends: bool) -> str:
        if (reference := code.get(attribute)) is not None and reference not in self.data:
            raise UnitError(_UNSUPPORTED, f"The inline code <{name}> names original data that the unit lacks.")
        own = None if reference is None else self.data[reference]
        return self._restore(name, code.get("startRef") or code.get("id"), ends, own, code.get("copyOf"))

    def _inline_1(self, code: Element) -> str:
        name = _NAMES_1.get(str(code.tag))
        if name is None:
            raise UnitError(_UNSUPPORTED, _FOREIGN)
        if name == "mrk":
            if code.get("mtype") == "x-sdl-deleted":
                raise UnitError(_UNSUPPORTED, "The text has tracked changes. Accept or reject them first.")
            return self.text_1(code)
        if name in ("g", "sub"):
            raise UnitError(_UNSUPPORTED, f"The inline code <{name}> does not say what it stands for. Remove it.")
        if (kind := code.get("ctype", "")).startswith(CHARACTER_TYPE):
            own = _character(kind.removeprefix(CHARACTER_TYPE))
        else:
            own = self.text_1(code)
        key = code.get("id"), name in _ENDS_1
        return self._restore(name, *key, own or (None if key in self._seen else code.get("equiv-text")))

    def _restore(self, name: str, code_id: str | None, ends: bool, own: str | None, copy_of: str | None = None) -> str:
        text = own if own is not None else self._seen.get((copy_of or code_id, ends))
        if text is None:
            detail = f"The inline code <{name}> has no original data, nor has the source a code with its id."
            raise UnitError(_UNSUPPORTED, detail)
        if code_id is not None:
            self._seen.setdefault((code_id, ends), text)
        self.restored += len(text)
        if self.restored > self._room:
            raise UnitError(INVALID, "The inline codes stand for more text than a document may hold.")
        return text


def _character(digits: str) -> str:
    if not _HEX.fullmatch(digits) or (number := int(digits, 16)) > 0x10FFFF:
        raise UnitError(INVALID, "A code point is a hexadecimal number up to 10FFFF.")
    if 0xD800 <= number <= 0xDFFF:
        raise UnitError("value_unrepresentable", "A text cannot hold half of a surrogate pair.")
    return chr(number)
