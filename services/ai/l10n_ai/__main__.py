from l10n_ai.memory.index import SourceIndex
from l10n_ai.memory.search import Memory
from l10n_ai.memory.service import MemoryService
from l10n_ai.memory.units import APPROVALS
from l10n_ai.settings import AiSettings
from l10n_runtime.locales import check_language_core
from l10n_runtime.service import Parts, Runtime, run_service


def build(runtime: Runtime) -> Parts:
    check_language_core()
    settings = AiSettings()
    memory = Memory(SourceIndex(settings.memory_mib << 20), runtime.bus)
    return Parts(handlers=[MemoryService(memory, runtime.peers)], consumers=[APPROVALS])


if __name__ == "__main__":
    run_service("ai", build)
