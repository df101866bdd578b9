"""A short run of `make chaos`."""

from l10n_runtime.settings import PROCESSES
from tests.chaos.team import source_file
from tests.chaos.trial import Trial, chaos_stack
from tests.support.api import ok


def test_nothing_is_lost_doubled_or_half_applied_when_each_program_is_killed(tmp_path):
    with chaos_stack(tmp_path) as stack:
        trial = Trial(stack, seed=1)
        trial.run(kills=13, seconds=300)
        assert (set(trial.killer.kills), trial.killer.stores_deleted) == ({*PROCESSES, "nats", "postgres"}, 1)
        assert trial.faults() == []

        # The checks do notice what the teams were not told of.
        team = trial.teams[0]
        team.api.approve(team.key_ids["edited0"], "de", "Unrecorded")
        ok(team.project.upload(source_file(team.version + 1), path="imported.json"))
        assert trial.faults() == ["audit events", "translations", "imports", "file version", "memory"]
