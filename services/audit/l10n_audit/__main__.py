from functools import partial

from l10n_audit.anchors import Anchors
from l10n_audit.checkpoints import Signer, checkpoint_all
from l10n_audit.imports import ImportEventService
from l10n_audit.log import LogService
from l10n_audit.sealing import Sealer, store_arrivals
from l10n_audit.settings import AuditSettings
from l10n_runtime.events.consumer import Consumer
from l10n_runtime.service import Chore, Parts, Runtime, run_service
from l10n_runtime.transaction import AUDIT_TOPIC


def build(runtime: Runtime) -> Parts:
    settings = AuditSettings()
    sealer = Sealer(runtime.database, runtime.bus, settings.patience_seconds)
    signer, anchors = Signer(runtime.keyring), Anchors(settings.anchors_dir)
    return Parts(
        handlers=[LogService(sealer, signer, anchors), ImportEventService(sealer)],
        consumers=[Consumer(AUDIT_TOPIC, store_arrivals)],
        chores=[
            Chore(1, sealer.seal_all),
            Chore(1, partial(checkpoint_all, runtime.database, signer, anchors, settings.checkpoint_seconds)),
        ],
    )


if __name__ == "__main__":
    run_service("audit", build)
