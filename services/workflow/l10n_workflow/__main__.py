from l10n_runtime.locales import check_language_core
from l10n_runtime.service import Parts, Runtime, run_service
from l10n_workflow.file_service import FileService
from l10n_workflow.glossary.service import GlossaryService
from l10n_workflow.imports import ImportService
from l10n_workflow.key_context import KeyContextService
from l10n_workflow.keys import KeyService
from l10n_workflow.project_copies import PROJECT_COPIES, ProjectCopyService
from l10n_workflow.review.annotations import AnnotationService
from l10n_workflow.review.bulk import BulkService
from l10n_workflow.review.listing import StringService
from l10n_workflow.review.progress import ProgressService
from l10n_workflow.snapshots import SnapshotService
from l10n_workflow.sources import SourceService
from l10n_workflow.styles import StyleService
from l10n_workflow.translation_imports import TranslationImportService
from l10n_workflow.translations import TranslationService
from l10n_workflow.xliff.service import XliffUnitService


def build(runtime: Runtime) -> Parts:
    check_language_core()
    return Parts(
        handlers=[
            AnnotationService(),
            BulkService(),
            FileService(),
            GlossaryService(),
            ImportService(),
            KeyContextService(),
            KeyService(),
            ProgressService(),
            ProjectCopyService(),
            SnapshotService(),
            SourceService(),
            StringService(),
            StyleService(),
            TranslationImportService(),
            TranslationService(),
            XliffUnitService(),
        ],
        consumers=[PROJECT_COPIES],
    )


if __name__ == "__main__":
    run_service("workflow", build)
