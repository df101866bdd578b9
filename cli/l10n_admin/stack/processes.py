"""The two ways to start a program: as a command, or, for our own modules on Linux, as a fork of this process.

Forks share the libraries that are loaded here, which halves the stack's memory and the time that a restart takes.
So this process must never start a thread or open a gRPC channel: neither survives a fork.
"""

import ctypes
import gc
import importlib
import os
import runpy
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from l10n_admin.errors import AdminError
from l10n_runtime.errors import DomainError

_IS_LINUX = sys.platform == "linux"
_PR_SET_PDEATHSIG = 1
_SHARED_MODULES = ("l10n_runtime.service", "l10n_language.qa")


@dataclass(frozen=True, slots=True)
class Program:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)
    stop_signal: signal.Signals = signal.SIGTERM
    popen_options: Mapping[str, Any] = field(default_factory=dict)
    is_module: bool = False  # Then the command is a module's name, and its arguments.


class Fork:
    """As much of Popen as the supervisor uses."""

    def __init__(self, work: Callable[[], object]) -> None:
        sys.stdout.flush()
        gc.freeze()  # A collection writes to each object that it visits, which would end the sharing.
        self._status: int | None = None
        self.pid = os.fork()
        if not self.pid:
            _run_and_exit(work)

    def poll(self) -> int | None:
        if self._status is None:
            ended, status = os.waitpid(self.pid, os.WNOHANG)
            self._status = os.waitstatus_to_exitcode(status) if ended else None
        return self._status

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, number)

    def wait(self, timeout: float = float("inf")) -> int:
        give_up_at = time.monotonic() + timeout
        while (status := self.poll()) is None:
            if time.monotonic() > give_up_at:
                raise subprocess.TimeoutExpired(str(self.pid), timeout)
            time.sleep(0.01)
        return status


def _run_and_exit(work: Callable[[], object]) -> NoReturn:
    """Never returns, as the callers above would stop the whole stack on their way out."""
    status = 1
    try:
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, signal.SIG_DFL)
        work()
        status = 0
    except SystemExit as ending:
        if isinstance(ending.code, str):
            print(ending.code, file=sys.stderr)
        else:
            status = int(ending.code or 0)
    except (AdminError, DomainError) as error:
        print(f"l10n-admin: {error}", file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        try:
            sys.stdout.flush()
        finally:
            os._exit(status)


def run_apart(work: Callable[[], None]) -> None:
    """For work that calls the services."""
    if not _IS_LINUX:
        work()
    elif status := Fork(work).wait():
        sys.exit(status)


def start(program: Program, log: BinaryIO) -> "Fork | subprocess.Popen[bytes]":
    """In a session of its own, which keeps Ctrl-C from it, so that the supervisor decides the order of stopping."""
    if program.is_module and _IS_LINUX:
        _load_what_services_share()
        return Fork(partial(_become, program, log))
    return subprocess.Popen(
        # -P keeps the current folder off the import path.
        [sys.executable, "-P", "-m", *program.command] if program.is_module else program.command,
        env=os.environ | program.environment,
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        start_new_session=True,
        preexec_fn=partial(_stop_with_parent, program) if _IS_LINUX else None,  # noqa: PLW1509
        **program.popen_options,
    )


@cache
def _load_what_services_share() -> None:
    for name in _SHARED_MODULES:
        importlib.import_module(name)
    importlib.import_module("l10n_language.pins").failed_pins()  # Loads the locale data.


def _stop_with_parent(program: Program) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, program.stop_signal)


def _become(program: Program, log: BinaryIO) -> None:
    os.setsid()
    _stop_with_parent(program)
    Path("/proc/self/comm").write_text(f"l10n-{program.name}")  # What `top` shows.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(log.fileno(), 1)
    os.dup2(log.fileno(), 2)
    os.closerange(3, 1 + max(int(path.name) for path in Path("/proc/self/fd").iterdir()))
    os.environ.update(program.environment)
    sys.argv = list(map(str, program.command))
    runpy.run_module(sys.argv[0], run_name="__main__")
