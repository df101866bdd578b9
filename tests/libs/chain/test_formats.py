"""Stored logs depend on these bytes. If a test here fails, the code is wrong."""

import orjson
from hypothesis import given
from hypothesis import strategies as st

from l10n_chain.ndjson import checkpoint_line, event_line, read_line
from tests.support.audit_export import TENANT, chain, signed

# Worked out with printf and sha256sum.
HASH = "90300fd8cbf19bf128aaf9cb5d11d1b5671e51c4c22b8a01fb14e9151105c8b8"


def test_an_event_has_its_frozen_hash_and_line():
    assert event_line(TENANT, chain(1)[0]).decode() == (
        f'{{"type":"event","tenant_id":"{TENANT}","seq":1,"event_id":"00000000-0000-7000-8000-000000000001",'
        '"occurred_at":"2027-01-04T10:00:00.000000Z","actor_kind":"member","actor_id":"m","request_id":"r",'
        f'"action":"export","target_type":"file","target_id":"f","prev_hash":"{"0" * 64}","hash":"{HASH}",'
        '"payload":{"locale":"é"}}'
    )


def test_a_checkpoint_has_its_frozen_statement_and_line():
    checkpoint = signed(chain(1)[0])
    fields = "l10n-audit-checkpoint-1", TENANT, "1", HASH, "2027-01-04T10:00:00.000000Z", "0"
    assert checkpoint.statement.split(b"\0") == [field.encode() for field in fields]
    assert checkpoint_line(checkpoint).decode() == (
        f'{{"type":"checkpoint","tenant_id":"{TENANT}","seq":1,"hash":"{HASH}",'
        f'"signed_at":"2027-01-04T10:00:00.000000Z","export_from":0,"key_id":"1","signature":"{checkpoint.signature}"}}'
    )


_TEXT = st.text() | st.just(',"payload":')


@given(_TEXT, st.dictionaries(_TEXT | st.just("payload"), _TEXT | st.floats()))
def test_a_line_gives_back_its_event_with_the_payloads_exact_bytes(target_id, payload):
    [event] = chain(1, target_id, orjson.dumps(payload).decode())
    assert read_line(event_line(TENANT, event)) == (TENANT, event)
