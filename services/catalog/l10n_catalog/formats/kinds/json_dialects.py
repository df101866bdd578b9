"""JSON in which messages have metadata: Chrome extensions, FormatJS and Flutter's ARB."""

import json
from typing import ClassVar

from l10n_catalog.formats.kinds.json_plain import JsonBase
from l10n_catalog.formats.splice import Splicer
from l10n_catalog.formats.tree import MAP, METADATA, TEXT, Branch, Node, as_context, leaves
from l10n_language.locales import Locale
from l10n_language.platforms import Spelling, spell_locale


class _WrappedMessages(JsonBase):
    """Each message is an object, of which one field is the text."""

    text_fields: ClassVar[tuple[str, ...]]

    def scan(self) -> Branch:
        root = super().scan()
        if root.kind != MAP:
            raise self.refuse("unsupported_construct", "The file must be an object of messages.", root.start)
        root.children = [self._unwrapped(entry) if isinstance(entry, Branch) else entry for entry in root.children]
        root.index()
        return root

    def _unwrapped(self, entry: Branch) -> Node:
        for field in self.text_fields:
            if (message := entry.members.get(field)) and not isinstance(message, Branch):
                message.parent, message.key, message.start, message.end = (
                    entry.parent,
                    entry.key,
                    entry.start,
                    entry.end,
                )
                message.context = _description(entry)
                return message
        if self.locale is None:
            detail = f"Each message needs a text under {self.text_fields[0]}. Is the dialect right?"
            raise self.refuse("unsupported_construct", detail, entry.start)
        return entry


class ChromeFile(_WrappedMessages):
    syntaxes = ("chrome", "icu", "none")
    text_fields = ("message",)


class FormatJsFile(_WrappedMessages):
    syntaxes = ("icu",)
    text_fields = ("defaultMessage", "message", "string")

    def adopt(self, member: str, parent: Branch) -> str:
        """Translations are usually kept as plain texts, though the extracted source has objects."""
        if not parent.children or parent.children[0].value_end != parent.children[0].end:
            return member
        ((key, message),) = json.loads(f"{{{member}}}").items()
        if isinstance(message, dict):
            text = next(message[field] for field in self.text_fields if isinstance(message.get(field), str))
            return f"{self.write(parent, key)}: {self.write(parent, text)}"
        return member


class ArbFile(JsonBase):
    syntaxes = ("icu",)

    def scan(self) -> Branch:
        root = super().scan()
        for index, entry in enumerate(root.children):
            if entry.key.startswith("@"):
                if isinstance(entry, Branch) and (message := root.members.get(entry.key[1:])):
                    message.context = _description(entry)
                root.children[index] = Node(root, entry.key, METADATA, "", entry.start, entry.value_start, entry.end)
        root.index()
        return root

    def companions(self, node: Node) -> list[Node]:
        metadata = node.parent.members.get(f"@{node.key}")
        return [metadata] if metadata else []

    def localize(self, splicer: Splicer, locale: Locale) -> None:
        if declared := self.root.members.get("@@locale"):
            splicer.replace(declared, f'"{spell_locale(locale, Spelling.UNDERSCORE)}"')


def _description(entry: Branch) -> str:
    description = entry.members.get("description")
    if description is not None and description.kind == TEXT:
        return as_context([description.text])
    return as_context([leaf.text for leaf in leaves(description) if leaf.kind == TEXT]) if description else ""
