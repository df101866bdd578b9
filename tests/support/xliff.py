"""XLIFF as a client and as a translator's tool see it. It shares no code with the product."""

from functools import cache

from lxml import etree

from tests.support.outside_data import outside_data

NAMESPACES = {"2.0": "urn:oasis:names:tc:xliff:document:2.0", "1.2": "urn:oasis:names:tc:xliff:document:1.2"}


@cache
def _schema():
    """The OASIS core schema, and that of the one module that we use."""
    folder = outside_data("corpus/xliff/oasis-xliff-2.1/schemas")
    modules = {NAMESPACES["2.0"]: "xliff_core_2.0", "urn:oasis:names:tc:xliff:sizerestriction:2.0": "size_restriction"}
    imports = "".join(
        f'<import namespace="{namespace}" schemaLocation="{(folder / name).as_uri()}.xsd"/>'
        for namespace, name in modules.items()
    )
    return etree.XMLSchema(etree.fromstring(f'<schema xmlns="http://www.w3.org/2001/XMLSchema">{imports}</schema>'))


def assert_valid(content):
    _schema().assertValid(etree.fromstring(content))


def document(units, version="2.0", source="en", target="de"):
    """Around units written by hand."""
    root = f'<xliff xmlns="{NAMESPACES[version]}" version="{version}"'
    if version == "1.2":
        file = f'<file original="f" datatype="plaintext" source-language="{source}" target-language="{target}">'
        return f"{root}>\n{file}<body>\n{units}\n</body></file></xliff>".encode()
    return f'{root} srcLang="{source}" trgLang="{target}">\n<file id="f">\n{units}\n</file></xliff>'.encode()


def export_xliff(project, file_id, locale="de", api=None, headers=None, **options):
    body = {"file": file_id, "locale": locale} | options
    return (api or project.api).post(f"{project.url}/xliff/export", json=body, headers=headers)


def import_xliff(project, content, api=None, headers=None, **parameters):
    headers = {"Content-Type": "application/octet-stream"} | (headers or {})
    url = f"{project.url}/xliff/import"
    return (api or project.api).post(url, content=bytes(content), params=parameters, headers=headers)


class Job:
    """An exported document, open for editing. A unit goes by its key's path, and for a plural, `path.category`."""

    def __init__(self, project, file_id, locale="de", **options):
        response = export_xliff(project, file_id, locale, **options)
        assert response.status_code == 200, response.text
        self.root = etree.fromstring(response.content)
        self.units = {
            (unit.get("name") or unit.get("resname")) + unit.get("id")[36:]: unit
            for unit in self.root.iter("{*}unit", "{*}trans-unit")
        }

    def find(self, name, tag):
        return self.units[name].find(f".//{{*}}{tag}")

    def translate(self, name, text=None, state="translated"):
        """Without a text, only the state changes."""
        source, target = self.find(name, "source"), self.find(name, "target")
        if target is None:
            source.addnext(target := etree.Element(source.tag.replace("source", "target")))
        if text is not None:
            target.text, target[:] = text, []
        (target if self.root.get("version") == "1.2" else source.getparent()).set("state", state)
        return self

    def notes(self, name):
        return [note.text for note in self.units[name].iter("{*}note")]

    def __bytes__(self):
        return etree.tostring(self.root, encoding="utf-8")
