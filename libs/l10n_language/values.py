"""What a key holds, in the source or in a translation: one text, or a plural's text for each CLDR category."""

import hashlib
import re

import orjson

Forms = dict[str, str]
Value = str | Forms

CATEGORIES = ("zero", "one", "two", "few", "many", "other")

# Scripts without spaces count each character as a word, as translators' invoices do.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"[{_UNSPACED}]|[^\\s{_UNSPACED}]+")


def texts_of(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else list(value.values())


def form_of(value: Value, category: str) -> str:
    """The text that stands for `category`: `other` where there is no such form, and a plain text for every form."""
    return value if isinstance(value, str) else value.get(category, value.get("other", ""))


def is_copy_of(value: Value, source: Value) -> bool:
    """Whether it has only the source's own texts, as an export that fell back does."""
    return set(texts_of(value)) <= set(texts_of(source))


def count_words(value: Value) -> int:
    text = form_of(value, "other")
    return len(text.split() if text.isascii() else _WORD.findall(text))


def value_hash(value: Value) -> str:
    """SHA-256 of the text in UTF-8; for a plural, of its forms as compact JSON with sorted keys."""
    content = value.encode() if isinstance(value, str) else orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(content).hexdigest()
