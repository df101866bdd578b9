"""Starts processes, starts them again when they die, and stops them all in the reverse order."""

import json
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

from l10n_admin.data_folder import DataFolder
from l10n_admin.errors import AdminError
from l10n_admin.stack.processes import Program, start
from l10n_runtime.keyring import write_secret

_START_SECONDS = 120
_STOP_SECONDS = 20
_MAX_LOG_BYTES = 50 << 20


class StopRequested(Exception):  # noqa: N818
    pass


class _Child:
    def __init__(self, program: Program, log_file: Path) -> None:
        self.program, self.log_file = program, log_file
        self.pause = 0.0
        self.start()

    def start(self) -> None:
        with self.log_file.open("ab") as log:
            self.process = start(self.program, log)
        self.started_at = time.monotonic()
        self.restart_at: float | None = None

    def failure(self) -> AdminError:
        tail = "\n".join(self.log_file.read_text(errors="replace").splitlines()[-15:])
        return AdminError(f"{self.program.name} failed. The end of {self.log_file}:\n{tail}")

    def keep_alive(self) -> None:
        now = time.monotonic()
        if self.restart_at is not None:
            if now >= self.restart_at:
                self.start()
        elif (status := self.process.poll()) is not None:
            # One that keeps dying at once waits longer each time.
            self.pause = min(self.pause * 2 + 0.2, 10) if now - self.started_at < 5 else 0
            self.restart_at = now + self.pause
            print(f"{self.program.name} stopped ({status}); starting it again. See {self.log_file}", flush=True)

    def rotate_log(self) -> None:
        if self.log_file.exists() and self.log_file.stat().st_size > _MAX_LOG_BYTES:
            shutil.copyfile(self.log_file, self.log_file.with_suffix(".log.1"))
            os.truncate(self.log_file, 0)


class Supervisor:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._stages: list[list[_Child]] = []
        self._process_ids: dict[str, int] = {}
        self._stopping = False

    def __enter__(self) -> Self:
        for signal_number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            if signal_number != signal.SIGHUP or signal.getsignal(signal_number) != signal.SIG_IGN:  # As under nohup.
                signal.signal(signal_number, self._request_stop)
        return self

    def __exit__(self, *_: object) -> None:
        for stage in reversed(self._stages):
            for child in stage:
                child.process.send_signal(child.program.stop_signal)
            for child in stage:
                try:
                    child.process.wait(_STOP_SECONDS)
                except subprocess.TimeoutExpired:
                    os.killpg(child.process.pid, signal.SIGKILL)
                    child.process.wait()

    def run(self, program: Program) -> None:
        """Runs a program to its end."""
        self.start([program])
        [child] = self._stages[-1]
        while (status := child.process.poll()) is None:
            self._pause(0.02)
        self._stages.pop()
        if status:
            raise child.failure()

    def start(self, programs: Sequence[Program]) -> None:
        """Starts one stage. It will be stopped before the stages that came earlier."""
        stage: list[_Child] = []
        self._stages.append(stage)
        stage.extend(_Child(program, self._folder.log_file(program.name)) for program in programs)
        self._publish_process_ids()

    def wait_until(self, ready: Callable[[], bool], what: str) -> None:
        give_up_at = time.monotonic() + _START_SECONDS
        while not ready():
            for child in self._children():
                if child.process.poll() is not None:
                    raise child.failure()
            if time.monotonic() > give_up_at:
                raise AdminError(f"{what} was not ready in {_START_SECONDS} s. See {self._folder.log_file('*')}")
            self._pause(0.05)

    def watch(self) -> None:
        """Keeps everything running until a signal asks to stop."""
        while True:
            self._pause(0.2)
            for child in self._children():
                child.keep_alive()
                child.rotate_log()
            self._publish_process_ids()

    def _publish_process_ids(self) -> None:
        process_ids = {child.program.name: child.process.pid for child in self._children()}
        if process_ids != self._process_ids:
            write_secret(self._folder.processes_file, json.dumps(process_ids).encode())
            self._process_ids = process_ids

    def _children(self) -> list[_Child]:
        return [child for stage in self._stages for child in stage]

    def _request_stop(self, *_: object) -> None:
        self._stopping = True

    def _pause(self, seconds: float) -> None:
        time.sleep(seconds)
        if self._stopping:
            raise StopRequested
