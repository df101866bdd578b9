"""Finds each delivered unit's string, and what stands in the way of applying it. It changes nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from l10n_language.values import CATEGORIES, Value
from l10n_proto.workflow.v1 import xliff_pb2 as pb
from l10n_runtime.errors import UnprocessableError
from l10n_workflow.editor import Editor
from l10n_workflow.xliff.units import Layout

_UNIT_ID = re.compile(rf"([0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}})(?:\.({'|'.join(CATEGORIES)}))?")
UNKNOWN = "xliff_unit_unknown"


@dataclass(slots=True)
class Offer:
    """All that a document says of one key."""

    layout: Layout
    units: dict[str, pb.DeliveredUnit] = field(default_factory=dict)  # By category.
    indexes: dict[str, int] = field(default_factory=dict)  # Their places in the document.
    targets: dict[str, str] = field(default_factory=dict)
    fault: str = ""  # The code for which a partial import skips it.

    @property
    def first_unit(self) -> pb.DeliveredUnit:
        return next(iter(self.units.values()))

    @property
    def is_new_text(self) -> bool:
        return any(text != self.layout.target(category) for category, text in self.targets.items())

    @property
    def value(self) -> Value:
        return self.layout.value_from(self.targets)


def unit_error(code: str, detail: str, index: int) -> UnprocessableError:
    return UnprocessableError(code, detail, facts=pb.RefusedUnit(index=index))


def refuse(offer: Offer | None, code: str, detail: str, index: int, *, partial: bool) -> None:
    if not partial:
        raise unit_error(code, f"{detail} Nothing was written. partial=true skips such units.", index)
    if offer is not None:
        offer.fault = offer.fault or code


def match(editor: Editor, units: Sequence[pb.DeliveredUnit], *, partial: bool) -> tuple[list[Offer], list[int]]:
    """The offers, and the places of the units that name no active key."""
    ids = [_UNIT_ID.fullmatch(unit.id) for unit in units]
    strings = editor.strings_by_id({found[1] for found in ids if found})
    offers: dict[str, Offer] = {}
    unknown = []
    for index, (unit, found) in enumerate(zip(units, ids, strict=True)):
        if found is None or (string := strings.get(found[1])) is None or string.obsolete:
            refuse(None, UNKNOWN, "The unit's id names no active key of this project.", index, partial=partial)
            unknown.append(index)
            continue
        if (offer := offers.get(string.key_id)) is None:
            offer = offers[string.key_id] = Offer(Layout(string, editor.files[string.file_id], editor.locale))
        if (category := found[2] or "") in offer.units:
            raise unit_error("xliff_invalid", "An earlier unit has the same id.", index)
        offer.units[category], offer.indexes[category] = unit, index
        if fault := _take(offer, category, unit):
            refuse(offer, *fault, index, partial=partial)
    for offer in offers.values():
        if offer.targets and (missing := [name for name in offer.layout.needed if name not in offer.targets]):
            detail = f"A plural needs a target for each form, and this one lacks {', '.join(missing)}."
            index = offer.indexes.get(missing[0], min(offer.indexes.values()))
            refuse(offer, "xliff_shape", detail, index, partial=partial)
    return list(offers.values()), unknown


def _take(offer: Offer, category: str, unit: pb.DeliveredUnit) -> tuple[str, str] | None:
    """Adds the unit's target to the offer, or gives the code and the detail of its fault."""
    layout = offer.layout
    if unit.HasField("fault"):
        return unit.fault.code, unit.fault.detail
    if category not in layout.needed and category not in layout.optional:
        forms = ", ".join(layout.needed)
        return "xliff_shape", f"The key's units are its forms {forms}." if forms else "The key is not a plural."
    if unit.source != layout.source(category):
        return "source_changed", "The unit's source differs from the key's. Export it again."
    if unit.HasField("target") and (not unit.prefilled or unit.target == layout.target(category)):
        offer.targets[category] = unit.target
    return None
