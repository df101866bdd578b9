"""The strings in a resource table that aapt2 compiled. The numbers are fields of Android's Resources.proto."""

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from l10n_language.values import CATEGORIES

_CONTAINER_HEADER = 24


def read_table(container):
    size = int.from_bytes(container[_CONTAINER_HEADER - 8 : _CONTAINER_HEADER], "little")
    resources = {}
    for kind in _all(_one(container[_CONTAINER_HEADER:][:size], 2), 3):
        prefix = "" if _one(kind, 2) == b"string" else _one(kind, 2).decode() + "/"
        for entry in _all(kind, 3):
            resources[prefix + _one(entry, 2).decode()] = _value(_one(_one(entry, 6), 2))
    return resources


def _value(value):
    if not (compound := _one(value, 5)):
        return _item(_one(value, 4))
    if plural := _one(compound, 5):
        return {CATEGORIES[_one(form, 3) or 0]: _item(_one(form, 4)) for form in _all(plural, 1)}
    return {str(index): _item(_one(element, 3)) for index, element in enumerate(_all(_one(compound, 4), 1))}


def _item(item):
    """A text; a styled text with its spans; or the bytes of anything else."""
    if _all(item, 2):
        return _text(_one(item, 2))
    if styled := _one(item, 4):
        return [_text(styled), *((_one(span, 1), _one(span, 2), _one(span, 3)) for span in _all(styled, 2))]
    return [item]


def _text(message):
    return _one(message, 1).decode()


def _all(message, number):
    return [field.data for field in UnknownFieldSet(Empty.FromString(message)) if field.field_number == number]


def _one(message, number):
    return next(iter(_all(message, number)), b"")
