import json
import subprocess
import sys

import pytest

from tests.support.audit_export import KEY, MOMENT, TENANT, export_lines

EXPORT = b"\n".join(export_lines()) + b"\n"
PUBLIC_KEY = KEY.public_key().public_bytes_raw().hex()


@pytest.fixture
def verify(tmp_path):
    def run(content, *options, key=PUBLIC_KEY):
        (tmp_path / "audit.ndjson").write_bytes(content)
        command = [sys.executable, "-m", "l10n_cli", "audit", "verify", tmp_path / "audit.ndjson", "--key", key]
        return subprocess.run([*command, *options], capture_output=True, text=True, check=False)

    return run


def test_an_export_verifies_even_after_an_editor_gave_it_a_bom_crlf_and_blank_lines(verify):
    result = verify(b"\xef\xbb\xbf" + EXPORT.replace(b"\n", b"\r\n\r\n"), "--json")
    assert (result.returncode, json.loads(result.stdout)) == (
        0,
        {
            "tenant_id": TENANT,
            "from_seq": 1,
            "to_seq": 6,
            "events": 6,
            "checkpoints_verified": 2,
            "exported_at": MOMENT,
            "breaks": [],
            "break_count": 0,
        },
    )


def test_an_edit_or_the_wrong_key_fails_with_the_place_of_the_break(verify):
    edited, wrong_key = verify(EXPORT.replace(b'"export"', b'"import"', 1)), verify(EXPORT, key="ab" * 32)
    assert (edited.returncode, wrong_key.returncode) == (1, 1)
    assert edited.stdout.startswith("seq 1: event_altered: ")
    assert wrong_key.stdout.startswith("seq 3: bad_signature: ")


@pytest.mark.parametrize(
    ("content", "key", "cause"),
    [
        (b"", PUBLIC_KEY, "empty"),
        (b"CEF:0|L10n|L10n\n", PUBLIC_KEY, "format=ndjson"),
        (EXPORT.decode().encode("utf-16"), PUBLIC_KEY, "UTF-8"),
        (EXPORT, "no-such-file", "--key takes"),
    ],
    ids=["empty", "cef", "utf-16", "no key"],
)
def test_unusable_input_is_refused_with_its_cause(verify, content, key, cause):
    result = verify(content, key=key)
    assert (result.returncode, result.stdout, cause in result.stderr) == (2, "", True)


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "l10n_cli", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    assert {line.split("|")[-1].strip() for line in imports}.isdisjoint({"cryptography", "httpx", "lxml", "rich"})
