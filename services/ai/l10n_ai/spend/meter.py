"""What counts a tenant's tokens: the built-in ledger, or TokenGate."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Protocol

from l10n_proto.ai.v1.spend_pb2 import TokenUsage
from l10n_runtime.errors import ConflictError, RateLimitedError


@dataclass(frozen=True, slots=True)
class Balance:
    limit: int
    used: int
    remaining: int


def usage_message(balance: Balance | None) -> TokenUsage:
    start = datetime.combine(datetime.now(UTC), time(), UTC)
    usage = TokenUsage(window_start=start, reset_at=start + timedelta(days=1), capped=balance is not None)
    if balance:
        usage.limit, usage.used, usage.remaining = balance.limit, balance.used, max(0, balance.remaining)
    return usage


def daily_cap(balance: Balance) -> RateLimitedError:
    usage = usage_message(balance)
    seconds = math.ceil((usage.reset_at.ToDatetime(UTC) - datetime.now(UTC)).total_seconds())
    detail = "Too little is left of today's AI tokens. The cap resets at 00:00 UTC, and the operator can raise it."
    return RateLimitedError("ai_daily_cap", detail, facts=usage, headers={"Retry-After": str(max(1, seconds))})


def spend_unassigned() -> ConflictError:
    detail = "The tenant has no daily cap of AI tokens. The operator sets one with: l10n-admin tenant ai-cap"
    return ConflictError("ai_spend_unassigned", detail)


class CapReachedError(Exception):
    """`may_clear` says that only reservations are in the way."""

    def __init__(self, balance: Balance, *, may_clear: bool) -> None:
        self.refusal, self.may_clear = daily_cap(balance), may_clear


class Meter(Protocol):
    def balance(self, tenant_id: str) -> Balance | None:
        """Today's; None if the tenant has no cap."""

    def reserve(self, tenant_id: str, tokens: int, seconds: int) -> str:
        """Returns the id of the hold. Raises CapReachedError, or a DomainError."""

    def settle(self, tenant_id: str, hold: str, tokens: int) -> None:
        """Replaces the hold with what was spent. A second time changes nothing."""

    def set_cap(self, tenant_id: str, tokens: int) -> None: ...
