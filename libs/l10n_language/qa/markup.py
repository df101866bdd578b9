"""Q05: the translation's tags are whole, and it keeps the source's components."""

import re
from collections import Counter
from collections.abc import Sequence

from l10n_language.messages.markup import FORMATTING_ELEMENTS, HTML_ELEMENTS
from l10n_language.messages.model import Code, Message
from l10n_language.qa.active_content import added_active_content
from l10n_language.qa.comparison import Comparison, counterpart, in_form, listed, scenarios

_END_TAG_OPTIONAL = frozenset({"html", "body", "p", "li", "dd", "dt", "td", "th", "tr"})
_LINK = "a href"
_ATTRIBUTES = re.compile(r"""(?:[^\s"'=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'“”„«»‘’]++))?[\s,;]*+)*+""")
_TAG_REMNANT = re.compile(r"<\s*+/?\s*+([\w:.\-]++)|(?<![\w:.\-])([\w:.\-]++)\s*+/?>")


def markup(comparison: Comparison) -> str | None:
    for category, source, target in comparison.forms:
        if added := added_active_content(comparison.sources.values(), target):
            return in_form(category, f"Remove {listed(added)}: it can run code, and the source does not have it.")
        if "<!--" in target.text and "-->" not in target.text.rpartition("<!--")[2] and "<!--" not in source.text:
            return in_form(category, "Remove the <!--: it hides the rest of the page.")
        if (source.tags or target.tags) and (advice := _tag_fault(comparison, source, target)):
            return in_form(category, advice)
    return None


def _tag_fault(comparison: Comparison, source: Message, target: Message) -> str | None:
    # FormatJS looks up every paired tag among the arguments, and throws when it is not there.
    all_are_components = comparison.rules.syntax.name == "icu" and not source.faults
    in_source = {tag.name for message in comparison.sources.values() for tag in message.tags if _is_markup(tag)}
    for scenario in scenarios(source, target):
        given = source.shown(source.tags, counterpart(source, target, scenario))
        used = target.shown(target.tags, scenario)
        if [tag[2:] for tag in given] == [tag[2:] for tag in used]:
            continue
        if advice := _unbalanced(given, used, in_source):
            return advice
        wanted, present = _components(given, all_are_components), _components(used, all_are_components)
        if lost := [name for name in wanted - present if name != "a" or _LINK not in wanted]:
            return f"Add the source's {listed(f'<{name}>' for name in lost)}."
        invented = [name for name in present if name not in in_source and name != _LINK]
        if invented := [name for name in invented if all_are_components or name not in HTML_ELEMENTS]:
            return f"Remove {listed(f'<{name}>' for name in invented)}: the app does not know it."
    if (malformed := _malformed(target, in_source)) and not _malformed(source, in_source):
        return f"Write the tag {listed(malformed)} as the source does, with its brackets and straight quotes."
    return None


def _is_markup(tag: Code) -> bool:
    """An unknown name that is only ever opened is prose, such as `<none>` or `<your name>`."""
    return tag.kind != "open" or tag.name in HTML_ELEMENTS or tag.name.isdigit()


def _components(tags: Sequence[Code], all_are_components: bool) -> Counter[str]:
    """Every link counts. Other components may be merged or split, so each counts once."""
    names = Counter(
        {
            tag.name: 1
            for tag in tags
            if (tag.name not in FORMATTING_ELEMENTS and _is_markup(tag)) or (all_are_components and tag.kind == "close")
        }
    )
    names.update(_LINK for tag in tags if tag.name == "a" and "href" in tag.type.lower())
    return names


def _unbalanced(given: Sequence[Code], used: Sequence[Code], in_source: set[str]) -> str | None:
    if not (unmatched := _unmatched(used)):
        return None
    in_given = _unmatched(given)
    closed = {tag.name for tag in given if tag.kind == "close"}
    for kind, name in unmatched - in_given:
        shown = listed([name])
        if kind == "close":
            return f"Open <{shown}> before </{shown}>, and close inner tags before outer ones."
        if name in _END_TAG_OPTIONAL and (name not in closed or (kind, name) in in_given):
            continue
        if name in HTML_ELEMENTS or name in in_source or name.isdigit():
            return f"Close <{shown}> with </{shown}>, and close inner tags before outer ones."
    return None


def _unmatched(tags: Sequence[Code]) -> Counter[tuple[str, str]]:
    unmatched: list[tuple[str, str]] = []
    stack: list[str] = []
    depths: dict[str, int] = {}
    for _, _, kind, name, _ in tags:
        if kind == "open":
            stack.append(name)
            depths[name] = depths.get(name, 0) + 1
        elif kind == "close" and not depths.get(name):
            unmatched.append((kind, name))
        elif kind == "close":
            while (inner := stack.pop()) != name:
                depths[inner] -= 1
                unmatched.append(("open", inner))
            depths[name] -= 1
    return Counter(unmatched + [("open", name) for name in stack])


def _malformed(message: Message, names: set[str]) -> list[str]:
    """Tags with broken attributes, and what is left of those that lost a bracket."""
    found = [tag.name for tag in message.tags if tag.type and tag.name in names and not _ATTRIBUTES.fullmatch(tag.type)]
    if "<" in message.prose or ">" in message.prose:
        for opened, closed in _TAG_REMNANT.findall(message.prose):
            found += [name for name in (opened.lower(), closed.lower()) if name in names and not name.isdigit()]
    return found
