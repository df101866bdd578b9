"""The glossary as CSV, in the forms that spreadsheets open and save. Pure."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from l10n_language.errors import LanguageError
from l10n_language.locales import Locale, parse_locale
from l10n_language.platforms import read_locale
from l10n_proto.api.v1.common_pb2 import Position
from l10n_runtime.errors import UnprocessableError
from l10n_workflow.glossary.terms import KINDS, MAX_TERMS, Term, checked_term

COLUMNS = ("kind", "locale", "source", "target", "note")
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
# A spreadsheet would run such a cell as a formula. An apostrophe keeps it text, and is taken off again on import.
_FORMULA = re.compile(r"'*[=+\-@\t\r＝＋－＠]")


@dataclass(frozen=True, slots=True)
class Sheet:
    terms: list[Term]
    ignored_columns: list[int]


def write_sheet(terms: Iterable[Term]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for term in terms:
        cells = term.kind, term.tag, term.source, term.target, term.note or ""
        writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)
    return text.getvalue().encode("utf-8-sig")  # Without the BOM, Excel assumes the system's code page.


def read_sheet(content: bytes, default_locale: Locale | None) -> Sheet:
    try:
        text = content.decode(json.detect_encoding(content))  # UTF-8, or the UTF-16 of Excel's "Unicode Text".
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise _refusal("encoding_invalid", line, "The file is not in UTF-8. Save it as 'CSV UTF-8'.") from None
    header, rows = _table(text)
    terms: list[Term] = []
    for line, cells in rows:
        if not any(cells) or _names(cells) == header:
            continue
        if any(cells[len(header) :]):
            raise _refusal(
                "malformed", line, "The row has more cells than the header. Quote text that holds a separator."
            )
        if len(terms) == MAX_TERMS:
            raise _refusal("too_many_terms", line, f"A glossary has at most {MAX_TERMS:,} entries.")
        try:
            terms.append(_term(dict(zip(header, cells, strict=False)), default_locale))
        except (UnprocessableError, LanguageError) as error:
            raise _refusal(error.code, line, error.detail) from None
    return Sheet(terms, [number for number, name in enumerate(header, 1) if name and name not in COLUMNS])


def _table(text: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The header's names, and the rows below it. The separator is the one that makes some row a header."""
    best: tuple[int, list[str], Iterator[tuple[int, list[str]]], int] | None = None
    for separator in _SEPARATORS:
        rows = _rows(text, separator)
        with suppress(UnprocessableError):  # Under the wrong separator, quotes seem misplaced.
            for line, cells in islice((row for row in rows if any(row[1])), _ROWS_ABOVE_HEADER):
                names = _names(cells)
                if {"source", "target"} & set(names) and (known := sum(name in COLUMNS for name in names)) > 1:
                    best = (known, names, rows, line) if best is None or known > best[0] else best
                    break
    if best is None:
        raise _refusal("malformed", 1, f"The file needs a header row, with two or more of: {', '.join(COLUMNS)}.")
    _, header, rows, line = best
    if repeated := [name for name in COLUMNS if header.count(name) > 1]:
        raise _refusal("malformed", line, f"The header names the column '{repeated[0]}' twice.")
    return header, rows


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it begins."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, [_unguarded(cell.strip()) for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise _refusal("malformed", line, "A quoted cell is too long, is not closed, or has text after it.") from None


def _names(cells: list[str]) -> list[str]:
    return [cell.casefold() for cell in cells]


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _term(cells: dict[str, str], default_locale: Locale | None) -> Term:
    kind, tag = cells.get("kind", "").casefold() or "term", cells.get("locale", "")
    if kind not in KINDS:
        raise UnprocessableError("term_shape", f"The kind is one of: {', '.join(KINDS)}.")
    locale = (
        (read_locale(tag) or parse_locale(tag)) if tag not in ("", "*") else default_locale if kind == "term" else None
    )
    note = cells.get("note")  # A file without the column leaves notes as they are.
    return checked_term(kind, locale, cells.get("source", ""), cells.get("target", ""), note)


def _refusal(code: str, line: int, detail: str) -> UnprocessableError:
    return UnprocessableError(code, f"Line {line}: {detail}", facts=Position(line=line, column=1))
