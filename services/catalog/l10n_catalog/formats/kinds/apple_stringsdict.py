"""Apple .stringsdict files: each entry has a format string, and a plural for each variable in it."""

import re

from l10n_catalog.formats.kinds.xml_file import Tag, XmlFile, escape
from l10n_catalog.formats.tree import MAP, METADATA, TEXT, Branch, Node, as_context
from l10n_language.representable import NOT_IN_XML
from l10n_language.values import CATEGORIES

_PLAIN_MEMBER = re.compile(r"\s*+(?:<key>([^<&\r]*+)</key>\s*+(?:<string>([^<&\r]*+)</string>|<dict>)|(</dict>))")
# How nearly every plural begins. It is read as one member.
_USUAL_SETTINGS = re.compile(
    r"\s*+(<key>NSStringFormatSpecTypeKey</key>\s*+<string>\w++</string>"
    r"\s*+<key>NSStringFormatValueTypeKey</key>\s*+<string>\w++</string>)"
)
_KEY_TAG_LENGTH = len("<key>")
_SETTINGS = ("NSStringFormatSpecTypeKey", "NSStringFormatValueTypeKey")


class StringsDictFile(XmlFile):
    syntaxes = ("printf",)
    own_zero = True

    def scan_root(self, tag: Tag) -> Branch:
        opening = self.next_tag(tag.end) if tag.name == "plist" else tag
        if tag.name != "plist" or opening.name != "dict" or opening.closes:
            raise self.refuse("unsupported_construct", "The file must be an XML <plist> of one <dict>.", opening.start)
        root = self._open(Branch(None, "", MAP, opening.start, opening.bracket), opening)
        if not (after := self.next_tag(root.end)).closes:
            raise self.refuse("unsupported_construct", "The file must be an XML <plist> of one <dict>.", after.start)
        return root

    def _open(self, branch: Branch, opening: Tag) -> Branch:
        if not opening.empty:
            return self._members(branch, opening.end)
        self.close(branch, opening, None)
        return branch

    def _members(self, branch: Branch, at: int) -> Branch:
        self.budget.check_depth(branch.depth, at)
        branch.whole = branch.depth == 1
        if branch.depth == 2 and (settings := _USUAL_SETTINGS.match(self.text, at)):
            start, at = settings.span(1)
            branch.children.append(Node(branch, _SETTINGS[0], METADATA, "", start, at, at))
        while True:
            node: Node
            if plain := _PLAIN_MEMBER.match(self.text, at):
                key, text, closes = plain.groups()
                if closes:
                    branch.value_end, branch.end = plain.span(3)
                    break
                self.count(at)
                start, at = plain.start(1) - _KEY_TAG_LENGTH, plain.end()
                if text is None:
                    node = self._members(Branch(branch, key, MAP, start, at - 1), at)
                else:
                    text_start, end = plain.span(2)
                    node = Node(branch, key, METADATA if key in _SETTINGS else TEXT, text, start, text_start - 1, end)
                    node.end = at
            elif (tag := self.next_tag(at)).closes:
                self.check_closes(tag, "dict")
                branch.value_end, branch.end = tag.start, tag.end
                break
            else:
                node = self._member(branch, tag)
            branch.children.append(node)
            at = node.end
        branch.index()
        return branch

    def _member(self, parent: Branch, key_tag: Tag) -> Node:
        key_content = self.content(key_tag)
        opening = self.next_tag(key_content[-1].end if key_content else key_tag.end)
        if key_tag.name != "key" or len(key_content) > 1 or opening.closes or opening.name == "key":
            raise self.refuse("malformed", "A <dict> holds a <key> and then a value, by turns.", key_tag.start)
        key = key_content[0].text_before if key_content else ""
        node: Node
        if opening.name == "dict":
            node = self._open(Branch(parent, key, MAP, key_tag.start, opening.bracket), opening)
        else:
            content = self.content(opening)
            if opening.name == "string" and len(content) > 1:
                raise self.refuse("malformed", "A <string> holds only text. Write < as &lt;.", content[0].start)
            kind = TEXT if opening.name == "string" and key not in _SETTINGS else METADATA
            node = Node(parent, key, kind, content[0].text_before if content else "", key_tag.start, opening.bracket, 0)
            self.close(node, opening, content[-1] if content else None)
        node.context = as_context([key_tag.comment])
        return node

    def write(self, node: Node, text: str) -> str:
        if NOT_IN_XML.search(text):
            detail = "The translation of this string has a control character that XML cannot hold."
            raise self.refuse("value_unrepresentable", detail, min(node.start, len(self.text)))
        return self.enclose(node, escape(text).replace("\r", "&#13;").replace("\n", "&#10;"))

    def plural_in(self, branch: Branch) -> dict[str, Node] | None:
        if _SETTINGS[0] not in branch.members or "other" not in branch.members:
            return None
        forms = {}
        for key, form in branch.members.items():
            if form.kind == TEXT and key in CATEGORIES:
                forms[key] = form
            elif form.kind != METADATA:
                return None
        return forms if "other" in forms else None

    def relabel(self, form: Node, old: str, new: str) -> str:
        head = self.text[form.start : form.value_start]
        return f"<key>{new}{head[head.index('</key') :]}"
