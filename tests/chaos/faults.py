"""Kills the programs of one stack, by the process ids that its supervisor gives."""

import os
import random
import shutil
import signal
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from tests.support.stack import wait_for


class Faults:
    def __init__(self, stack, seed, wait_for_progress):
        self._stack, self._random, self._wait_for_progress = stack, random.Random(seed), wait_for_progress
        self.kills = Counter()
        self.stores_deleted = 0

    def run(self, kills):
        """Goes round every kind of program, in a new order each time, until there have been that many kills."""
        for round_number in count():
            replicas = {}
            for name in self._stack.children():
                replicas.setdefault(name.partition("-")[0], []).append(name)
            for kind in self._random.sample(sorted(replicas), len(replicas)):
                if self.kills.total() >= kills:
                    return
                if kind == "nats" and not self.stores_deleted:
                    self._delete_store(replicas["audit"] + replicas["ai"])
                else:
                    # In every other round no replica is left.
                    self._kill(replicas[kind] if round_number % 2 else [self._random.choice(replicas[kind])])
                self._wait_for_progress()
                time.sleep(self._random.uniform(0, 0.5))

    def _kill(self, names):
        with self._held_down(names):
            time.sleep(self._random.uniform(0, 0.5))

    def _delete_store(self, consumers):
        """Its consumers die first, so that the stream holds events that nobody has seen."""
        with self._held_down(consumers) as kill:
            self._wait_for_progress()
            time.sleep(0.3)
            kill("nats")
            time.sleep(0.1)
            shutil.rmtree(self._stack.folder.path / "nats")
        self.stores_deleted += 1

    @contextmanager
    def _held_down(self, names):
        running, killed = self._stack.children(), []

        def kill(name):
            # PostgreSQL's workers go too, as in a power cut, instead of finishing what they are doing.
            workers = [pid for listed in Path("/proc").glob(f"{running[name]}/task/*/children") for pid in _ids(listed)]
            for process_id in running[name], *workers:
                with suppress(ProcessLookupError):
                    os.kill(process_id, signal.SIGKILL)
            killed.append(name)
            self.kills[name.partition("-")[0]] += 1

        self._stack.process.send_signal(signal.SIGSTOP)
        try:
            for name in names:
                kill(name)
            yield kill
        finally:
            self._stack.process.send_signal(signal.SIGCONT)
        wait_for(lambda: all(self._stack.children()[name] != running[name] for name in killed), 60)
        wait_for(self._stack.is_ready, 60)


def _ids(listed):
    with suppress(FileNotFoundError, ProcessLookupError):
        return list(map(int, listed.read_text().split()))
    return []
