from functools import partial

from l10n_ai.drafting.bulkhead import Bulkhead
from l10n_ai.drafting.calls import Outlet
from l10n_ai.drafting.engine import Engine
from l10n_ai.drafting.memos import delete_old_memos
from l10n_ai.drafting.overdue import Overdue
from l10n_ai.drafting.runs import Drafter
from l10n_ai.drafting.service import TranslateService
from l10n_ai.jobs.runner import JobRunner
from l10n_ai.jobs.service import JobService
from l10n_ai.memory.index import SourceIndex
from l10n_ai.memory.search import Memory
from l10n_ai.memory.service import MemoryService
from l10n_ai.memory.units import APPROVALS
from l10n_ai.settings import AiSettings, TokenGateSettings
from l10n_ai.spend.ledger import Ledger
from l10n_ai.spend.meter import Meter
from l10n_ai.spend.permits import Permits
from l10n_ai.spend.service import SpendService
from l10n_runtime.database import Database
from l10n_runtime.locales import check_language_core
from l10n_runtime.service import Chore, Parts, Runtime, run_service


def _meter(database: Database) -> tuple[Meter, list[Chore]]:
    if (settings := TokenGateSettings()).url is None:
        return Ledger(database), []
    from l10n_ai.spend.tokengate import TokenGate  # Here, as it brings httpx.

    gate = TokenGate(settings, database)
    return gate, [Chore(15, gate.settle_unsettled)]


def build(runtime: Runtime) -> Parts:
    check_language_core()
    settings, database, peers = AiSettings(), runtime.database, runtime.peers
    memory = Memory(SourceIndex(settings.memory_mib << 20), runtime.bus)
    meter, meter_chores = _meter(database)
    permits = Permits(database, meter, settings.call_seconds)
    outlet = Outlet(Engine(settings), Bulkhead(settings.concurrency), permits, Overdue(settings.model))
    drafter = Drafter(outlet, memory, database, peers)
    runner = JobRunner(runtime, drafter)
    return Parts(
        handlers=[
            JobService(runner, outlet, peers),
            MemoryService(memory, peers),
            SpendService(outlet.permits, outlet.engine.configured),
            TranslateService(drafter),
        ],
        consumers=[APPROVALS],
        chores=[Chore(1, runner.tend), Chore(900, partial(delete_old_memos, database)), *meter_chores],
    )


if __name__ == "__main__":
    run_service("ai", build)
