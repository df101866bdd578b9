from l10n_receipts.coordinator import Coordinator
from l10n_receipts.receipts import ReceiptService
from l10n_receipts.settings import ReceiptsSettings
from l10n_receipts.signatures import Notary
from l10n_receipts.verifications import VerificationService
from l10n_receipts.verifiers import Verifiers
from l10n_runtime.encryption import Vault
from l10n_runtime.service import Chore, Parts, Runtime, run_service
from l10n_verifier import CommercialProfile


def build(runtime: Runtime) -> Parts:
    settings = ReceiptsSettings()
    profile = CommercialProfile.load(settings.profile_dir) if settings.profile_dir else None
    notary, vault = Notary(runtime.keyring), Vault(runtime.keyring)
    verifiers = Verifiers(runtime.database, notary, settings.timeout_seconds)
    coordinator = Coordinator(runtime, vault, verifiers, settings)
    return Parts(
        handlers=[ReceiptService(notary, profile), VerificationService(notary, vault, verifiers, coordinator.dispatch)],
        chores=[Chore(1, coordinator.dispatch)],
    )


if __name__ == "__main__":
    run_service("receipts", build)
