"""What a benchmark is given: a stack, and ways to time and to report."""

import statistics
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from benchmarks.catalogues import read_pair, strings
from tests.support.stack import Stack


class Bench(ExitStack):
    def __init__(self, sizes, files):
        super().__init__()
        self.sizes, self.files = sizes, files

    def catalogues(self, sizes):
        """Source and translated texts: of the user's own files, or else generated in each size."""
        return [read_pair(*self.files)] if self.files else map(strings, sizes)

    @cached_property
    def stack(self):
        """Started at first use, as `l10n-admin up` starts it: authentication, row-level security, audit and fsync."""
        return self.start_stack()

    def start_stack(self, environment=None):
        return self.enter_context(Stack(Path(self.enter_context(tempfile.TemporaryDirectory())), environment))

    @staticmethod
    def settle(api):
        """Waits for the tenant's events to be chained, as a read of the audit log does."""
        api.get("/v1/audit/events", params={"limit": 1})

    def report(self, what, value, unit, *, at_most=None, at_least=None):
        verdict = ""
        if at_most is not None or at_least is not None:
            met = value <= at_most if at_most is not None else value >= at_least
            verdict = f"target {at_most if at_most is not None else at_least:,}{'' if met else '  MISSED'}"
        print(f"  {what:<66}{value:>11,.1f} {unit:<5} {verdict}", flush=True)

    def time(self, what, action, *, runs=1, before=None, settle=None, at_most=None):
        """Reports the median time of `action` in ms, and returns its last result.

        `before` runs untimed each time. Then the events of the tenant whose client is `settle` are let through.
        """
        times = []
        for _ in range(runs):
            arguments = [before()] if before else []
            if settle:
                self.settle(settle)
            began = time.perf_counter()
            result = action(*arguments)
            times.append((time.perf_counter() - began) * 1000)
        self.report(what, statistics.median(times), "ms", at_most=at_most)
        return result

    @contextmanager
    def peak_memory(self, what, *, added=False, at_most=None):
        samples, done = [self.memory_mib()], threading.Event()

        def watch():
            while not done.wait(0.5):
                samples.append(self.memory_mib())

        threading.Thread(target=watch, daemon=True).start()
        yield
        done.set()
        self.report(what, max(*samples, self.memory_mib()) - samples[0] * added, "MiB", at_most=at_most)

    def memory_mib(self):
        """The proportional set size of the supervisor and all below it. Linux only."""
        family, total = [self.stack.process.pid], 0
        for pid in family:
            try:
                for children in Path(f"/proc/{pid}/task").glob("*/children"):
                    family += children.read_text().split()
                total += int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
            except (OSError, IndexError):  # It has just ended.
                continue
        return total / 1024
