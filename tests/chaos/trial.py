"""Teams work while programs are killed. Afterwards, all must be as the teams were told."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Event

from tests.chaos.checks import check_whole_imports, pipeline_faults, team_faults, tenant_faults
from tests.chaos.faults import Faults
from tests.chaos.pipeline import Pipeline
from tests.chaos.retries import RetryingApi
from tests.chaos.team import Team
from tests.support.engine import ScriptedEngine, allow_ai
from tests.support.stack import Stack, wait_for

_TENANTS, _TEAMS_IN_TENANT = 2, 2


@contextmanager
def chaos_stack(path):
    """With checkpoints so often that kills meet those too."""
    settings = {"L10N_REPLICAS": "2", "L10N_AUDIT_CHECKPOINT_SECONDS": "1"}
    with ScriptedEngine() as engine, Stack(path, settings | engine.settings) as stack:
        yield stack


class Trial:
    def __init__(self, stack, seed):
        self._stack, self._over = stack, Event()
        self._tenants = []
        for number in range(_TENANTS):
            with stack.new_tenant() as admin:
                teams = [Team(admin, f"{seed} {number} {team}") for team in range(_TEAMS_IN_TENANT)]
                allow_ai(stack, admin)
                self._tenants.append((teams, Pipeline(admin), len(admin.events())))
        self.teams = [team for teams, _, _ in self._tenants for team in teams]
        self.clients = self.teams + [pipeline for _, pipeline, _ in self._tenants]
        self.killer = Faults(stack, seed, self._wait_for_progress)
        self.looks = self.audit_events = 0

    def run(self, kills, seconds):
        self._give_up_at = time.monotonic() + seconds
        steps = [client.work for client in self.clients] + [
            partial(self._look, t, RetryingApi(t.api)) for t in self.teams[:2]
        ]
        with ThreadPoolExecutor(len(steps)) as threads:
            self._running = [threads.submit(self._repeat, step) for step in steps]
            try:
                self.killer.run(kills)
            finally:
                self._over.set()
        for work in self._running:
            work.result()

    def faults(self):
        found, self.audit_events = [], 0
        for teams, pipeline, events_before in self._tenants:
            events = teams[0].api.events()[events_before:]
            self.audit_events += len(events)
            found += tenant_faults(teams, pipeline, events) + pipeline_faults(pipeline)
            found += [fault for team in teams for fault in team_faults(team)]
        for name in self._stack.children():
            lines = self._stack.logs(name)
            if any(line.get("status") == 500 or line.get("event") == "event_parked" for line in lines):
                found.append(f"the log of {name}")
        return found

    def total(self, counter_of):
        return sum(map(counter_of, self.clients), Counter())

    def _repeat(self, step):
        while not self._over.is_set():
            step()

    def _look(self, team, api):
        """Someone else, who reads while the team's imports fail and are sent again."""
        check_whole_imports(api, team)
        self.looks += 1
        time.sleep(0.05)

    def _wait_for_progress(self):
        """So that every kill meets running work."""
        before = [len(team.events) for team in self.teams]

        def has_progressed():
            for work in self._running:
                if work.done():
                    work.result()
            return all(len(team.events) > count + 1 for team, count in zip(self.teams, before, strict=True))

        wait_for(has_progressed, 100)
        assert time.monotonic() < self._give_up_at, "Out of time"
