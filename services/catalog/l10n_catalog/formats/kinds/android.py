"""Android strings.xml. A text is what the app gets, with its style tags; <xliff:g> wrappers are not part of it."""

import re

from l10n_catalog.formats.kinds import android_text
from l10n_catalog.formats.kinds.xml_file import Tag, XmlFile, escape
from l10n_catalog.formats.model import Unit
from l10n_catalog.formats.scanned import ScannedFile
from l10n_catalog.formats.splice import Edit, Splicer
from l10n_catalog.formats.tree import LIST, LITERAL, MAP, METADATA, TEXT, Branch, Node, as_context, leaves
from l10n_language.locales import Locale
from l10n_language.values import CATEGORIES

# Most strings have only a name, and no escape, entity, markup or odd blank.
_PLAIN_STRING = re.compile(
    r'\s*+(?:<!--([^>]*)-->\s*+)?(<string name="([\w.]++)")>((?![@? ])[^<&\\"\t\n\r]*+)(?<! )</string>'
)
_REFERENCE = re.compile(r"@(?:null|empty|[+*]?(?:[\w.]++:)?[\w-]++/\S+)|\?[\w.:/*]+")
_TYPED = re.compile(r"true|false|#[0-9a-fA-F]{3,8}|[-+]?[\d.]++(?:[a-z]{2,3}|%p?)?|0x[0-9a-fA-F]+")
_NAMESPACE = re.compile(r"""xmlns:([\w.-]++)\s*+=\s*+(?:"[^"]*+"|'[^']*+')""")
_LISTS = ("string-array", "array")
# A node's style is a list of these words, and of the names of the style tags in it.
_QUOTED, _CDATA, _LITERAL_TAGS, _CHECKED = "#quoted", "#cdata", "#literal-tags", "#checked"


class AndroidFile(XmlFile):
    """A string's key is its name. Other types have their own names, so their keys are `<type>/<name>`."""

    syntaxes = ("printf", "icu", "none")
    amends_units = True

    def scan_root(self, tag: Tag) -> Branch:
        if tag.name != "resources" or tag.closes:
            raise self.refuse("unsupported_construct", "The root element must be <resources>.", tag.start)
        text, root, at = self.text, Branch(None, "", MAP, tag.start, tag.bracket), tag.end
        closing = None
        while not tag.empty:
            if (plain := _PLAIN_STRING.match(text, at)) and "  " not in plain[4]:
                self.count(at)
                start, bracket = plain.span(2)
                node = Node(root, plain[3], TEXT, plain[4], start, bracket, plain.end(4))
                node.end, node.style, comment = plain.end(), _CHECKED, plain[1]
            elif (child := self.next_tag(at)).closes:
                closing = child
                break
            else:
                node, comment = self._resource(root, child), child.comment
            if comment:
                node.context = as_context([comment, node.context])
            root.children.append(node)
            at = node.end if text.startswith("\n", node.end) else self.end_of_line(node)
        self.close(root, tag, closing)
        return root

    def _resource(self, root: Branch, tag: Tag) -> Node:
        attributes = tag.attributes()
        kind = attributes.get("type", "") if tag.name == "item" else tag.name
        key = attributes.get("name", "")
        if not key and kind in ("string", "plurals", *_LISTS):
            raise self.refuse("key_invalid", "A resource has no name.", tag.start)
        if attributes.get("product", "default") != "default":
            key += f"@{attributes['product']}"
        translatable = attributes.get("translatable", "").lower() != "false"
        if kind == "string":
            node = self._value(root, key, tag, translatable=translatable)
            node.style = f"{_CHECKED} {node.style}" if "formatted" not in attributes else node.style
            return node
        if kind == "plurals" or kind in _LISTS:
            key = f"plurals/{key}" if kind == "plurals" else f"array/{key}"
            return self._group(Branch(root, key, MAP if kind == "plurals" else LIST, tag.start, tag.bracket), tag)
        node = self._value(root, f"{kind}/{key}", tag, translatable=False)
        if not key or kind not in ("bool", "integer", "dimen", "color", "fraction"):
            node.kind, node.key = METADATA, f"{node.key}/{tag.start}"
        return node

    def _group(self, group: Branch, opening: Tag) -> Branch:
        group.whole, group.style = True, opening.name
        translatable = opening.attributes().get("translatable", "").lower() != "false"
        at, closing = opening.end, None
        while not opening.empty and closing is None:
            if (tag := self.next_tag(at)).closes:
                self.check_closes(closing := tag, opening.name)
                continue
            key = tag.attributes().get("quantity", "") if group.kind == MAP else str(len(group.children))
            item = self._value(group, key, tag, translatable=translatable)
            if tag.name == "item":
                if group.kind == MAP and key not in CATEGORIES:
                    raise self.refuse("malformed", f"A quantity is one of {', '.join(CATEGORIES)}.", tag.start)
                item.context = as_context([tag.comment, item.context])
                group.children.append(item)
            at = item.end
        self.close(group, opening, closing)
        return group

    def _value(self, parent: Branch, key: str, opening: Tag, *, translatable: bool) -> Node:
        tags = self.content(opening)
        self.budget.check_escaped(self.text[opening.start : (tags or [opening])[-1].start], opening.start)
        runs, markup, hints = [""], [], []
        for tag in tags:
            runs[-1] += tag.text_before
            if ":" in tag.name:
                about = tag.attributes()
                hints += [": ".join(about[name] for name in ("id", "example") if name in about)]
            elif tag is not tags[-1]:
                markup.append(tag)
                runs.append("")
        if not markup:
            runs[0] = runs[0].strip(android_text.BLANKS)
        texts = [android_text.read_run(run) for run in runs]
        text = (
            "".join(run + self.text[tag.start : tag.end] for run, tag in zip(texts, markup, strict=False)) + texts[-1]
        )
        node = Node(parent, key, TEXT, text, opening.start, opening.bracket, opening.end)
        style = {tag.name for tag in markup}
        if any(android_text.TAG.search(run) for run in texts):
            style.add(_LITERAL_TAGS)
        if not markup and runs[0].startswith('"') and runs[0].endswith('"'):
            style.add(_QUOTED)
        if tags and self.text.find("<![CDATA[", opening.end, tags[-1].start) >= 0:
            style.add(_CDATA)
        node.style, node.context = " ".join([*sorted(style), ""]), as_context(hints)
        self.close(node, opening, tags[-1] if tags else None)
        is_value = _REFERENCE.fullmatch(runs[0]) or (parent.style == "array" and _TYPED.fullmatch(runs[0]))
        if not translatable or (is_value and not markup):
            node.kind, node.text = LITERAL, self.text[opening.end : node.value_end]
        return node

    def write(self, node: Node, text: str) -> str:
        style = node.style.split()
        own_tags = _CDATA in style or _LITERAL_TAGS in style
        content = None
        if "<" in text:
            content = android_text.write_styled(text, style if own_tags else {*style, *android_text.STYLE_TAGS})
        if content is None:
            content = android_text.backslash(text)
            if _QUOTED in style or (node.parent.style == "array" and _TYPED.fullmatch(text)):
                content = f'"{content}"'
            if _CDATA in style and self.encoding.name.startswith("utf"):
                content = f"<![CDATA[{content.replace(']]>', ']]]]><![CDATA[>')}]]>"
            else:
                content = escape(content)
        unformatted = _CHECKED in style and "%" in text and android_text.has_ambiguous_arguments(text)
        return ' formatted="false"' * unformatted + self.enclose(node, content)

    def plain_name(self, name: str) -> str:
        return name.partition("/")[2] or name

    def plural_in(self, branch: Branch) -> dict[str, Node] | None:
        forms = branch.members
        return forms if "other" in forms and all(form.kind == TEXT for form in forms.values()) else None

    def relabel(self, form: Node, old: str, new: str) -> str:
        return f'<item quantity="{new}"'

    def omitted_always(self) -> list[Node]:
        """Android's lint fails a build whose translation repeats a resource that is not translatable."""
        resources = (node for node in self.root.members.values() if node.kind != METADATA)
        return [node for node in resources if all(leaf.kind != TEXT for leaf in leaves(node))]

    def prepare_merge(self, splicer: Splicer, source: ScannedFile, units: list[Unit], locale: Locale) -> None:
        """A resource that is copied from the source may use a prefix, as in tools:ignore, that this file lacks."""
        resources = {unit.node if unit.node.parent is source.root else unit.node.parent for unit in units}
        copied = "".join(source.text[node.start : node.end] for node in resources if node.key not in self.root.members)
        declared = _namespaces(self)
        for prefix, declaration in _namespaces(source).items():
            if prefix not in declared and any(f"{before}{prefix}:" in copied for before in " \t\n<"):
                splicer.edits.append((self.root.value_start, self.root.value_start, f" {declaration}"))

    def literal(self, node: Node) -> str | None:
        written = node.text.strip()
        return (
            written if node.kind == LITERAL and (_REFERENCE.fullmatch(written) or _TYPED.fullmatch(written)) else None
        )

    def write_literal(self, node: Node, literal: str) -> Edit:
        return node.value_start, node.value_end, self.enclose(node, literal)


def _namespaces(file: ScannedFile) -> dict[str, str]:
    return {found[1]: found[0] for found in _NAMESPACE.finditer(file.text, file.root.start, file.root.value_start)}
