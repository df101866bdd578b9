"""The calls of this process that are still open after their run has ended. Asking again would pay twice."""

from collections.abc import Collection, Set
from threading import Condition

from l10n_ai.drafting.prompts import fingerprint
from l10n_ai.drafting.tasks import Task


class Overdue:
    def __init__(self, model: str) -> None:
        self._model, self._changed = model, Condition()
        self._asked: dict[Task, tuple[str, str]] = {}

    def add(self, tenant_id: str, tasks: Collection[Task]) -> None:
        with self._changed:
            self._asked |= {task: (tenant_id, fingerprint(task, self._model)) for task in tasks}

    def remove(self, tasks: Collection[Task]) -> None:
        with self._changed:
            for task in tasks:
                del self._asked[task]
            self._changed.notify_all()

    def wait_for(self, tenant_id: str, fingerprints: Set[str], seconds: float) -> bool:
        """Whether none of these is overdue any more."""
        wanted = {(tenant_id, request) for request in fingerprints}
        with self._changed:
            return self._changed.wait_for(lambda: wanted.isdisjoint(self._asked.values()), seconds)
