from l10n_runtime.locales import check_language_core
from l10n_runtime.service import Chore, Parts, Runtime, run_service
from l10n_workflow.approvals.desk import Desk
from l10n_workflow.approvals.futex import Futex
from l10n_workflow.approvals.requests import FUTEX, INBOX
from l10n_workflow.approvals.service import ApprovalService
from l10n_workflow.approvals.settings import FutexSettings
from l10n_workflow.approvals.webhooks import Webhooks
from l10n_workflow.drafts import DraftService
from l10n_workflow.file_service import FileService
from l10n_workflow.glossary.service import GlossaryService
from l10n_workflow.imports import ImportService
from l10n_workflow.key_context import KeyContextService
from l10n_workflow.keys import KeyService
from l10n_workflow.policy.service import PolicyService
from l10n_workflow.project_copies import PROJECT_COPIES, ProjectCopyService
from l10n_workflow.review.annotations import AnnotationService
from l10n_workflow.review.briefs import BriefService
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
    futex_settings = FutexSettings()
    futex = Futex(futex_settings)
    desk = Desk(runtime, futex, FUTEX if futex_settings.is_chosen else INBOX, futex_settings.poll_seconds)
    return Parts(
        handlers=[
            AnnotationService(),
            BriefService(),
            BulkService(),
            ApprovalService(desk, Webhooks(runtime, futex, desk)),
            FileService(),
            GlossaryService(),
            DraftService(),
            ImportService(),
            KeyContextService(),
            KeyService(),
            ProgressService(),
            PolicyService(runtime, desk),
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
        chores=[Chore(1, desk.sweep)],
    )


if __name__ == "__main__":
    run_service("workflow", build)
