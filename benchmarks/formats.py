"""Reading, exporting and merging a file of each format, with no server."""

import json
import plistlib

import yaml

from benchmarks.catalogues import nested_json, strings
from l10n_catalog.formats import Format, merge, read_source, read_translation
from l10n_language.locales import parse_locale
from l10n_runtime.startup import collect_rarely

GERMAN = parse_locale("de")


def _rails(texts):
    return yaml.dump({"en": json.loads(nested_json(texts))}, Dumper=yaml.CSafeDumper, sort_keys=False).encode()


def _lines(template, before="", after=""):
    def write(texts):
        return (before + "".join(template.format("_".join(key), text) for key, text in texts.items()) + after).encode()

    return write


def _chrome(texts):
    messages = {"_".join(key): {"message": text, "description": key[1]} for key, text in texts.items()}
    return json.dumps(messages, indent=2).encode()


def _stringsdict(texts):
    """An entry is two strings: its format, and its plural."""
    rule = {"NSStringFormatSpecTypeKey": "NSStringPluralRuleType", "NSStringFormatValueTypeKey": "d"}
    entries = {
        "_".join(key): {"NSStringLocalizedFormatKey": "%#@n@", "n": rule | {"one": text, "other": f"%d {text}"}}
        for key, text in list(texts.items())[::2]
    }
    return plistlib.dumps(entries)


FILES = {
    "JSON": (Format("json"), nested_json),
    "Chrome JSON": (Format("json", dialect="chrome"), _chrome),
    "Rails YAML": (Format("yaml", "rails"), _rails),
    ".properties": (Format("properties"), _lines("{} = {}\n")),
    "Android": (Format("android"), _lines('    <string name="{}">{}</string>\n', "<resources>\n", "</resources>\n")),
    ".strings": (Format("ios-strings"), _lines('/* A note */\n"{}" = "{}";\n\n')),
    ".stringsdict": (Format("ios-stringsdict"), _stringsdict),
    "PO": (Format("po"), _lines('#: app.py:1\nmsgctxt "{}"\nmsgid "{}"\nmsgstr ""\n\n')),
}


def run(bench):
    collect_rarely()  # As in a service.
    for size in bench.sizes:
        source, target = strings(size)
        for name, (file_format, write) in FILES.items():
            _time_format(bench, f"{name}, {size:,} strings", file_format, write(source), list(target.values()))


def _time_format(bench, title, file_format, content, texts):
    runs = 5 if len(texts) <= 10_000 else 1
    document = bench.time(
        f"{title}: read", lambda: read_source(content, file_format), runs=runs, at_most=len(texts) // 100
    )
    translations = {unit.identity: text for unit, text in zip(document.units, texts, strict=False)}
    bench.time(f"{title}: export", lambda: document.render(translations, GERMAN, omit=False), runs=runs)
    # The team's file lacks one string in ten.
    older = {identity: text for number, (identity, text) in enumerate(translations.items()) if number % 20 > 1}
    theirs = document.render(older, GERMAN, omit=True)
    file = bench.time(f"{title}: read a translation", lambda: read_translation(document, theirs, GERMAN), runs=runs)
    bench.time(f"{title}: merge", lambda: merge(file, translations), runs=runs)
