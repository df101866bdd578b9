"""Sees each queued receipt through to a verdict, or to the end of its attempts.

An attempt is counted and committed before it is made, together with the time at which it is given up for lost. So a
process that dies loses no receipt and exceeds no limit, and replicas need not know of each other.
"""

import json
import random
import threading
import time
from dataclasses import dataclass

from l10n_receipts.settings import ReceiptsSettings
from l10n_receipts.verifications import binding_label
from l10n_receipts.verifiers import Verifiers
from l10n_runtime import logs
from l10n_runtime.encryption import Vault
from l10n_runtime.service import Runtime
from l10n_runtime.transaction import Transaction
from l10n_verifier import VerifierError
from l10n_verifier.bindings import Purpose
from l10n_verifier.canonical import sha256_hex

# Each purpose has its own workers, so a verifier that hangs delays no other.
_WORKERS = 4
_TURN_SECONDS = 0.2  # How long a worker stays with one tenant while others wait.
_GRACE_SECONDS = 2  # Beyond the timeout, for the work before and after the request.
_ROUTES = {
    Purpose.QUALITY: "quality",
    Purpose.QUALIFIED_HUMAN: "human",
    Purpose.INDEPENDENT_MODEL: "independent_model_review",
}


@dataclass(frozen=True, slots=True)
class _Due:
    binding_sha256: str
    project_id: str
    result_sha256: str
    purpose: str
    receipt: str
    attempts: int


def backoff_seconds(settings: ReceiptsSettings, attempt: int) -> float:
    """Up to a quarter more at random, so that receipts which failed together do not come back together."""
    pause = settings.backoff_seconds * 2.0 ** min(attempt - 1, 60)
    return min(pause * random.uniform(1, 1.25), settings.max_backoff_seconds)


class Coordinator:
    def __init__(self, runtime: Runtime, vault: Vault, verifiers: Verifiers, settings: ReceiptsSettings) -> None:
        self._runtime, self._vault, self._verifiers, self._settings = runtime, vault, verifiers, settings
        # Our own verifier waits for no network, so more workers would only take turns at the interpreter.
        self._idle = {p: threading.Semaphore(_WORKERS if verifiers.is_outside(p) else 1) for p in Purpose}

    def dispatch(self) -> None:
        """Starts workers for what is due, and returns at once."""
        for purpose in {purpose for _, purpose in self._due()}:
            for _ in range(_WORKERS):
                if self._idle[purpose].acquire(blocking=False):
                    threading.Thread(target=self._work, args=[purpose], daemon=True).start()

    def _due(self) -> list[tuple[str, Purpose]]:
        with self._runtime.database.session("") as session:
            rows = session.execute("SELECT * FROM tenants_with_due_verifications()")
            return [(tenant_id, Purpose(purpose)) for tenant_id, purpose in rows]

    def _work(self, purpose: Purpose) -> None:
        with logs.failure_logged("verification_failed"):
            busy = True
            while busy:
                tenants = [tenant_id for tenant_id, due in self._due() if due is purpose]
                random.shuffle(tenants)
                busy = sum(self._take_turn(tenant_id, purpose) for tenant_id in tenants) > 0
        self._idle[purpose].release()

    def _take_turn(self, tenant_id: str, purpose: Purpose) -> int:
        done, ends_at = 0, time.monotonic() + _TURN_SECONDS
        with logs.failure_logged("verification_failed", tenant_id=tenant_id):
            while time.monotonic() < ends_at and self._attempt_next(tenant_id, purpose):
                done += 1
        return done

    def _attempt_next(self, tenant_id: str, purpose: Purpose) -> bool:
        """False if nothing is due."""
        settings, route = self._settings, _ROUTES[purpose]
        call = self._runtime.own_call(tenant_id, settings.timeout_seconds + 60)
        with call.transaction() as tx:
            if (due := _lock_next(tx, purpose)) is None:
                return False
            if due.attempts >= settings.max_attempts:
                _settle(tx, due, due.attempts, "failed", f"{route}.verifier.interrupted")
                return True
            attempt = due.attempts + 1
            pause = backoff_seconds(settings, attempt)
            sealed = tx.blob(
                """
                UPDATE verifications SET attempts = %s, due_at = clock_timestamp() + make_interval(secs => %s)
                WHERE binding_sha256 = %s RETURNING sealed_binding
                """,
                [attempt, settings.timeout_seconds + _GRACE_SECONDS + pause, due.binding_sha256],
            )
            binding = self._vault.unseal(tx, sealed or b"", binding_label(due.binding_sha256))

        try:
            holds = self._verifiers.adapter(purpose, tenant_id).verify(binding=json.loads(binding), receipt=due.receipt)
            state, code = ("verified", None) if holds else ("rejected", f"{route}.receipt.rejected")
        except VerifierError as error:
            state = "pending" if error.retryable and attempt < settings.max_attempts else "failed"
            code = f"{route}.verifier.{error.code}"
        logs.log("verification", tenant_id=tenant_id, binding_sha256=due.binding_sha256, state=state, code=code)

        with call.transaction() as tx:
            if state == "pending":
                _postpone(tx, due, attempt, code, pause)
            else:
                _settle(tx, due, attempt, state, code)
        return True


def _lock_next(tx: Transaction, purpose: Purpose) -> _Due | None:
    return tx.one(
        _Due,
        """
        SELECT binding_sha256, project_id, result_sha256, purpose, receipt, attempts FROM verifications
        WHERE purpose = %s AND state = 'pending' AND due_at <= now() ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED
        """,
        [purpose.value],
    )


def _postpone(tx: Transaction, due: _Due, attempt: int, code: str | None, seconds: float) -> None:
    tx.execute(
        """
        UPDATE verifications SET code = %s, due_at = now() + make_interval(secs => %s)
        WHERE binding_sha256 = %s AND receipt = %s AND attempts = %s AND settled_at IS NULL
        """,
        [code, seconds, due.binding_sha256, due.receipt, attempt],
    )


def _settle(tx: Transaction, due: _Due, attempt: int, state: str, code: str | None) -> None:
    """An attempt that was given up for lost may still come back. Its "no" counts whatever has happened since."""
    settled = tx.execute(
        """
        UPDATE verifications SET state = %(state)s, code = %(code)s, sealed_binding = NULL, settled_at = now()
        WHERE binding_sha256 = %(binding)s AND state <> 'rejected'
            AND (%(state)s = 'rejected' OR (receipt = %(receipt)s AND attempts = %(attempt)s AND settled_at IS NULL))
        """,
        {"state": state, "code": code, "binding": due.binding_sha256, "receipt": due.receipt, "attempt": attempt},
    )
    if settled.rowcount:
        tx.audit(
            f"receipt_{state}",
            "binding",
            due.binding_sha256,
            project_id=due.project_id,
            purpose=due.purpose,
            result_sha256=due.result_sha256,
            receipt_sha256=sha256_hex(due.receipt.encode()),
            attempts=attempt,
            code=code,
        )
