import json
import re
import subprocess
import sys
from datetime import datetime

from l10n_chain.exports import check_export
from l10n_runtime.keyring import AUDIT, Keyring
from tests.support.api import ok

AWKWARD = 'a|b\\ act=forged\r\nCEF:0|x\u2028","payload":{}'


def offline_breaks(log, **parameters):
    keys = list(Keyring(log.stack.folder.secrets).public_keys(AUDIT).values())
    result = check_export(log.export(**parameters).splitlines(), keys)
    return [(found.seq, found.kind) for found in result.chain.breaks]


def test_ndjson_holds_the_listed_events_with_each_checkpoint_after_its_event(log):
    log.record(1, target_id=AWKWARD, note=AWKWARD)
    lines = [json.loads(line) for line in log.export(from_seq=9).splitlines()]
    checkpoints = [(at, line["seq"], line["export_from"]) for at, line in enumerate(lines) if line["type"] != "event"]
    assert checkpoints == [(2, 10, 0), (13, 20, 0), (25, 31, 9)]
    listed = [event | {"type": "event", "tenant_id": log.tenant_id} for event in log.api.events()[8:]]
    assert [line for line in lines if line["type"] == "event"] == listed
    assert offline_breaks(log) == []


def test_any_range_verifies_offline_and_one_past_the_head_is_empty(log):
    for first, last in (0, 1), (1, 10), (12, 15), (20, 20), (22, 25), (30, 999):
        assert offline_breaks(log, from_seq=first, to_seq=last) == []
    assert log.export(from_seq=31) == log.export(to_seq=0) == b""


def test_an_export_of_several_parts_is_one_whole(log):
    log.record(1500, padding="x" * 6000)
    seqs = [json.loads(line)["seq"] for line in log.export(from_seq=21).splitlines()]
    assert seqs == [*range(21, 1531), 1530]
    assert offline_breaks(log) == []


def test_the_server_does_not_sign_an_export_of_a_rewritten_chain(log):
    log.rewrite(12)
    assert offline_breaks(log) == [(20, "chain_rewritten"), (30, "export_unsigned")]
    assert offline_breaks(log, from_seq=11, to_seq=15) == [(15, "export_unsigned")]
    assert offline_breaks(log, from_seq=22) == [(30, "export_unsigned")]
    assert offline_breaks(log, to_seq=10) == []


def test_an_export_of_a_cut_log_shows_the_cut(log):
    for table in "events", "checkpoints", "heads":
        log.sql(f"DELETE FROM audit.{table} WHERE {{mine}} AND seq > 15")
    assert offline_breaks(log) == [(16, "tail_cut"), (15, "export_unsigned")]


def read_cef(line):
    def unescape(text):
        return re.sub(r"\\(.)", lambda found: {"n": "\n", "r": "\r"}.get(found[1], found[1]), text)

    *header, extension = re.fullmatch(r"((?:\\.|[^\\|])*)\|" * 7 + "(.*)", line).groups()
    _, *pairs = re.split(r"(?:^| )(\w+)=", extension)
    return list(map(unescape, header)), dict(zip(pairs[::2], map(unescape, pairs[1::2]), strict=True))


def test_cef_keeps_awkward_text_inside_its_own_field(log):
    log.record(1, action="a|b\\\n", target_id=AWKWARD, note="x=y")
    event = log.api.events()[-1]
    lines = log.export("cef", from_seq=31).decode().splitlines()
    (header, fields), (closing_header, closing) = map(read_cef, lines)
    assert header[:3] + header[4:] == ["CEF:0", "L10n", "L10n", "a|b\\\ufffd", "a|b\\\ufffd", "3"]
    assert abs(datetime.fromisoformat(event["occurred_at"]).timestamp() * 1000 - int(fields["rt"])) < 2
    assert (fields["act"], fields["cs5"]) == ("a|b\\\n", AWKWARD.replace("\u2028", "\ufffd"))
    assert (fields["cn1"], fields["cs2"], json.loads(fields["msg"])) == ("31", event["hash"], event["payload"])
    assert (closing_header[4], closing["cs2"]) == ("checkpoint", event["hash"])


def test_the_client_verifies_an_export_that_spans_a_key_rotation(stack, log, tmp_path):
    new_key_id = Keyring(stack.folder.secrets).add(AUDIT)
    log.anchor()
    assert json.loads(log.anchor_files()[-1].read_bytes())["key_id"] == new_key_id
    assert (log.verify()["anchors_verified"], log.breaks()) == (4, [])

    keys = stack.admin("audit", "keys").stdout
    assert json.loads(keys) == ok(log.api.get("/v1/audit/keys"))
    (tmp_path / "keys.json").write_text(keys)
    command = [sys.executable, "-m", "l10n_cli", "audit", "verify", "-", "--key", tmp_path / "keys.json"]
    output = subprocess.run(command, input=log.export(), capture_output=True, check=True).stdout.decode()
    assert output.startswith(f"Verified: events 1 to 30 of tenant {log.tenant_id}")
