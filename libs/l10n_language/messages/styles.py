"""The style of a number, date or time argument, which ICU and Java write alike."""

import re

_NAMED = {"number": ("", "integer", "percent", "currency"), "date": ("", "short", "medium", "long", "full")}
_QUOTED = re.compile(r"'[^']*+'")
_AFFIX = r"[^#0,.;{A-Za-z]*+"
_DECIMAL = rf"{_AFFIX}(?:,?#)*+(?:,?0)*+(?:\.0*+#*+)?(?:E0++)?[^#0,.;{{]*+"
_NUMBER_PATTERN = re.compile(rf"{_DECIMAL}(?:;{_DECIMAL})?")
_NUMBER_SKELETON = re.compile(r"::[\w\s./#@*+!,%()\-]*+", re.ASCII)
_DATE_PATTERN = re.compile(r"(?:[GyYMLwWDdFEuaHkKhmsSzZX]|[^A-Za-z{])*+")
_DATE_SKELETON = re.compile(r"::(?:[GyMLdEecahHKkjJmsz]|[^A-Za-z{])*+")
_MEANING = re.compile(r"(?:currency|unit|scale)/\S*+")


def style_fault(type_: str, style: str) -> str | None:
    """A translated or mistyped style makes the formatter throw."""
    if style.strip().lower() in _NAMED.get(type_, _NAMED["date"]):
        return None
    if type_ == "number":
        pattern = _NUMBER_SKELETON if style.startswith("::") else _NUMBER_PATTERN
    else:
        pattern = _DATE_SKELETON if style.startswith("::") else _DATE_PATTERN
    if pattern.fullmatch(_QUOTED.sub("", style)):
        return None
    return f"Leave the style of the {type_} untranslated, or use only letters that its patterns have."


def number_type(style: str) -> str:
    """A percentage, or an amount of some unit, is another number when it is printed bare or in another unit."""
    if meaning := _MEANING.findall(style):
        return "amount " + " ".join(meaning)
    if "percent" in style or "%" in style:
        return "amount percent"
    return "amount currency" if "currency" in style or "¤" in style else "number"
