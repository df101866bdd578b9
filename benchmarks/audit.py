"""The audit log at 1,000,000 events: appending, reading, verifying and exporting."""

import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

from tests.support.api import ok
from tests.support.audit_log import AuditLog

_EVENTS, _IN_TRANSACTION = 1_000_000, 10_000


def run(bench):
    # A checkpoint every second, so that verifying has some to check.
    stack = bench.start_stack({"L10N_AUDIT_CHECKPOINT_SECONDS": "0"})
    api = stack.new_tenant()
    log = AuditLog(stack, api)
    folder = Path(bench.enter_context(tempfile.TemporaryDirectory()))

    def read(**parameters):
        return ok(api.get("/v1/audit/events", params=parameters))

    def append(count):
        for _ in range(count // _IN_TRANSACTION):
            log.record(_IN_TRANSACTION, "translation", "key", str(uuid.uuid4()), locale="de", sha256="ab" * 32)
            read(limit=1)

    def verify():
        verdict = log.verify()
        assert (verdict["events"] > _EVENTS, verdict["breaks"]) == (True, []), verdict

    def download(form):
        with (
            api.stream("GET", "/v1/audit/export", params={"format": form}) as response,
            (folder / "export").open("wb") as file,
        ):
            file.writelines(response.raise_for_status().iter_raw())

    def report_memory(what):
        if (status := Path(f"/proc/{stack.children()['audit']}/status")).exists():
            peak = int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
            bench.report(f"Peak memory of the audit service, {what}", peak, "MiB")

    began = time.perf_counter()
    append(_EVENTS)
    bench.report("One event of 10,000, from producer to chain", (time.perf_counter() - began) / _EVENTS * 1e6, "µs")
    report_memory("appending")
    bench.time("Read 50 events", lambda: read(after_seq=_EVENTS // 2), runs=50)
    bench.time("Read them straight after a write", lambda _: read(), runs=20, before=api.new_workspace)
    bench.time(f"Verify {_EVENTS:,} events", verify, at_most=30_000)
    report_memory("verifying too")
    bench.time("Export them as CEF", lambda: download("cef"))
    bench.time("Export them as NDJSON", lambda: download("ndjson"))
    report_memory("exporting too")
    (folder / "keys").write_bytes(api.get("/v1/audit/keys").content)
    command = [sys.executable, "-m", "l10n_cli", "audit", "verify", folder / "export", "--key", folder / "keys"]
    bench.time("Verify the export offline", lambda: subprocess.run(command, check=True, capture_output=True))
