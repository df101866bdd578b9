"""A source file, read once and exported for any locale."""

from collections.abc import Collection, Iterator, Mapping

from l10n_catalog.formats.model import Entry, Format, Unit
from l10n_catalog.formats.registry import scan
from l10n_catalog.formats.render import Renderer
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.splice import pieces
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
        self, translations: Mapping[str, Value], locale: Locale, *, omit: bool, fuzzy: Collection[str] = ()
    ) -> bytes:
        """The file for `locale`. `translations` and `fuzzy` go by identity.

        A unit without a translation keeps the source's text or, with `omit`, is left out.
        """
        file = self.file
        renderer = Renderer(file, locale)
        missing = renderer.translate(self.units, translations, fuzzy)
        missing = [unit for unit in missing if not file.leave_untranslated(renderer.splicer, unit, locale, omit=omit)]
        if omit and missing:
            for nodes in renderer.omitted(self.units, missing).values():
                renderer.remove(nodes, prune=not file.keeps_empty_branches)
        file.localize(renderer.splicer, locale)
        return file.encode("".join(pieces(file.text, renderer.splicer.finish(), 0, len(file.text))))

    def entries(self, translations: Mapping[str, Value], locale: Locale, *, omit: bool) -> Iterator[Entry]:
        """Each text that `render` writes."""
        return Renderer(self.file, locale).entries(self.units, translations, omit=omit)

    def line_of(self, unit: Unit) -> int:
        return self.file.line_of(unit.node)


def read_source(content: bytes, file_format: Format) -> Document:
    """Raises UnprocessableError, with the line and column."""
    return Document(scan(content, file_format))
