"""Rails locale files: YAML under one root key that names the locale, which is no part of any key."""

import re
from functools import cached_property

from l10n_catalog.formats.kinds import yaml_scalars
from l10n_catalog.formats.kinds.yaml_flat import YamlFile
from l10n_catalog.formats.splice import Edit, Splicer
from l10n_catalog.formats.tree import MAP, NULL, TEXT, Branch, Node
from l10n_language.locales import Locale
from l10n_language.platforms import is_named_by, read_locale
from l10n_language.values import Forms

_ROOT_KEY = re.compile(r""":?(["']?)[\w@+.-]+\1""")


class RailsFile(YamlFile):
    syntaxes = ("ruby", "icu", "none")
    own_zero = forms_for_any_text = read_by_ruby = True

    def root_of(self, document: Branch) -> Branch:
        if not document.children and self.locale:
            return document
        if document.kind != MAP or len(document.children) != 1:
            at = document.children[1].start if len(document.children) > 1 else document.start
            detail = "A Rails file has one root key, its locale. For a file without one, use profile=flat."
            raise self.refuse("unsupported_construct", detail, at)
        root = document.children[0]
        expected = self.locale or read_locale(self.format.root_locale or self.format.source_locale or root.key)
        if expected is None or not is_named_by(expected, root.key) or not _ROOT_KEY.match(self.text, root.start):
            detail = f"The root key must name the locale{f' {expected.canonical}' if expected else ''}."
            raise self.refuse("unsupported_construct", detail, root.start)
        if root.kind == NULL:
            empty = Branch(None, root.key, MAP, root.start, root.value_start)
            empty.value_end = empty.end = root.end
            return empty
        if not isinstance(root, Branch) or root.kind != MAP:
            raise self.refuse("unsupported_construct", "The root key must hold a map.", root.start)
        root.parent = None  # type: ignore[assignment]
        return root

    def localize(self, splicer: Splicer, locale: Locale) -> None:
        if key := _ROOT_KEY.match(self.text, self.root.start):
            splicer.edits.append((*key.span(), _root_key(locale, key[1])))

    def fill(self, branch: Branch, members: list[str]) -> Edit:
        if self.locale and branch is self.root and not branch.key:
            members = [f"{self.newline}  ".join([f"{_root_key(self.locale, '')}:", *members])]
        return super().fill(branch, members)

    def indent_inside(self, branch: Branch) -> str:
        return super().indent_inside(branch) or ("  " if branch.key or not branch.commas else "")

    @cached_property
    def indent_step(self) -> str:
        inner = len(self.indent_of(self.root.children[0])) if self.root.children else 0
        return " " * max(inner - len(self.indent_of(self.root)), 2)

    def write_forms(self, node: Node, forms: Forms) -> Edit:
        in_brackets = node.parent.commas
        members = [
            f"{label}: {yaml_scalars.on_one_line(text, '', in_brackets=in_brackets)}" for label, text in forms.items()
        ]
        if in_brackets:
            return self.write_literal(node, "{" + ", ".join(members) + "}")
        gap = self.newline + self.indent_of(node) + self.indent_step
        head = self.text[node.start : node.value_start].rstrip()
        return node.start + len(head), node.value_end, "".join(gap + member for member in members)

    def is_own_value(self, node: Node, source_text: str) -> bool:
        """An empty separator or delimiter is a choice, not a gap."""
        is_choice = node.kind == TEXT and bool(source_text) and not any(map(str.isalnum, source_text))
        return is_choice or super().is_own_value(node, source_text)


def _root_key(locale: Locale, quote: str) -> str:
    return yaml_scalars.on_one_line(locale.content_form, quote, in_brackets=False)
