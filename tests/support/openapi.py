"""Reads an OpenAPI document, ours or the contract, and judges real replies by it."""

import json
import re
from functools import cache

from jsonschema import Draft202012Validator

from tests.support.outside_data import outside_data


class Document:
    def __init__(self, content):
        self.content = content
        paths = content["paths"] | content.get("x-parked", {}).get("paths", {})
        # By "GET /v1/me".
        self.operations = {
            f"{method.upper()} {path}": operation for path in paths for method, operation in paths[path].items()
        }

    def resolve(self, node):
        while "$ref" in node:
            target = self.content
            for name in node["$ref"].split("/")[1:]:
                target = target[name]
            node = target | {name: value for name, value in node.items() if name != "$ref"}
        return node

    def parameters(self, route):
        found = map(self.resolve, self.operations[route].get("parameters", []))
        return {f"{parameter['in']} {parameter['name']}": parameter for parameter in found}

    def responses(self, route):
        return {int(status): self.resolve(reply) for status, reply in self.operations[route]["responses"].items()}

    def route_of(self, method, path):
        fitting = [route for route in self.operations if _pattern(route).fullmatch(f"{method} {path}")]
        return min(fitting, key=lambda route: route.count("{"), default=None)

    def schema_faults(self, schema, value):
        whole = schema | {"components": self.content["components"]}
        validator = Draft202012Validator(whole, format_checker=Draft202012Validator.FORMAT_CHECKER)
        return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(value)]

    def reply_faults(self, route, response):
        """Where a reply breaks what the document says of its status: its headers, and the schema of its JSON."""
        described = self.responses(route).get(response.status_code, {})
        faults = []
        for name, header in described.get("headers", {}).items():
            schema = self.resolve(header)["schema"]
            if (value := response.headers.get(name)) is None:
                faults.append(f"no {name} header")
            else:
                faults += self.schema_faults(schema, int(value) if schema["type"] == "integer" else value)
        media_type = response.headers.get("content-type", "").partition(";")[0]
        schema = described.get("content", {}).get(media_type, {}).get("schema", {})
        if media_type.endswith(("/json", "+json")) and schema.get("format") != "binary" and response.content:
            faults += self.schema_faults(schema, response.json())
        return faults


@cache
def _pattern(route):
    return re.compile("[^/]+".join(map(re.escape, re.split(r"\{\w+\}", route))))


@cache
def rest_contract():
    return Document(json.loads(outside_data("contract/openapi.json").read_bytes()))
