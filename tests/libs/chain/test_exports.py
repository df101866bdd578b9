from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from l10n_chain.exports import check_export
from l10n_chain.ndjson import MalformedLineError, event_line
from tests.support.audit_export import KEY, TENANT, chain, export_lines

LINES = export_lines()
FORGED = [event_line(TENANT, event) for event in chain(7, target_id="forged")]


def breaks(lines):
    return [(found.seq, found.kind) for found in check_export(lines, [KEY.public_key()]).chain.breaks]


def with_second(old, new):
    return [LINES[0], LINES[1].replace(old, new), *LINES[2:]]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (LINES, []),
        (with_second(b'"export"', b'"import"'), [(2, "event_altered")]),
        (with_second(b'"locale":', b'"locale": '), [(2, "event_altered")]),
        (with_second(b'"m","request_id":"r"', b'"m\\u0000r","request_id":""'), [(2, "event_altered")]),
        (with_second(b'"action"', b'"action":"x","action"'), [(2, "line_malformed"), (2, "events_missing")]),
        (with_second(b'"seq":2', b'"seq":"2"'), [(2, "line_malformed"), (2, "events_missing")]),
        (with_second(b'"11111111', b'"21111111'), [(2, "other_tenant"), (2, "events_missing")]),
        (LINES[1:], [(1, "events_missing")]),
        ([LINES[0], *LINES[2:]], [(2, "events_missing")]),
        ([LINES[0], LINES[2], LINES[1], *LINES[3:]], [(2, "events_missing"), (2, "out_of_order")]),
        (LINES[:4], [(3, "export_unsigned")]),
        ([*LINES[:5], LINES[-1]], [(5, "tail_cut")]),
        ([*LINES, event_line(TENANT, chain(7)[-1])], [(7, "export_unsigned")]),
        ([*FORGED[:6], LINES[-1]], [(6, "chain_rewritten")]),
        (FORGED, [(7, "export_unsigned")]),
        ([*LINES[:3], LINES[3].replace(b'"export_from":0', b'"export_from":1')], [(3, "bad_signature")]),
    ],
)
def test_each_kind_of_change_to_an_export_is_named(lines, expected):
    assert breaks(lines) == expected


@settings(max_examples=500)
@given(st.data())
def test_no_changed_byte_of_an_event_goes_unnoticed(data):
    index = data.draw(st.sampled_from([0, 1, 2, 4, 5, 6]))
    line = bytearray(LINES[index])
    line[data.draw(st.integers(0, len(line) - 1))] ^= data.draw(st.integers(1, 255))
    with suppress(MalformedLineError):
        assert breaks([*LINES[:index], bytes(line), *LINES[index + 1 :]]) != []
