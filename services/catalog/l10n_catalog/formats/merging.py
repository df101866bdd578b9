"""Brings a team's own translated file up to date, with the smallest change to it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from l10n_catalog.formats.model import Unit
from l10n_catalog.formats.render import Renderer
from l10n_catalog.formats.splice import pieces
from l10n_catalog.formats.translated import Place, TranslatedFile, read_translation
from l10n_catalog.formats.tree import LIST, MAP, METADATA, NULL, TEXT, Branch, Node, branches, find, identity_of, leaves
from l10n_language.plurals import counting_categories
from l10n_language.values import Value, form_of, texts_of
from l10n_runtime.errors import UnprocessableError

_NEW_LINE = re.compile(r"(?:\r\n?|\n)([ \t]*)")


@dataclass(frozen=True, slots=True)
class Merged:
    """The lists hold identities."""

    content: bytes
    changed: list[str]
    added: list[str]  # The file had no text for these.
    skipped: list[str]  # Writing these would have destroyed something else, such as a text where they need a group.


def merge(file: TranslatedFile, translations: Mapping[str, Value], fuzzy: Collection[str] = ()) -> Merged:
    """`translations` and `fuzzy` go by identity. A unit that is not in `translations` is left as the file has it."""
    wanted = _differences(file, translations)
    current, pending = file, wanted
    # Editing a YAML anchor also changes the keys that borrow its text. A second pass gives those their own.
    for _ in range(2):
        content = _Merge(current, translations, fuzzy).apply(pending)
        if content == current.content:
            break
        try:
            current = read_translation(file.source, content, file.locale)
        except UnprocessableError:
            raise _unfit(file) from None
        if not (pending := _differences(current, translations)):
            break
    if any(
        current.values.get(identity) != value and identity not in translations and not file.places[identity].borrowed
        for identity, value in file.values.items()
    ):
        raise _unfit(file)
    skipped = set(pending)
    written = [unit.identity for unit in wanted if unit not in skipped]
    return Merged(
        current.content,
        changed=[identity for identity in written if identity in file.values],
        added=[identity for identity in written if identity not in file.values],
        skipped=[unit.identity for unit in pending],
    )


def _unfit(file: TranslatedFile) -> UnprocessableError:
    detail = "Strings cannot be added safely in this file's layout. Export the file instead."
    return file.file.refuse("unsupported_construct", detail, 0)


def merge_own_values(file: TranslatedFile, own_values: Mapping[str, str]) -> TranslatedFile:
    """The file with these of its locale's own values written in, where it has a place for them."""
    literals = {
        node: literal
        for identity, literal in own_values.items()
        if file.own_values.get(identity) != literal
        and identity not in file.values
        and (node := find(file.source.file.root, identity))
        and node.kind not in (MAP, METADATA)
        and (
            node.parent.kind != LIST
            or all(leaf.kind != TEXT or identity_of(leaf) in own_values for leaf in leaves(node.parent))
        )
    }
    if not literals or (content := _Merge(file, {}, (), literals).apply_literals()) == file.content:
        return file
    try:
        result = read_translation(file.source, content, file.locale)
    except UnprocessableError:  # Its layout takes no new members.
        return file
    return result if result.values == file.values else file


def _differences(file: TranslatedFile, translations: Mapping[str, Value]) -> list[Unit]:
    renderer = Renderer(file.file, file.locale)

    def differs(unit: Unit, ours: Value) -> bool:
        theirs = file.values.get(unit.identity)
        if theirs is None:
            return any(texts_of(ours))
        if unit.forms or renderer.takes_forms(unit, ours) or renderer.takes_forms(unit, theirs):
            return not renderer.labelled(unit, ours).items() <= renderer.labelled(unit, theirs).items()
        return form_of(ours, "other") != theirs

    return [
        unit
        for unit in file.source.units
        if (ours := translations.get(unit.identity)) is not None
        and ours != file.values.get(unit.identity)
        and differs(unit, ours)
    ]


class _Merge:
    def __init__(
        self,
        target: TranslatedFile,
        translations: Mapping[str, Value],
        fuzzy: Collection[str],
        literals: Mapping[Node, str] | None = None,
    ) -> None:
        self.literals = literals or {}  # By the source's node.
        self.target, self.translations, self.fuzzy = target, translations, fuzzy
        self.file, self.source = target.file, target.source.file
        self.renderer = Renderer(target.file, target.locale)
        self.splicer = self.renderer.splicer

    def apply(self, units: list[Unit]) -> bytes:
        if units:
            self.file.prepare_merge(self.splicer, self.source, units, self.target.locale)
        absent: set[Node] = set()  # The outermost members of the source that the file lacks.
        for unit in units:
            place = self.target.places.get(unit.identity)
            if place is None or not self._change(unit, place):
                absent.add(self._outermost_absent(unit.node))
        self._add(absent)
        self._clear_fuzzy_marks({unit.identity for unit in units})
        return self._spliced()

    def apply_literals(self) -> bytes:
        absent: set[Node] = set()
        for node, literal in self.literals.items():
            parent = self.target.counterpart(node.parent)
            if parent and (own := self.file.member(parent, node.key)):
                if identity_of(node) in self.target.own_values and not self.target.is_borrowed(own, parent, node.key):
                    self.splicer.edits.append(self.file.write_literal(own, literal))
            else:
                outermost = self._outermost_absent(node)
                holder = self.target.counterpart(outermost.parent)
                if holder and holder.kind == MAP and self.file.member(holder, outermost.key) is None:
                    absent.add(outermost)
        self._add(absent)
        return self._spliced()

    def _spliced(self) -> bytes:
        if not (edits := self.splicer.finish()):
            return self.target.content
        return self.file.encode("".join(pieces(self.file.text, edits, 0, len(self.file.text))))

    def _change(self, unit: Unit, place: Place) -> bool:
        """False where the member has to be written anew."""
        value = self.translations[unit.identity]
        if place.borrowed or (unit.forms and not place.forms):
            return False
        if not place.forms:
            self.renderer.set_text(unit, place.node, value)
        else:
            forms = {label: form for label, form in place.forms.items() if self._is_editable(form, place)}
            if not forms:
                return False
            self.renderer.set_forms(forms, self._forms_to_write(unit, value, forms), keep_others=True)
        self.renderer.mark(unit, place.node, value, self.fuzzy)
        return True

    def _is_editable(self, form: Node, place: Place) -> bool:
        return not isinstance(form, Branch) and form.parent in (place.node, place.node.parent)

    def _forms_to_write(self, unit: Unit, value: Value, present: dict[str, Node]) -> dict[str, str]:
        if not unit.forms and not self.file.forms_for_any_text:
            return {"other": form_of(value, "other")}
        wanted = self.renderer.labelled(unit, value)
        # A form that the team does without, and that would only repeat `other`, stays out.
        counting = counting_categories(self.target.locale, ordinal=unit.ordinal)
        if "many" not in counting and "many" not in present and wanted.get("many", "") == wanted.get("other"):
            del wanted["many"]
        return wanted

    def _clear_fuzzy_marks(self, written: set[str]) -> None:
        """The text is the same, and has been confirmed here."""
        marked = {identity for identity, attention in self.target.attention.items() if attention.fuzzy} - written
        for unit in self.target.source.units if marked else ():
            if unit.identity in marked and (value := self.translations.get(unit.identity)):
                self.renderer.mark(unit, self.target.places[unit.identity].node, value, self.fuzzy)

    def _outermost_absent(self, node: Node) -> Node:
        while self.target.counterpart(node.parent) is None:
            node = node.parent
        return node

    def _add(self, absent: set[Node]) -> None:
        """Each goes after the member that it follows in the source."""
        if not absent:
            return
        units: dict[Node, list[Unit]] = {node: [] for node in absent}
        for unit in self.target.source.units:
            units.setdefault(self._outermost_absent(unit.node), []).append(unit)
        for branch in sorted({node.parent for node in absent}, key=lambda parent: -parent.depth):
            parent = self.target.counterpart(branch)
            if parent is None or self.target.is_borrowed_branch(parent):
                continue
            if branch.kind == LIST:
                self._extend_list(branch, parent, absent, units)
            else:
                self._add_to_map(branch, parent, absent, units)

    def _extend_list(self, branch: Branch, parent: Branch, absent: set[Node], units: dict[Node, list[Unit]]) -> None:
        for node in branch.children:
            existing = parent.members.get(node.key)
            if existing is None or (node in absent and self._may_replace(existing, units[node])):
                self._insert(node, units.get(node, []), parent, existing, replace=True)

    def _add_to_map(self, branch: Branch, parent: Branch, absent: set[Node], units: dict[Node, list[Unit]]) -> None:
        previous = None
        for key, node in branch.members.items():
            existing = parent.members.get(key)
            if node in absent:
                unit = next(iter(units[node]), None)
                if unit and unit.node is node and unit.stem is not None:
                    place = self.target.places.get(unit.identity)
                    existing = place.node if place else None
                if existing is None:
                    self._insert(node, units[node], parent, previous, replace=False)
                elif self._may_replace(existing, units[node]):
                    self._insert(node, units[node], parent, existing, replace=True)
            if existing is not None:
                # Not between a message and its metadata, nor among a plural's forms.
                previous = self.file.last_of_group(existing)

    def _may_replace(self, existing: Node, units: list[Unit]) -> bool:
        if self.file.is_needed(existing):
            return False
        place = self.target.places.get(units[0].identity)
        return (place is not None and len(units) == 1) or all(
            leaf.kind in (NULL, METADATA) or (leaf.kind == TEXT and not leaf.text) for leaf in leaves(existing)
        )

    def _insert(self, node: Node, units: list[Unit], parent: Branch, beside: Node | None, *, replace: bool) -> None:
        neighbour = beside or (parent.children[0] if parent.children else None)
        indent = self.file.indent_of(neighbour) if neighbour else self.file.indent_inside(parent)
        for copy in self._copies(node, units):
            member = self.file.adopt(self._reindented(copy, node, indent), parent)
            if beside:
                self.splicer.add_after(beside, member)
            elif replace or neighbour is None:
                self.splicer.append(parent, member)
            elif neighbour.context or neighbour.kind == METADATA:
                self.splicer.add_after(self.file.last_of_group(neighbour), member)
            else:
                self.splicer.add_before(neighbour, member)
        if replace and beside:
            self.splicer.remove(beside)

    def _copies(self, node: Node, units: list[Unit]) -> list[str]:
        """The source's member with our translations in it, and without what we have none for."""
        source = self.source
        renderer = Renderer(source, self.target.locale, self.file)
        if units and (unit := units[0]).node is node and unit.stem is not None and unit.forms:
            if unit.identity not in self.translations:
                return []
            old = next(iter(unit.forms))
            forms = renderer.labelled(unit, self.translations[unit.identity])
            return [source.relabel(node, old, label) + self.file.write(node, text) for label, text in forms.items()]
        missing = [u for u in renderer.translate(units, self.translations, self.fuzzy) if u.node not in self.literals]
        own = [inner for inner in self.literals if node.start <= inner.start and inner.end <= node.end]
        renderer.splicer.edits += [source.write_literal(inner, self.literals[inner]) for inner in own]
        kept = {*own, *(inner.parent for inner in own)}
        if isinstance(node, Branch) and not renderer.is_in_whole(node):
            for members in renderer.omitted(units, missing, keep_lists=False).values():
                renderer.remove(members, prune=True)
            # The source's settings and aliases are not this locale's.
            for branch in branches(node):
                if not renderer.is_in_whole(branch):
                    renderer.remove(
                        [child for child in branch.children if _is_setting(child) and child not in kept], prune=True
                    )
        edits = renderer.splicer.finish()
        end = max([node.end, *(edit[1] for edit in edits)])
        return ["".join(pieces(source.text, edits, node.start, end)).rstrip("\r\n")]

    def _reindented(self, member: str, node: Node, indent: str) -> str:
        old = len(self.source.indent_of(node))
        rescale = self.file.free_indentation

        def move(line: re.Match[str]) -> str:
            if line.end() == len(member) or member[line.end()] in "\r\n":
                return self.file.newline
            inner = line[1][old:]
            inner = inner.replace(self.source.indent_step, self.file.indent_step) if rescale else inner
            return self.file.newline + indent + inner

        return _NEW_LINE.sub(move, member)


def _is_setting(node: Node) -> bool:
    if node.kind == LIST or not isinstance(node, Branch):
        return all(leaf.kind != TEXT for leaf in leaves(node))
    return not node.children
