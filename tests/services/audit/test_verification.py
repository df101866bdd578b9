import pytest

from tests.support.audit_log import AuditLog


def test_a_whole_log_has_no_breaks_and_its_newest_events_are_the_residual_tail(log):
    assert log.verify() == {
        "events": 30,
        "breaks": [],
        "break_count": 0,
        "checkpoints_verified": 3,
        "anchors_verified": 3,
        "head_seq": 30,
        "residual_tail": 10,
    }
    part = log.verify(from_seq=12, to_seq=25)
    assert (part["events"], part["anchors_verified"], part["residual_tail"], part["breaks"]) == (14, 1, 5, [])


def test_an_edit_to_any_field_is_reported(log):
    edits = [f"{column} = {column} || 'x'" for column in ("occurred_at", "actor_kind", "actor_id", "request_id")]
    edits += ["action = ''", "target_type = ''", "target_id = ''", "event_id = gen_random_uuid()"]
    edits += ["payload = (payload::text || ' ')::json"]
    for seq, edit in enumerate(edits, 11):
        log.sql(f"UPDATE audit.events SET {edit} WHERE {{mine}} AND seq = {seq}")
    assert log.breaks() == [(seq, "event_altered") for seq in range(11, 20)]


@pytest.mark.parametrize(("seqs", "first"), [("1", 1), ("15, 16", 15), ("20", 20)])
def test_deleted_events_are_reported(log, seqs, first):
    log.sql(f"DELETE FROM audit.events WHERE {{mine}} AND seq IN ({seqs})")
    assert log.breaks() == [(first, "events_missing")]


def test_reordered_events_are_reported(log):
    for old, new in (14, 99), (15, 14), (99, 15):
        log.sql(f"UPDATE audit.events SET seq = {new} WHERE {{mine}} AND seq = {old}")
    assert log.breaks() == [
        (14, "event_altered"),
        (14, "link_broken"),
        (15, "event_altered"),
        (15, "link_broken"),
        (16, "link_broken"),
    ]


@pytest.mark.parametrize("kept", [0, 15])
def test_a_tail_cut_before_the_last_anchor_is_reported_though_the_database_agrees_with_itself(log, kept):
    for table in "events", "checkpoints", "heads":
        log.sql(f"DELETE FROM audit.{table} WHERE {{mine}} AND seq > {kept}")
    assert (log.breaks(), log.verify()["head_seq"]) == ([(kept + 1, "tail_cut")], kept)


def test_new_events_and_anchors_do_not_hide_a_cut_tail(log):
    for table in "events", "checkpoints", "heads":
        log.sql(f"DELETE FROM audit.{table} WHERE {{mine}} AND seq > 15")
    log.record(5)
    log.anchor()
    assert log.breaks() == [(20, "chain_rewritten")]


def test_events_deleted_after_the_last_anchor_leave_a_gap(log):
    log.sql("DELETE FROM audit.events WHERE {mine} AND seq > 25")
    assert log.breaks() == [(26, "tail_cut")]
    log.record(1)
    assert log.breaks() == [(26, "events_missing")]


def test_a_chain_rewritten_with_fresh_hashes_is_reported_at_the_next_anchor(log):
    log.rewrite(12)
    assert (log.breaks(), log.verify()["residual_tail"]) == ([(20, "chain_rewritten")], 20)


def test_a_forged_checkpoint_and_a_damaged_or_missing_anchor_are_reported(log):
    first, tenth, _ = log.anchor_files()
    first_seq = int(first.name.partition("-")[0])
    first.write_text("{")
    tenth.unlink()
    log.sql("UPDATE audit.checkpoints SET signed_at = 'earlier' WHERE {mine} AND seq = 20")
    assert log.breaks() == [
        (first_seq, "anchor_missing"),
        (first_seq, "bad_signature"),
        (10, "anchor_missing"),
        (20, "bad_signature"),
    ]


def test_a_tenant_whose_anchors_cannot_be_written_holds_up_no_other(stack, log):
    folder = stack.folder.anchors / log.tenant_id
    folder.rename(folder.with_suffix(".moved"))
    folder.touch()
    log.sql("UPDATE audit.heads SET checkpoint_due_at = '-infinity' WHERE {mine}")
    with stack.new_tenant() as api:
        other = AuditLog(stack, api)
        other.anchor()
        assert (other.verify()["anchors_verified"], log.verify()["checkpoints_verified"]) == (1, 3)
    folder.unlink()


def test_breaks_are_all_counted_but_only_the_first_are_listed(log):
    log.record(200)
    log.anchor()
    log.sql("UPDATE audit.events SET action = 'forged' WHERE {mine}")
    verdict = log.verify()
    assert (len(verdict["breaks"]), verdict["break_count"]) == (100, 230)
