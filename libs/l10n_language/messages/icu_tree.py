"""An ICU message as a tree, and the printer that turns a tree back into a message."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True, slots=True)
class Argument:
    """`{name}`, `{name, type}` or `{name, type, style}`."""

    name: str
    type: str = ""
    style: str = ""


@dataclass(frozen=True, slots=True)
class Pound:
    """`#`. It is the count only directly in a plural's variant, or in a tag there: not in a nested select."""


@dataclass(frozen=True, slots=True)
class Element:
    """`<name>children</name>`, or `<name/>` when there are no children at all."""

    name: str
    children: "Nodes | None"


@dataclass(frozen=True, slots=True)
class Choice:
    name: str
    kind: str  # plural, selectordinal or select
    variants: "tuple[tuple[str, Nodes], ...]"
    offset: int = 0


Node = str | Argument | Pound | Element | Choice  # A string is literal text, without quoting.
Nodes = tuple[Node, ...]

_SPECIAL_RUN = {
    (in_plural, tags): re.compile(f"(?:[{{}}'{'#' * in_plural}]{'|<(?=[A-Za-z/])' * tags})+")
    for in_plural in (False, True)
    for tags in (False, True)
}


def print_icu(nodes: Iterable[Node], *, tags: bool = True) -> str:
    """`parse_icu` reads the result back as the same tree, with adjacent strings joined and empty ones dropped."""
    return _print(nodes, in_plural=False, tags=tags)


def _print(nodes: Iterable[Node], *, in_plural: bool, tags: bool) -> str:
    parts: list[str] = []
    for is_text, run in groupby(nodes, lambda node: isinstance(node, str)):
        if is_text:
            parts.append(_SPECIAL_RUN[in_plural, tags].sub(_quote, "".join(map(str, run))))
        else:
            parts.extend(_print_code(node, in_plural=in_plural, tags=tags) for node in run)
    return "".join(parts)


def _print_code(node: Node, *, in_plural: bool, tags: bool) -> str:
    match node:
        case Argument(name, type_, style):
            return "{" + ", ".join(filter(None, (name, type_, style))) + "}"
        case Element(name, None):
            return f"<{name}/>"
        case Element(name, children):
            return f"<{name}>{_print(children or (), in_plural=in_plural, tags=tags)}</{name}>"
        case Choice(name, kind, variants, offset):
            parts = [f"offset:{offset}"] if offset else []
            parts += [f"{key} {{{_print(body, in_plural=kind != 'select', tags=tags)}}}" for key, body in variants]
            return f"{{{name}, {kind}, {' '.join(parts)}}}"
    if not in_plural:
        raise ValueError("A Pound belongs directly in a plural's variant; elsewhere, use an Argument.")
    return "#"


def _quote(match: re.Match[str]) -> str:
    run = match[0]
    # An apostrophe between words stays single: translators expect it, and Flutter prints both of a pair.
    if run == "'" and match.string[match.end() : match.end() + 1] not in "<>":
        return run
    special = run.lstrip("'")
    leading = "''" * (len(run) - len(special))
    return leading + ("'" + special.replace("'", "''") + "'" if special else "")
