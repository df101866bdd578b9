"""Turns an ICU message into one whole sentence for each choice of variants in the target, and back. Pure.

Words around a plural must often agree with it, so every selector is moved to the outside of the sentence.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from l10n_ai.drafting.counts import Count, category_count, exact_count, source_category
from l10n_language.locales import Locale
from l10n_language.messages import Argument, Choice, Element, Node, Nodes, Pound, parse_icu, print_icu
from l10n_language.plurals import plural_categories, plural_rule

MAX_VARIANTS = 36
_COUNT_STYLE = "\ue000"  # With the offset after it, marks an argument that was a # and is to become one again.


class TooManyVariantsError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    conditions: tuple[str, ...] = ()
    optional_names: frozenset[str] = frozenset()

    def given(self, name: str, count: Count) -> "Sentence":
        optional_names = self.optional_names | ({name} if count.single else set())
        return Sentence(self.text, (*self.conditions, count.described(name)), optional_names)


class IcuVariants:
    def __init__(self, nodes: Nodes, tags: bool, source_locale: Locale, target_locale: Locale) -> None:
        self._tags, self._source_locale, self._target_locale = tags, source_locale, target_locale
        self.sentences: list[Sentence] = []
        self._frame = self._expand(_name_counts(nodes, None), Sentence(""))

    def _expand(self, nodes: Nodes, sentence: Sentence) -> Choice | None:
        """The target's selectors, with an empty variant where a sentence goes."""
        if not (reachable := list(_choices(nodes, nested=False))):
            if len(self.sentences) == MAX_VARIANTS:
                raise TooManyVariantsError
            self.sentences.append(replace(sentence, text=print_icu(nodes, tags=self._tags)))
            return None
        # Selects go outside, and a plural with an offset inside, where its # still works.
        choice = min(reachable, key=lambda choice: (choice.kind != "select", choice.offset != 0))
        variants = []
        for key, narrowed, pick in self._cases(choice, nodes, sentence):
            inner = self._expand(_chosen(nodes, choice, pick), narrowed)
            variants.append((key, (inner,) if inner else ()))
        return replace(choice, variants=tuple(variants))

    def _cases(
        self, choice: Choice, nodes: Nodes, sentence: Sentence
    ) -> Iterator[tuple[str, Sentence, Callable[[Choice], Nodes]]]:
        alike = [other for other in _choices(nodes, nested=True) if _is_alike(other, choice)]
        keys = list(dict.fromkeys(key for other in alike for key, _ in other.variants))
        if choice.kind == "select":
            for key in keys:
                condition = f"{choice.name} is {'anything else' if key == 'other' else key}"
                yield key, replace(sentence, conditions=(*sentence.conditions, condition)), partial(_variant, key)
            return
        ordinal = choice.kind == "selectordinal"
        counts = {key: exact_count(int(key[1:]) - choice.offset, ordinal) for key in keys if key[0] == "="}
        if not ordinal and self._needs_exact_one(alike):
            counts.setdefault(f"={1 + choice.offset}", exact_count(1, ordinal))
        taken = {int(count.examples[0]) for count in counts.values()}
        for category in plural_categories(self._target_locale, ordinal=ordinal):
            counts[category] = category_count(self._target_locale, category, ordinal, taken)
        for key, count in counts.items():
            # An exact key names the number before the offset is taken off, and so should the engine's note.
            told = exact_count(int(key[1:]), ordinal) if key[0] == "=" else count
            yield key, sentence.given(choice.name, told), partial(self._plural_variant, key, count)

    def _needs_exact_one(self, plurals: list[Choice]) -> bool:
        """Such as for "{name} likes it" beside "# people like it", where the target has no form for 1 alone."""
        category = plural_rule(self._target_locale)(1)
        return not category_count(self._target_locale, category, ordinal=False).single and any(
            _names(_variant("one", plural)) - _names(_variant("other", plural)) - {plural.name} for plural in plurals
        )

    def _plural_variant(self, key: str, count: Count, choice: Choice) -> Nodes:
        variants = dict(choice.variants)
        if key[0] == "=" and key in variants:
            return variants[key]

        def other_serves(category: str) -> bool:
            return choice.name in _names(variants["other"]) - _names(variants[category])

        return variants[source_category(count, self._source_locale, variants, other_serves)]

    def assemble(self, translations: Iterator[str]) -> str:
        """Raises LanguageError if a sentence's tags no longer nest."""
        assert self._frame is not None
        return print_icu([self._filled(self._frame, translations)], tags=self._tags)

    def _filled(self, choice: Choice, translations: Iterator[str]) -> Choice:
        variants: list[tuple[str, Nodes]] = []
        for key, inner in choice.variants:
            if inner and isinstance(inner[0], Choice):
                variants.append((key, (self._filled(inner[0], translations),)))
            else:
                variants.append((key, _print_counts(parse_icu(next(translations), tags=self._tags), choice)))
        return replace(choice, variants=tuple(variants))


def _is_alike(one: Choice, other: Choice) -> bool:
    return (one.name, one.kind, one.offset) == (other.name, other.kind, other.offset)


def _variant(key: str, choice: Choice) -> Nodes:
    variants = dict(choice.variants)
    return variants.get(key, variants["other"])


def _all(nodes: Nodes, *, nested: bool = True) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, Element):
            yield from _all(node.children or (), nested=nested)
        elif isinstance(node, Choice) and nested:
            for _, body in node.variants:
                yield from _all(body)


def _names(nodes: Nodes) -> set[str]:
    return {node.name for node in _all(nodes) if isinstance(node, Argument | Choice | Element)}


def _choices(nodes: Nodes, *, nested: bool) -> Iterator[Choice]:
    return (node for node in _all(nodes, nested=nested) if isinstance(node, Choice))


def _inside(node: Node, change: Callable[[Nodes], Nodes]) -> Node:
    if isinstance(node, Element) and node.children is not None:
        return Element(node.name, change(node.children))
    if isinstance(node, Choice):
        return replace(node, variants=tuple((key, change(body)) for key, body in node.variants))
    return node


def _chosen(nodes: Nodes, choice: Choice, pick: Callable[[Choice], Nodes]) -> Nodes:
    """With each selector like `choice` replaced by the variant that is picked from it."""
    inner = partial(_chosen, choice=choice, pick=pick)
    chosen: list[Node] = []
    for node in nodes:
        chosen += inner(pick(node)) if isinstance(node, Choice) and _is_alike(node, choice) else [_inside(node, inner)]
    return tuple(chosen)


def _count_of(plural: Choice) -> Argument:
    return Argument(plural.name, "number", f"{_COUNT_STYLE}{plural.offset}")


def _name_counts(nodes: Nodes, plural: Choice | None) -> Nodes:
    return tuple(
        _count_of(plural)
        if isinstance(node, Pound) and plural
        else _inside(node, partial(_name_counts, plural=node if isinstance(node, Choice) else plural))
        for node in nodes
    )


def _print_counts(nodes: Nodes, innermost: Choice) -> Nodes:
    def printed(node: Node) -> Node:
        if not (isinstance(node, Argument) and node.style.startswith(_COUNT_STYLE)):
            return _inside(node, partial(_print_counts, innermost=innermost))
        if innermost.kind != "select" and node == _count_of(innermost):
            return Pound()
        offset = int(node.style.removeprefix(_COUNT_STYLE))
        # Only a plural can subtract.
        return (
            Choice(node.name, "plural", (("other", (Pound(),)),), offset) if offset else Argument(node.name, "number")
        )

    return tuple(map(printed, nodes))
