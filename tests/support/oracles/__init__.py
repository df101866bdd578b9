"""Asks the real runtime or compiler of each format what a file says."""

import gettext
import io
import json
import os
import plistlib
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from lxml import etree

from l10n_language.locales import Locale
from l10n_language.plurals import plural_rule
from tests.support.oracles.aapt import read_table

COUNTS = (0, 1, 2, 5, 11, 21)
_HERE = Path(__file__).parent
_NODE_MODULES = _HERE.parents[2] / ".venv/oracles/node_modules"


@dataclass
class Job:
    content: bytes
    locale: Locale
    questions: list[tuple[list[str], int | None]]  # A key's segments, and a count if it is a plural.
    variant: str = ""  # YAML: rails or flat. JSON: i18next, i18next-v3, icu or chrome.


def ask(kind, jobs):
    """For each job, an answer to each question: None where the runtime finds nothing. Skips without the runtime."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(number), "values", f"strings.{_EXTENSIONS[kind]}") for number in range(len(jobs))]
        for path, job in zip(paths, jobs, strict=True):
            path.parent.mkdir(parents=True)
            path.write_bytes(job.content)
        return _ORACLES[kind](jobs, paths)


def _run(*command, stdin=b""):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    environment = os.environ | {"NODE_PATH": str(_NODE_MODULES), "LC_ALL": "C.UTF-8"}
    done = subprocess.run(command, input=stdin, capture_output=True, env=environment, check=False, timeout=120)
    assert done.returncode == 0, done.stderr.decode(errors="replace")[:2000]
    return done.stdout


def _script(program, script, jobs, paths):
    described = [
        {
            "path": str(path),
            "locale": job.locale.canonical,
            "variant": job.variant,
            "questions": job.questions,
            "categories": {count: plural_rule(job.locale)(count) for count in COUNTS},
        }
        for job, path in zip(jobs, paths, strict=True)
    ]
    return json.loads(_run(program, _HERE / script, stdin=json.dumps(described).encode()))


def _node(jobs, paths):
    if not (_NODE_MODULES / "i18next").exists():
        pytest.skip("i18next is not installed")
    return _script("node", "ask.cjs", jobs, paths)


def _look_up(job, tree, *, own_zero=False):
    answers = []
    for keys, count in job.questions:
        value = tree
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        if count is not None and isinstance(value, dict):
            category = "zero" if own_zero and count == 0 and "zero" in value else plural_rule(job.locale)(count)
            value = value.get(category, value.get("other"))
        answers.append(value)
    return answers


def _java(jobs, paths):
    if not shutil.which("javac"):
        pytest.skip("No JDK is installed")
    bundles = _run("java", _HERE / "Bundles.java", *paths).splitlines()
    return [_look_up(job, json.loads(bundle)) for job, bundle in zip(jobs, bundles, strict=True)]


def _aapt(jobs, paths):
    for path in paths:
        # As Gradle does before aapt2 sees a file, drop any stray text between resources.
        resources = etree.fromstring(path.read_bytes())
        for resource in resources:
            resource.tail = "\n"
        path.write_bytes(etree.tostring(resources, encoding="utf-8"))
        _run("aapt2", "compile", "-o", path.parents[1], path)
    tables = [read_table((path.parents[1] / "values_strings.arsc.flat").read_bytes()) for path in paths]
    return [_look_up(job, table) for job, table in zip(jobs, tables, strict=True)]


def without_repeats(po_file):
    """msgfmt refuses a file that has a message twice."""
    return _run("msguniq", "--use-first", "-", stdin=po_file)


def _gettext(jobs, paths):
    answers = []
    for job, path in zip(jobs, paths, strict=True):
        catalogue = gettext.GNUTranslations(io.BytesIO(_run("msgfmt", "-o", "-", path)))
        answers.append([catalogue.gettext(k) if n is None else catalogue.ngettext(k, k, n) for [k], n in job.questions])
    return answers


def _string_tables(jobs, paths):
    """Apple's own reader does not run here. gettext has one for the same syntax."""
    answers = []
    for job, path in zip(jobs, paths, strict=True):
        text = job.content.decode("utf-16" if job.content[0] >= 0xFE else "utf-8-sig")
        path.write_bytes(('"" = "Content-Type: text/plain; charset=UTF-8\\n";\n' + text).encode("utf-8-sig"))
        catalogue = read_po(io.BytesIO(_run("msgcat", "--stringtable-input", path)))
        answers.append(_look_up(job, {message.id: message.string or message.id for message in catalogue}))
    return answers


def _property_lists(jobs, _):
    return [_look_up(job, plistlib.loads(job.content), own_zero=True) for job in jobs]


_ORACLES = {
    "json": _node,
    "yaml": lambda jobs, paths: _script("ruby", "ask.rb", jobs, paths),
    "properties": _java,
    "android": _aapt,
    "ios-strings": _string_tables,
    "ios-stringsdict": _property_lists,
    "po": _gettext,
}
_EXTENSIONS = {kind: {"yaml": "yml", "android": "xml"}.get(kind, "txt") for kind in _ORACLES}
