from collections.abc import Callable
from typing import TypeVar

from l10n_runtime.transaction import Call, Transaction

Result = TypeVar("Result")


class _RollbackError(Exception):
    pass


def dry_run(call: Call, effect: Callable[[Transaction], Result]) -> Result:
    """Runs the real change, so that the answer is the real one, and rolls it back with its events."""
    try:
        with call.transaction() as tx:
            result = effect(tx)
            raise _RollbackError
    except _RollbackError:
        return result
