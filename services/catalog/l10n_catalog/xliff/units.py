"""One unit of either version as a source, a target and a state."""

from dataclasses import dataclass

from l10n_catalog.xliff.inline import Codes, UnitError
from l10n_catalog.xliff.parsing import INVALID, Element
from l10n_catalog.xliff.vocabulary import DRAFT, NOT_STARTED, STATES_1, STATES_2, XLIFF_1, XLIFF_2
from l10n_proto.workflow.v1.xliff_pb2 import DeliveredUnit

_SEGMENT, _IGNORABLE, _SOURCE, _TARGET, _ORIGINAL_DATA, _NOTES = (
    f"{{{XLIFF_2}}}{name}" for name in ("segment", "ignorable", "source", "target", "originalData", "notes")
)
_SOURCE_1, _TARGET_1 = f"{{{XLIFF_1}}}source", f"{{{XLIFF_1}}}target"
_SEGMENTS_1 = f".//{{{XLIFF_1}}}mrk[@mtype='seg']"


@dataclass(slots=True)
class _Part:
    """A segment, or without a state, what lies between two."""

    source: Element
    target: Element | None
    state: str | None


def read_unit_2(element: Element, codes: Codes, unit: DeliveredUnit) -> None:
    parts = []
    for child in element:
        if (tag := child.tag) in (_SEGMENT, _IGNORABLE):
            parts.append(_part(child, child.get("state", "initial") if tag == _SEGMENT else None))
        elif tag == _ORIGINAL_DATA:
            codes.data |= {data.get("id", ""): codes.text_2(data) for data in child}
        elif tag != _NOTES and str(tag).startswith(f"{{{XLIFF_2}}}"):
            raise UnitError(INVALID, "In XLIFF 2.0 a unit's <source> and <target> stand in a <segment>.")
    if not parts:
        raise UnitError(INVALID, "A unit needs a <segment>.")
    sources = [codes.text_2(part.source) for part in parts]
    unit.source = "".join(sources)
    targets = [None if part.target is None else codes.text_2(part.target) for part in parts]
    if len(parts) > 1:
        _join(parts, sources, targets, unit)
    elif targets[0] is not None:
        unit.target, unit.state = targets[0], STATES_2[parts[0].state or "initial"]
        unit.prefilled = not unit.target and unit.state == NOT_STARTED


def _part(element: Element, state: str | None) -> _Part:
    children = list(element)
    if [child.tag for child in children] not in ([_SOURCE, _TARGET], [_SOURCE]):
        raise UnitError(INVALID, "A segment has one <source>, and then at most one <target>.")
    if state is not None and state not in STATES_2:
        raise UnitError(INVALID, f"A segment's state is one of {', '.join(STATES_2)}.")
    return _Part(children[0], children[1] if len(children) > 1 else None, state)


def _join(parts: list[_Part], sources: list[str], targets: list[str | None], unit: DeliveredUnit) -> None:
    """A unit has a target only once each of its segments has, and the lowest of their states."""
    texts, states, complete = {}, [], True
    for position, (part, source, target) in enumerate(zip(parts, sources, targets, strict=True), 1):
        order = str(position) if part.target is None else part.target.get("order", str(position)).strip()
        texts[order.lstrip("+0")] = source if target is None else target
        if part.state is not None and (source.strip() or target):
            states.append(STATES_2[part.state])
            complete &= bool(target) or (target is not None and part.state != "initial")
    in_order = [str(position) for position in range(1, len(parts) + 1)]
    if texts.keys() != set(in_order):
        raise UnitError(INVALID, "The order of a unit's targets must name each position once.")
    if states and complete:
        unit.target, unit.state = "".join(texts[position] for position in in_order), min(states)


def read_unit_1(element: Element, codes: Codes, unit: DeliveredUnit) -> None:
    sources, targets = list(element.iterchildren(_SOURCE_1)), list(element.iterchildren(_TARGET_1))
    if len(sources) != 1 or len(targets) > 1:
        raise UnitError(INVALID, "A trans-unit has one <source>, and at most one <target>.")
    unit.source = codes.text_1(sources[0])
    if not targets:
        return
    [target] = targets
    text, state = codes.text_1(target), target.get("state")
    if len(target) and any(not len(segment) and not segment.text for segment in target.iterfind(_SEGMENTS_1)):
        return  # One of its segments is not translated yet.
    unit.target = text
    # Tools mean no more by approved="yes" than that the translator has finished.
    unit.state = STATES_1.get(state or "", DRAFT if element.get("approved") == "yes" else NOT_STARTED)
    copied = text == unit.source and state in ("new", "needs-translation")
    unit.prefilled = unit.state == NOT_STARTED and (copied or not text)
