"""Bytes to text and back, by each format's own rule. Nothing is guessed."""

import codecs
from dataclasses import dataclass

from l10n_catalog.formats.refusals import refusal

JAVA_ESCAPES = "l10n-java-escapes"  # A codec error handler.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Python's other codecs are not character sets (punycode, unicode-escape), or do not give back the bytes that they read.
_CHARACTER_SETS = ("utf-8", "ascii", "iso8859-", "cp", "koi8-", "mac-", "euc_", "gb", "big5", "shift_jis", "tis-")


@dataclass(frozen=True, slots=True)
class Encoding:
    name: str
    mark: bytes = b""

    def encode(self, text: str, errors: str = "strict") -> bytes:
        return self.mark + text.encode(self.name, errors)


def decode(content: bytes, declared: str = "utf-8", otherwise: str = "") -> tuple[str, Encoding]:
    """A byte order mark decides; then the encoding that the file or its format declares; then `otherwise`."""
    marked = next((Encoding(name, mark) for mark, name in _MARKS if content.startswith(mark)), None)
    if marked is None and b"\0" in content[:2]:
        raise refusal("encoding_invalid", "The file begins with a zero byte. Save it as UTF-8, or with a BOM.")
    encoding = marked or Encoding(_character_set(declared))
    body = content[len(encoding.mark) :]
    try:
        return body.decode(encoding.name), encoding
    except UnicodeDecodeError as error:
        if otherwise and marked is None:
            return decode(content, otherwise)
        before = body[: error.start].decode(encoding.name, "replace")
        detail = f"The file is not valid {encoding.name.upper()}. Save it as UTF-8."
        raise refusal("encoding_invalid", detail, before, len(before)) from None


def _character_set(declared: str) -> str:
    try:
        name = codecs.lookup(declared).name
    except LookupError:
        name = ""
    if not name.startswith(_CHARACTER_SETS) or name == "utf-8-sig":
        raise refusal("encoding_invalid", "The file declares an encoding that it cannot be in. Save it as UTF-8.")
    return name


def java_escapes(text: str) -> str:
    """Each UTF-16 code unit as \\uXXXX."""
    return "\\u" + text.encode("utf-16-be").hex(" ", 2).upper().replace(" ", "\\u")


def join_surrogates(text: str) -> str:
    """Makes one character of each pair that two escapes spelt."""
    return text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _escape_for_java(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return java_escapes(error.object[error.start : error.end]), error.end


codecs.register_error(JAVA_ESCAPES, _escape_for_java)
