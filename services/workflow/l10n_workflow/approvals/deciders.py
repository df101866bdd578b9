"""Who decides requests. The built-in inbox needs nothing but the database; an outside service needs an adapter."""

from dataclasses import dataclass
from typing import Protocol

from l10n_workflow.approvals.requests import Request


@dataclass(frozen=True, slots=True)
class Decision:
    status: str  # One that closes a request.
    decided_by: str | None = None
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Ticket:
    decision_id: str
    context_hash: str | None


class DeciderUnavailableError(Exception):
    """Its message is a word for the log, and holds nothing that the other service said."""


class OutsideDecider(Protocol):
    """Any method may raise DeciderUnavailableError. None is ever called inside a transaction."""

    def submit(self, request: Request, context: str) -> Ticket:
        """Submitting a request again gives the same ticket."""

    def read(self, decision_id: str) -> Decision | None:
        """None while the decision is open."""

    def withdraw(self, decision_id: str) -> None: ...
