"""gettext PO entries into the tree. A node's text is its msgstr, and its key the msgid, after any msgctxt."""

import re
from collections.abc import Iterator

from l10n_catalog.formats.refusals import Budget, refusal
from l10n_catalog.formats.tree import MAP, METADATA, TEXT, Branch, Node, as_context

CONTEXT_END = "\x04"  # As in a compiled catalogue.
FUZZY_FLAG = re.compile(r"^[ \t]*#,(?:[^\r\n]*?[ ,])??fuzzy\b", re.MULTILINE)

_STRINGS = r'((?:"(?:[^"\\\r\n]++|\\.?)*+"\s*+)++)'
_COMMENTS = re.compile(r"\s*+((?:#[^\r\n]*+\s*+)*+)")
_ENTRY = re.compile(
    rf"{_COMMENTS.pattern}(?:msgctxt\s*+{_STRINGS})?msgid\s*+{_STRINGS}"
    rf"(?:msgstr\s*+{_STRINGS}|msgid_plural\s*+{_STRINGS})"
)
_FORM = re.compile(rf"msgstr\s*+\[\s*+([0-9]{{1,2}})\s*+\]\s*+{_STRINGS}")
_KEYWORD = re.compile(rf"msg(?:ctxt|id_plural|id)\s*+{_STRINGS}")
_STRING = re.compile(r'"((?:[^"\\]++|\\.?)*+)"')
_ESCAPED = re.compile(r"((?:\\(?:[0-7]{1,3}|x[0-9a-fA-F]{1,2})){1,64})|\\(.)")
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "\\": "\\", '"': '"'}
_NOTE = re.compile(r"^#\.([^\r\n]*+)", re.MULTILINE)
# What ends the comments that are not this entry's: an empty line, or an obsolete entry.
_DETACHED = re.compile(r"\n[ \t\r]*+\n\s*+|#~[^\r\n]*+\s*+")
_OBSOLETE = re.compile(r"^#~ ?(?!\|)", re.MULTILINE)
_PARAGRAPH = re.compile(r"(?:[^\r\n]++\r?\n?)++\s*+")


class PoScanner:
    def __init__(self, text: str, encoding: str, budget: Budget) -> None:
        self.text, self.encoding, self.budget = text, encoding, budget
        self.fuzzy: set[Node] = set()
        self.plural_ids: dict[Node, str] = {}

    def catalogue(self) -> Branch:
        text, root, at, forms = self.text, Branch(None, "", MAP, 0, 0), 0, 0
        while entry := _ENTRY.match(text, at):
            comments, context, written_id, written, written_plural = entry.groups()
            start, at = entry.start(1), entry.end()
            if not len(root.children) & 1023:
                self.budget.check(len(root.children) + forms, start)
            if comments and ("#~" in comments or _DETACHED.search(comments)):
                own = max(found.end() for found in _DETACHED.finditer(comments))
                start, comments = start + own, comments[own:]
            key = self._read(written_id, start)
            if context is not None:
                context = self._read(context, start)
                key = context + CONTEXT_END + key
            node: Node
            if written is not None:
                value_start = entry.start(4)
                end = value_start + len(written.rstrip())
                node = Node(root, key, TEXT if key else METADATA, self._read(written, start), start, value_start, end)
            else:
                node, at = self._plural(Branch(root, key, MAP, start, at))
                self.plural_ids[node] = self._read(written_plural, start)
                forms += len(node.children)
            if context or "#." in comments:
                node.context = as_context([context or "", *_NOTE.findall(comments)])
            if "fuzzy" in comments and FUZZY_FLAG.search(comments):
                self.fuzzy.add(node)
            root.children.append(node)
        self._check_end(at)
        root.index()
        return root

    def _plural(self, entry: Branch) -> tuple[Branch, int]:
        at = entry.value_start
        while (form := _FORM.match(self.text, at)) and int(form[1]) == len(entry.children):
            entry.value_end = entry.end = form.start(2) + len(form[2].rstrip())
            text = self._read(form[2], at)
            entry.children.append(Node(entry, str(len(entry.children)), TEXT, text, at, form.start(2), entry.end))
            at = form.end()
        if form or not entry.children:
            raise refusal("malformed", "A plural has msgstr[0], msgstr[1] and so on, in order.", self.text, at)
        entry.index()
        return entry, at

    def _check_end(self, at: int) -> None:
        at = _COMMENTS.match(self.text, at).end()  # type: ignore[union-attr]
        if at < len(self.text):
            for _ in range(3):
                at = keyword.end() if (keyword := _KEYWORD.match(self.text, at)) else at
            detail = (
                "An entry is a msgid and a msgstr, each with its text in double quotes that close on the same line."
            )
            raise refusal("malformed", detail, self.text, at)

    def _read(self, written: str, at: int) -> str:
        if "\\" not in written and written.count('"') < 1000:
            return "".join(written.split('"')[1::2])
        self.budget.check_escaped(written, at)

        def resolve(escape: re.Match[str]) -> str:
            if escape[1]:
                codes = (int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in escape[1].split("\\")[1:])
                return bytes(code & 0xFF for code in codes).decode(self.encoding, "surrogateescape")
            if escape[2] not in _CONTROLS:
                raise refusal("malformed", "This entry has an escape that gettext does not know.", self.text, at)
            return _CONTROLS[escape[2]]

        return "".join(_ESCAPED.sub(resolve, part) for part in _STRING.findall(written))

    def obsolete_entries(self) -> Iterator[tuple[str, int, int]]:
        """The key and span of each paragraph that is one entry behind `#~`."""
        reader = PoScanner(self.text, self.encoding, Budget(self.text))  # This scan's time ran out long ago.
        for paragraph in _PARAGRAPH.finditer(self.text):
            is_comment = "#~" in paragraph[0] and _COMMENTS.fullmatch(paragraph[0])
            if is_comment and (entry := _ENTRY.match(_OBSOLETE.sub("", paragraph[0]))):
                parts = [reader._read(part, paragraph.start()) for part in (entry[2], entry[3]) if part]
                yield CONTEXT_END.join(parts), *paragraph.span()
