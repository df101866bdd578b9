"""A source file, read once and exported for any locale."""

from collections.abc import Collection, Iterator, Mapping

from l10n_catalog.formats.model import Entry, Format, Unit
from l10n_catalog.formats.registry import scan
from l10n_catalog.formats.render import Renderer
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.splice import Splicer, pieces
from l10n_catalog.formats.tree import MAP, METADATA, TEXT, find, leaves
from l10n_catalog.formats.units import collect_units
from l10n_language.locales import Locale
from l10n_language.values import Value


class Document:
    """It does not change once it is read, so it may be cached and shared between threads."""

    def __init__(self, file: ScannedFile) -> None:
        self.file = file
        self.units: list[Unit] = collect_units(file)  # In file order.
        self.own_zero: bool = file.own_zero
        self.syntaxes: tuple[str, ...] = file.syntaxes

    def render(
        self,
        translations: Mapping[str, Value],
        locale: Locale,
        *,
        omit: bool,
        fuzzy: Collection[str] = (),
        own_values: Mapping[str, str] | None = None,
    ) -> bytes:
        """The file for `locale`. `translations` and `fuzzy` go by identity; `own_values` come from an import.

        A unit without a translation keeps the source's text or, with `omit`, is left out.
        """
        file = self.file
        renderer = Renderer(file, locale)
        missing = renderer.translate(self.units, translations, fuzzy)
        if own_values:
            missing = self._write_own_values(renderer.splicer, own_values, missing)
        missing = [unit for unit in missing if not file.leave_untranslated(renderer.splicer, unit, locale, omit=omit)]
        omitted = renderer.omitted(self.units, missing, keep_lists=file.keeps_empty_branches) if omit else {}
        for unit in missing:
            if unit in omitted:
                renderer.remove(omitted[unit], prune=not file.keeps_empty_branches)
            elif unit.forms:
                renderer.fall_back(unit)
        if omit:
            settings = {identity.partition(".")[0] for identity in own_values or ()}
            renderer.remove((node for node in file.omitted_always() if node.key not in settings), prune=False)
        file.localize(renderer.splicer, locale)
        return file.encode("".join(pieces(file.text, renderer.splicer.finish(), 0, len(file.text))))

    def _write_own_values(self, splicer: Splicer, own_values: Mapping[str, str], missing: list[Unit]) -> list[Unit]:
        """Returns the units that are still without a value. The source may have changed since the import."""
        file = self.file
        untranslated = {unit.node for unit in missing if not unit.forms}
        written = set()
        for identity, literal in own_values.items():
            node = find(file.root, identity)
            if node is None or node.kind in (MAP, METADATA):
                continue
            if node in untranslated or all(leaf.kind != TEXT for leaf in leaves(node)):
                written.add(node)
                if literal != file.literal(node):
                    splicer.edits.append(file.write_literal(node, literal))
        return [unit for unit in missing if unit.node not in written]

    def entries(self, translations: Mapping[str, Value], locale: Locale, *, omit: bool) -> Iterator[Entry]:
        """Each text that `render` writes."""
        return Renderer(self.file, locale).entries(self.units, translations, omit=omit)

    def line_of(self, unit: Unit) -> int:
        return self.file.line_of(unit.node)


def read_source(content: bytes, file_format: Format) -> Document:
    """Raises UnprocessableError, with the line and column."""
    return Document(scan(content, file_format))
