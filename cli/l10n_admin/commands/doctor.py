import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from l10n_admin.certificates import RENEW_WITHIN, time_left
from l10n_admin.connection import Operator
from l10n_admin.data_folder import DataFolder
from l10n_admin.errors import AdminError
from l10n_admin.stack.programs import find_program
from l10n_proto.audit.v1.log_pb2 import VerifyLogRequest, VerifyLogResponse
from l10n_proto.identity.v1.tenants_pb2 import ListTenantsRequest, ListTenantsResponse
from l10n_proto.runtime.v1.status_pb2 import GetStatusRequest, GetStatusResponse
from l10n_runtime.errors import DomainError
from l10n_runtime.keyring import MASTER, Keyring
from l10n_runtime.rpc import QUICK_SECONDS
from l10n_runtime.settings import SERVICES

_LEAST_FREE_BYTES = 1 << 30
_LONGEST_LAG_SECONDS = 120  # An event that was lost on its way is sent again within about a minute.


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    is_well: bool
    detail: str


def doctor(
    chains: Annotated[bool, typer.Option("--chains", help="Also verify every tenant's audit log.")] = False,
) -> None:
    """Check the installation and each service, and say what to do. Changes nothing; exits with 1 on a fault."""
    faults = 0
    for finding in _findings(chains):
        print(f"{'ok' if finding.is_well else 'FAULT':<6} {finding.subject:<12} {finding.detail}", flush=True)
        faults += not finding.is_well
    sys.exit(1 if faults else 0)


def _findings(chains: bool) -> Iterator[Finding]:
    if "L10N_ADDRESSES" not in os.environ:
        folder = DataFolder.from_environment()
        yield from _programs(folder)
        yield from _folder(folder)
        if not (folder.is_in_use and folder.addresses_file.exists()):
            yield Finding("stack", False, f"Not running from {folder.path}. Start it with: l10n-admin up")
            return
    if tls_dir := os.environ.get("L10N_TLS_DIR"):
        yield _certificate(Path(tls_dir))
    operator = Operator.from_environment()
    with closing(operator.peers):
        yield from (_service(operator, service) for service in SERVICES)
        if chains:
            yield from _chains(operator)


def _programs(folder: DataFolder) -> Iterator[Finding]:
    if folder.is_in_use:
        return
    for name, setting in ("postgres", "L10N_POSTGRES_URL"), ("nats-server", "L10N_NATS_URL"):
        try:
            yield Finding(name, True, f"Named in {setting}." if os.environ.get(setting) else str(find_program(name)))
        except AdminError as error:
            yield Finding(name, False, str(error))


def _folder(folder: DataFolder) -> Iterator[Finding]:
    if not folder.path.exists():
        return
    free = shutil.disk_usage(folder.path).free
    yield Finding("disk", free >= _LEAST_FREE_BYTES, f"{free / 1e9:,.1f} GB free in {folder.path}.")
    if not Keyring(folder.secrets).key_ids(MASTER):
        yield Finding("secrets", False, f"There is no master key in {folder.secrets}. Restore it from a backup.")
    elif any(path.stat().st_mode & 0o077 for path in folder.secrets.rglob("*") if path.is_file()):
        yield Finding("secrets", False, f"Others may read them. Type: chmod -R go= {folder.secrets}")
    else:
        yield Finding("secrets", True, "Only their owner may read them.")


def _certificate(folder: Path) -> Finding:
    try:
        left = time_left(folder)
    except (OSError, ValueError):
        raise AdminError(f"There is no certificate in {folder}. Is L10N_TLS_DIR right?") from None
    if left > RENEW_WITHIN:
        return Finding("certificate", True, f"{left.days} days left.")
    return Finding("certificate", False, f"{left.days} days left. Renew with 'secrets create', and restart.")


def _service(operator: Operator, service: str) -> Finding:
    try:
        client = replace(operator.runtime_of(service), seconds=QUICK_SECONDS)
        status = client.ask(GetStatusRequest(), GetStatusResponse)
    except DomainError as error:
        if error.status == 401:
            return Finding(service, False, "It does not know this operator key. Are these the right secrets?")
        silent = "Its database" if "database" in error.detail else "It"
        return Finding(service, False, f"{silent} does not answer. See its log.")
    faults = []
    if not status.nats_connected:
        faults.append("It has no connection to NATS, so audit and memory cannot be read.")
    if status.outbox_lag_seconds > _LONGEST_LAG_SECONDS:
        faults.append(f"An event has waited {status.outbox_lag_seconds:,.0f} s for NATS, audit, ai or workflow.")
    if status.parked_events:
        faults.append(f"Events that it could not apply: {status.parked_events:,}. See event_parked in its log.")
    if missing := ", ".join(status.missing_master_keys):
        faults.append(f"Its data needs a master key that it lacks: {missing}. Restore that from a backup.")
    return Finding(service, not faults, " ".join(faults) or f"Events on their way: {status.outbox_events:,}.")


def _chains(operator: Operator) -> Iterator[Finding]:
    for tenant in operator.client().ask(ListTenantsRequest(), ListTenantsResponse).tenants:
        try:
            verdict = operator.client(tenant.tenant_id).ask(VerifyLogRequest(), VerifyLogResponse)
        except DomainError as error:
            yield Finding("chain", False, f"{tenant.tenant_id} could not be verified ({error.code}).")
            continue
        first = verdict.breaks and f"{verdict.breaks[0].kind} at {verdict.breaks[0].seq}"
        yield Finding("chain", not first, f"{tenant.tenant_id}: {first or f'{verdict.events:,} events'}.")
