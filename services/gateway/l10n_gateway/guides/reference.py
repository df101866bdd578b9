"""The OpenAPI document as one page of HTML."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from l10n_gateway.messages import Json

_STYLE = files("l10n_gateway.guides").joinpath("reference.css").read_text()
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_LIMITS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "maxLength": "up to {} characters",
    "maxItems": "up to {} items",
    "pattern": "matches {}",
    "default": "default {}",
}


def render(document: Json) -> str:
    by_tag: dict[str, list[str]] = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            by_tag.setdefault(operation["tags"][0], []).append(_operation(method, path, operation))
    sections = {tag: "".join(by_tag[tag]) for tag in sorted(by_tag, key=str.casefold)}
    sections["Schemas"] = "".join(_schema(*named) for named in sorted(document["components"]["schemas"].items()))
    info = document["info"]
    title = escape(f"{info['title']} API {info['version']}")
    links = "".join(f'<a href="#{_anchor(name)}">{escape(name)}</a>' for name in sections)
    body = "".join(f'<h2 id="{_anchor(name)}">{escape(name)}</h2>{content}' for name, content in sections.items())
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1"><title>{title}</title>'
        f'<style>{_STYLE}</style><nav aria-label="Sections">{links}</nav><main><h1>{title}</h1>'
        f"{_paragraphs(info['description'].splitlines())}"
        '<p>For programs: <a href="openapi.json">openapi.json</a> and <a href="llms.txt">llms.txt</a>.</p>'
        f"{body}</main></html>"
    )


def _operation(method: str, path: str, operation: Json) -> str:
    summary, *more = operation.get("description", "").split("\n\n")
    needs = f"Needs: {operation['x-permission']}." if "x-permission" in operation else "Needs no credential."
    parameters = [
        _field(given["name"], given["schema"], given.get("required", False), given["in"], given.get("description", ""))
        for given in operation["parameters"]
    ]
    answers = [
        (escape(status), _contents(response) if status < "400" else "", _answer(response))
        for status, response in operation["responses"].items()
    ]
    body = operation.get("requestBody")
    return (
        f'<details><summary><b class="{method}">{method.upper()}</b> <code>{escape(path)}</code>'
        f'<span>{_text(summary)}</span></summary><div id="{escape(operation["operationId"])}">'
        f"{_paragraphs([*more, needs])}{_table(('Parameter', 'Type', 'Meaning'), parameters)}"
        + (f"<h3>Body</h3><p>{_contents(body)}</p>{_body_fields(body)}" if body else "")
        + f"<h3>Answers</h3>{_table(('Status', 'Body', 'Meaning, or error codes'), answers)}</div></details>"
    )


def _answer(response: Json) -> str:
    headers = (f"`{name}`: {header['description']}" for name, header in response.get("headers", {}).items())
    return "<br>".join(map(_text, [response["description"], *headers]))


def _contents(holder: Json) -> str:
    return "<br>".join(
        f"{_type(content['schema'])} <small>{escape(media_type)}</small>"
        for media_type, content in holder.get("content", {}).items()
    )


def _body_fields(body: Json) -> str:
    return "".join(_fields(content["schema"]) for content in body["content"].values())


def _schema(name: str, schema: Json) -> str:
    content = _paragraphs([schema.get("description", "")]) + (_fields(schema) or f"<p>{_type(schema)}</p>")
    shown = escape(name)
    # A browser opens the <details> that holds a link's target.
    return f'<details><summary><code>{shown}</code></summary><div id="schema-{shown}">{content}</div></details>'


def _fields(schema: Json) -> str:
    rows = [
        _field(name, field, name in schema.get("required", ()), "", field.get("description", ""))
        for name, field in schema.get("properties", {}).items()
    ]
    return _table(("Field", "Type", "Meaning"), rows)


def _field(name: str, schema: Json, required: bool, place: str, meaning: str) -> tuple[str, str, str]:
    facts = ", ".join(filter(None, [place, "required" * required]))
    merged = {key: value for part in (*schema.get("anyOf", ()), schema) for key, value in part.items()}
    limits = [
        wording.format(_literal(merged[key]))
        for key, wording in _LIMITS.items()
        if merged.get(key) not in (None, "", [])
    ]
    described = f"{_text(meaning or merged.get('description', ''))} <small>{escape('; '.join(limits))}</small>"
    return f"<code>{escape(name)}</code> <small>{facts}</small>", _type(schema), described


def _literal(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else json.dumps(value)


def _type(schema: Json) -> str:
    if name := escape(schema.get("$ref", "").rpartition("/")[2]):
        return f'<a href="#schema-{name}">{name}</a>'
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return " or ".join(map(_type, choices))
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return ", ".join(f"<code>{escape(json.dumps(value))}</code>" for value in values)
    if "items" in schema:
        return f"list of {_type(schema['items'])}"
    if isinstance(schema.get("additionalProperties"), dict):
        return f"map to {_type(schema['additionalProperties'])}"
    kinds = schema.get("type", "any JSON")
    shown = kinds if isinstance(kinds, str) else " or ".join(kinds)
    return escape(f"{shown} ({schema['format']})" if "format" in schema else shown)


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The cells are HTML."""
    lines = "".join(f"<tr><td>{'<td>'.join(row)}" for row in rows)
    return f"<table><tr><th>{'<th>'.join(headings)}{lines}</table>" if rows else ""


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{_text(text)}</p>" for text in texts if text)


def _text(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def _anchor(name: str) -> str:
    return "section-" + re.sub("[^a-z0-9]+", "-", name.lower())
