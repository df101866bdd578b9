"""No text goes to the engine unless, at that moment, the tenant's switch is on and its cap has room."""

from dataclasses import dataclass

from l10n_ai.spend.meter import Balance, Meter, spend_unassigned
from l10n_runtime.database import Database
from l10n_runtime.errors import ConflictError


@dataclass(frozen=True, slots=True)
class Permits:
    database: Database
    meter: Meter
    call_seconds: float

    def is_enabled(self, tenant_id: str) -> bool:
        with self.database.session(tenant_id) as session:
            return bool(session.value("SELECT enabled FROM switches"))

    def _require_enabled(self, tenant_id: str) -> None:
        if not self.is_enabled(tenant_id):
            detail = "AI is off for this tenant. The operator turns it on with: l10n-admin tenant ai --enable"
            raise ConflictError("ai_processing_disabled", detail)

    def require_allowed(self, tenant_id: str) -> Balance:
        self._require_enabled(tenant_id)
        if (balance := self.meter.balance(tenant_id)) is None:
            raise spend_unassigned()
        return balance

    def reserve(self, tenant_id: str, tokens: int) -> str:
        self._require_enabled(tenant_id)
        # A call can pass its limit by one more wait for bytes.
        return self.meter.reserve(tenant_id, tokens, int(2 * self.call_seconds) + 30)
