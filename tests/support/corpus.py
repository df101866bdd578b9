"""The index of other projects' files, which pairs each source with its translations."""

import json

from tests.support.outside_data import outside_data

ROOT = outside_data("corpus")
INDEX = [entry for entry in json.loads((ROOT / "index.json").read_text()) if entry["kind"] != "xcstrings"]


def upload_options(entry):
    if entry["kind"] == "arb" or entry["syntax"] == "chrome":
        return {"kind": "json", "dialect": "arb" if entry["kind"] == "arb" else "chrome"}
    return {"kind": entry["kind"]} | ({"profile": entry["profile"]} if entry["profile"] else {})
