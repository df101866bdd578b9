"""Reads string files and writes them back. No I/O.

A format scans its file into a tree of spans, and every export is a splice: what is not translated keeps its bytes.
Refusals are UnprocessableError, with the line and column, and never quote the file. Mappings go by `Unit.identity`.

    source = read_source(content, Format("yaml", profile="rails", root_locale="en", source_locale="en"))
    source.units, source.line_of(unit)

    theirs = read_translation(source, german_content, german)
    theirs.values        # the translations; a plural has all the locale's categories, filled in where need be
    theirs.attention     # those of them that are fuzzy, or had a form filled in that whole numbers select
    theirs.own_values    # the locale's numbers, flags and symbols: a str-to-str mapping to store as it is
    theirs.used          # how many entries went into `values`
    theirs.unused        # every other entry, with its name, line and reason (see Unused)
    theirs.line_of(identity)

    source.render(translations, german, omit=False, fuzzy=needing_attention, own_values=own_values)
    merge(merge_own_values(theirs, own_values), translations, fuzzy=needing_attention).content

`render` gives the source's layout; `merge` keeps the translated file's, and answers the same bytes if nothing differs.
Only PO has fuzzy marks. In Rails, a value may be a plural where the source's is a text.
"""

from l10n_catalog.formats.document import Document, read_source
from l10n_catalog.formats.merging import Merged, merge, merge_own_values
from l10n_catalog.formats.model import Entry, Format, Unit
from l10n_catalog.formats.registry import KINDS
from l10n_catalog.formats.translated import Attention, TranslatedFile, Unused, UnusedEntry, read_translation

__all__ = [
    "KINDS",
    "Attention",
    "Document",
    "Entry",
    "Format",
    "Merged",
    "TranslatedFile",
    "Unit",
    "Unused",
    "UnusedEntry",
    "merge",
    "merge_own_values",
    "read_source",
    "read_translation",
]
