"""Turns a row of the permission table into a request."""

import json
import re

NAME = re.compile(r"\{(\w+)(?::\w+)?\}")


def names_in(row):
    return NAME.findall(json.dumps([row.route, row.query, row.json]))


def ids_in(row):
    return [name for name in names_in(row) if name.endswith("_id")]


def send_row(client, row, world, **swapped):
    def fill(text):
        return NAME.sub(lambda name: str(swapped.get(name[1]) or getattr(world, name[1])), text)

    route, query, body = json.loads(fill(json.dumps([row.route, row.query, row.json])))
    headers = ({"Content-Type": "application/octet-stream"} if row.content else {}) | row.headers
    response = client.request(*route.split(), params=query, json=body, content=row.content, headers=headers)
    if route.startswith("DELETE") and response.is_success and row.route.endswith("}") and (ids := ids_in(row)):
        vars(world).pop(ids[-1])
    return response
