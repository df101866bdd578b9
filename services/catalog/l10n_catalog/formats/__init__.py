"""Reads string files and writes them back. No I/O.

A format scans its file into a tree of spans, and every export is a splice: what is not translated keeps its bytes.
Refusals are UnprocessableError, with the line and column, and never quote the file.
"""

from l10n_catalog.formats.document import Document, read_source
from l10n_catalog.formats.model import Entry, Format, Unit
from l10n_catalog.formats.registry import KINDS

__all__ = ["KINDS", "Document", "Entry", "Format", "Unit", "read_source"]
