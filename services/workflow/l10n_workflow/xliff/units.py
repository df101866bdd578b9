"""How a string is laid out as XLIFF units, and put together from them again. Pure."""

from collections.abc import Mapping

from l10n_language.locales import Locale
from l10n_language.plurals import plural_categories
from l10n_language.values import Value, form_of
from l10n_workflow.files import File
from l10n_workflow.strings import String

PLAIN = ""  # The category of a text that is no plural.


class Layout:
    __slots__ = ("needed", "optional", "string")

    def __init__(self, string: String, file: File, locale: Locale) -> None:
        self.string = string
        self.needed: tuple[str, ...] = (PLAIN,)
        self.optional: tuple[str, ...] = ()
        if isinstance(string.source, dict) or (file.profile == "rails" and isinstance(string.value, dict)):
            self.needed = plural_categories(locale, ordinal=string.ordinal)
            if file.own_zero and "zero" not in self.needed:
                self.optional = ("zero",)

    def categories(self) -> tuple[str, ...]:
        """Those that get a unit. An optional one does if the source or the translation has it."""
        plurals = [value for value in (self.string.source, self.string.value) if isinstance(value, dict)]
        return (*(name for name in self.optional if any(name in forms for forms in plurals)), *self.needed)

    def unit_id(self, category: str) -> str:
        return f"{self.string.key_id}.{category}" if category else self.string.key_id

    def source(self, category: str) -> str:
        return form_of(self.string.source, category)

    def target(self, category: str) -> str | None:
        value = self.string.value
        if value is None or (category in self.optional and (isinstance(value, str) or category not in value)):
            return None
        return form_of(value, category)

    def value_from(self, targets: Mapping[str, str]) -> Value:
        """`targets` has every needed category. An optional form that it lacks stays as it is."""
        if PLAIN in targets:
            return targets[PLAIN]
        forms = {name: targets.get(name, self.target(name)) for name in (*self.optional, *self.needed)}
        return {name: text for name, text in forms.items() if text is not None}
