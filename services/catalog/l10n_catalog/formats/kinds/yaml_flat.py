"""YAML without a locale at its root, as in Symfony and Hugo."""

import re
from itertools import islice

import yaml

from l10n_catalog.formats.kinds import yaml_scalars
from l10n_catalog.formats.kinds.yaml_scanner import ABSENT, SEPARATOR, YamlScanner
from l10n_catalog.formats.refusals import line_start
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.splice import Edit
from l10n_catalog.formats.tree import LIST, MAP, NULL, TEXT, Branch, Node
from l10n_catalog.formats.units import is_plural
from l10n_language.values import CATEGORIES

_CATEGORIES = frozenset(CATEGORIES)
_SIMPLE_VALUE = re.compile(r"""[-+]?[\w.]+(?::\d+)*|:"[\w. ]+"|:'[\w. ]+'|:[\w.]+""")
_SYMBOL = re.compile("^:")  # libyaml does not take this spelling between brackets.
_MAX_COLUMN = 4096
_MAX_MERGED_MAPS = 32  # How many maps one lookup follows through `<<`.


class YamlFile(ScannedFile):
    syntaxes: tuple[str, ...] = ("icu", "ruby", "i18next", "vue", "printf", "none")
    free_indentation = False
    line_tail = re.compile(r"[ \t]*+(?:#[^\r\n]*+)?(?=[\r\n]|\Z)")
    read_by_ruby = False

    def scan(self) -> Branch:
        scanner = YamlScanner(self.text, self.budget, ruby=self.read_by_ruby)
        document = scanner.document()
        if document is None or document.kind == NULL:
            document = Branch(None, "", MAP, 0, 0)
        if not isinstance(document, Branch):
            raise self.refuse("unsupported_construct", "The file must be a YAML map or list.", document.start)
        self._aliases, self._merges = scanner.aliases, scanner.merges
        self._needed: set[Node] = set()
        for target in self._aliases.values():
            node = target
            while node is not None and node not in self._needed:
                self._needed.add(node)
                node = node.parent
        return self.root_of(document)

    def root_of(self, document: Branch) -> Branch:
        """Hugo's list of `id` and `translation` pairs is a map in all but spelling."""
        items = [item for item in document.children if isinstance(item, Branch) and _is_hugo_item(item)]
        if document.kind == LIST and items and len(items) == len(document.children):
            document.kind, document.whole, document.children = MAP, False, []
            for item in items:
                node = item.members["translation"]
                node.parent, node.key, node.start, node.end = document, item.members["id"].text, item.start, item.end
                node.context = item.members["description"].text if "description" in item.members else item.context
                document.children.append(node)
            document.index()
        return document

    def write(self, node: Node, text: str) -> str:
        style, before = node.style, ""
        if style == ABSENT:
            style, before = "", " "
        elif style.startswith("!"):
            tag, _, style = style.partition(SEPARATOR)
            # Ruby reads a text after a lone `!` as if it had no quotes.
            misread = tag == "!" and ("\n" in text or (text[:1] != "%" and yaml_scalars.could_be_misread(text.strip())))
            before = f"{tag} " if node.kind == TEXT and not misread else ""
        if len(style) > 1:
            indicator, indent, comment = style.split(SEPARATOR)
            return before + yaml_scalars.as_block(text, indicator, indent, comment, self.newline)
        return before + yaml_scalars.on_one_line(text, style, in_brackets=node.parent.commas)

    def plural_in(self, branch: Branch) -> dict[str, Node] | None:
        forms = branch.members
        return forms if "other" in forms and forms.keys() <= _CATEGORIES and is_plural(forms, self.format) else None

    def relabel(self, form: Node, old: str, new: str) -> str:
        return f"{new}: "

    def is_needed(self, node: Node) -> bool:
        """Also where, without its own text, a key would get that of a merged map."""
        return node in self._needed or self._merged(node.parent, node.key) is not None

    def member(self, parent: Branch, key: str) -> Node | None:
        node = parent.members.get(key) or self._merged(parent, key)
        return self._aliases.get(node, node) if node else None

    def _merged(self, parent: Branch, key: str) -> Node | None:
        maps = [parent] if parent in self._merges else []
        for branch in maps:
            if branch is not parent and key in branch.members:
                return branch.members[key]
            merged = islice(self._merges.get(branch, ()), _MAX_MERGED_MAPS - len(maps))
            maps += [found for one in merged if isinstance(found := self._aliases.get(one, one), Branch)]
        return None

    def intended_text(self, node: Node) -> str:
        return node.text if node.text.lower() in yaml_scalars.WORDS_THAT_RUBY_MISREADS else ""

    def can_replace(self, source_node: Node, node: Node) -> bool:
        return source_node not in self._aliases and super().can_replace(source_node, node)

    def literal(self, node: Node) -> str | None:
        """A list is one item on each line, after a dash."""
        if isinstance(node, Branch):
            items = [None if isinstance(item, Branch) else self.literal(item) for item in node.children]
            if node.kind != LIST or not all(items):
                return None
            return "\n".join(f"- {item}" for item in items) or "[]"
        if node.kind in (TEXT, NULL):
            return yaml_scalars.double_quoted(node.text) if node.kind == TEXT else "~"
        return node.text if _SIMPLE_VALUE.fullmatch(node.text) else None

    def write_literal(self, node: Node, literal: str) -> Edit:
        head = self.text[node.start : node.value_start].rstrip()
        next_line = self.newline + self.indent_of(node) + "  "
        if node.parent is not None and node.parent.commas:
            items = [_SYMBOL.sub("!ruby/symbol ", item.removeprefix("- ")) for item in literal.split("\n")]
            literal = f"[{', '.join(items)}]" if literal.startswith("- ") else items[0]
        if not head:
            return node.value_start, node.value_end, literal
        gap = next_line if "#" in head or literal.startswith("- ") else " "
        return node.start + len(head), node.value_end, gap + literal.replace("\n", next_line)

    def adopt(self, member: str, parent: Branch) -> str:
        """Lines and blocks cannot stand between brackets."""
        if not self._stays_in_brackets(parent):
            return member
        try:
            loaded = yaml.load(member, yaml.CBaseLoader)
        except yaml.YAMLError:
            return member
        in_block_list = parent.kind == LIST and member.startswith("- ")
        written = yaml_scalars.bracketed(loaded[0] if in_block_list else loaded)
        return written[1:-1] if parent.kind == MAP else written

    def _stays_in_brackets(self, branch: Branch) -> bool:
        return branch.commas and (
            bool(branch.children) or branch.kind == LIST or bool(branch.parent and branch.parent.commas)
        )

    def indent_of(self, node: Node) -> str:
        """A map's first key may follow a list's dash."""
        if node.parent is None or node.parent.commas:
            return super().indent_of(node)
        return " " * (node.start - line_start(self.text, node.start, _MAX_COLUMN))

    def gap_before(self, node: Node) -> str:
        return (super().gap_before(node) or " ") if node.parent.commas else self.newline + self.indent_of(node)

    def indent_inside(self, branch: Branch) -> str:
        return self.indent_of(branch) + "  " if branch.start < branch.value_start else ""

    def fill(self, branch: Branch, members: list[str]) -> Edit:
        if self._stays_in_brackets(branch):
            return branch.value_start + 1, branch.value_end - 1, ", ".join(members)
        if branch.start == branch.value_end:
            return super().fill(branch, members)
        head = self.text[branch.start : branch.value_start].rstrip()
        lines = "".join(self.newline + self.indent_inside(branch) + member for member in members)
        return branch.start + len(head), branch.value_end, lines if head else lines.lstrip()

    def emptied(self, branch: Branch) -> Edit | None:
        """A key with nothing under it would be null, and hide what the app has from elsewhere."""
        return self.write_literal(branch, "{}") if branch.start < branch.value_start else None


def _is_hugo_item(item: Branch) -> bool:
    return "translation" in item.members and "id" in item.members and not isinstance(item.members["id"], Branch)
