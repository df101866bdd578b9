from l10n_catalog.blobs import Blobs
from l10n_catalog.documents import Documents
from l10n_catalog.exports import ExportService
from l10n_catalog.gate.keeper import Gatekeeper
from l10n_catalog.gate.service import ReleaseGateService
from l10n_catalog.locales import LocaleService
from l10n_catalog.project_locales import ProjectLocaleService
from l10n_catalog.project_store import ProjectWriter
from l10n_catalog.projects import ProjectService
from l10n_catalog.releases import ReleasedFiles, ReleaseService
from l10n_catalog.settings import CatalogSettings
from l10n_catalog.translated_files import TranslatedFileService
from l10n_catalog.uploads import UploadService
from l10n_catalog.workspaces import WorkspaceService
from l10n_catalog.xliff.service import XliffService
from l10n_runtime.encryption import Vault
from l10n_runtime.locales import check_language_core
from l10n_runtime.service import Parts, Runtime, run_service


def build(runtime: Runtime) -> Parts:
    check_language_core()
    blobs = Blobs(Vault(runtime.keyring))
    documents, writer = Documents(blobs), ProjectWriter(runtime)
    keeper = Gatekeeper(runtime, documents)
    disabled_formats = CatalogSettings().disabled_formats.replace(",", " ").split()
    return Parts(
        handlers=[
            ExportService(runtime.peers, documents),
            LocaleService(),
            ProjectLocaleService(writer),
            ProjectService(writer),
            ReleaseGateService(runtime.peers, documents, keeper),
            ReleaseService(runtime.peers, documents, blobs, keeper),
            TranslatedFileService(runtime.peers, documents, ReleasedFiles(blobs)),
            UploadService(runtime.peers, documents, disabled_formats),
            WorkspaceService(),
            XliffService(runtime.peers),
        ]
    )


if __name__ == "__main__":
    run_service("catalog", build)
