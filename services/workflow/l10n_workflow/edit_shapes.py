"""Whether a value may be stored as a key's translation. Pure."""

from l10n_language.locales import Locale
from l10n_language.plurals import plural_categories
from l10n_language.representable import why_unrepresentable
from l10n_language.values import Value, form_of, texts_of
from l10n_proto.workflow.v1 import translations_pb2 as pb
from l10n_runtime.errors import UnprocessableError
from l10n_workflow.files import File
from l10n_workflow.strings import String

MAX_VALUE_BYTES = 65_536


def edited_value(edit: pb.Edit) -> Value:
    if edit.HasField("text") == bool(edit.forms):
        raise UnprocessableError("edit_shape", "Send either text or forms: text for a plain key, forms for a plural.")
    return edit.text if edit.HasField("text") else dict(edit.forms)


def check_shape(value: Value, string: String, file: File, locale: Locale) -> None:
    if isinstance(value, str):
        if not isinstance(string.source, str):
            raise UnprocessableError("edit_shape", f"This key is a plural. {_forms_wanted(string, file, locale)}")
        return
    # Rails picks a form whenever the translation has forms, so an imported one may have them, and keep them.
    if isinstance(string.source, str) and not (file.profile == "rails" and isinstance(string.value, dict)):
        raise UnprocessableError("edit_shape", "This key is not a plural. Send text.")
    needed = set(plural_categories(locale, ordinal=string.ordinal))
    if not needed <= value.keys() <= needed | ({"zero"} if file.own_zero else set()):
        raise UnprocessableError("edit_shape", _forms_wanted(string, file, locale))


def _forms_wanted(string: String, file: File, locale: Locale) -> str:
    categories = plural_categories(locale, ordinal=string.ordinal)
    optional = ", and zero if you wish" if file.own_zero and "zero" not in categories else ""
    return f"Send the forms {', '.join(categories)}{optional}."


def check_storable(value: Value, string: String, file: File, *, fuzzy: bool = False) -> None:
    """gettext does not hold a fuzzy text to its source. Confirming it checks it again."""
    for text in texts_of(value):
        if len(text) * 4 > MAX_VALUE_BYTES and len(text.encode()) > MAX_VALUE_BYTES:
            raise value_too_long()
        if reason := why_unrepresentable(file.kind, text, None if fuzzy else form_of(string.source, "other")):
            raise UnprocessableError("value_unrepresentable", reason)


def value_too_long() -> UnprocessableError:
    return UnprocessableError("value_too_long", f"A text has at most {MAX_VALUE_BYTES} bytes of UTF-8.")
