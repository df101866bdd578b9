"""A project's source locale and its set of targets. Each has a version of its own, which is its ETag."""

from dataclasses import replace
from functools import partial
from operator import attrgetter

from l10n_catalog.project_store import Project, ProjectWriter, permitted_project, save_project
from l10n_language.errors import LanguageError
from l10n_language.locales import MAX_TAG_LENGTH, Locale
from l10n_language.plurals import has_plural_rules
from l10n_proto.catalog.v1 import locales_pb2 as pb
from l10n_runtime.errors import ConflictError, PreconditionFailedError, PreconditionRequiredError, UnprocessableError
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import query
from l10n_runtime.transaction import Call, Transaction

MAX_SOURCE_TAG = 64


class ProjectLocaleService:
    proto = pb

    def __init__(self, writer: ProjectWriter) -> None:
        self._writer = writer

    @query
    def get_target_locales(self, request: pb.GetTargetLocalesRequest, tx: Transaction) -> pb.GetTargetLocalesResponse:
        return pb.GetTargetLocalesResponse(targets=_targets(permitted_project(tx, request.project_id, Permission.READ)))

    @query
    def get_source_locale(self, request: pb.GetSourceLocaleRequest, tx: Transaction) -> pb.GetSourceLocaleResponse:
        return pb.GetSourceLocaleResponse(source=_source(permitted_project(tx, request.project_id, Permission.READ)))

    def set_target_locales(self, request: pb.SetTargetLocalesRequest, call: Call) -> pb.SetTargetLocalesResponse:
        effect = partial(_set_targets, request)
        return self._writer.change(call, pb.SetTargetLocalesResponse, effect, attrgetter("targets.project_id"))

    def set_source_locale(self, request: pb.SetSourceLocaleRequest, call: Call) -> pb.SetSourceLocaleResponse:
        effect = partial(_set_source, request)
        return self._writer.change(call, pb.SetSourceLocaleResponse, effect, attrgetter("source.project_id"))


def _set_targets(request: pb.SetTargetLocalesRequest, tx: Transaction) -> pb.SetTargetLocalesResponse:
    project = permitted_project(tx, request.project_id, Permission.MANAGE, lock=True)
    _require_match(request.if_match, f'"v{project.targets_version}"')
    locales = [_locale_in("locales", tag, MAX_TAG_LENGTH) for tag in request.tags]
    stored = project.target_locales
    wanted = {locale.identity_key: stored.get(locale.identity_key, locale.content_form) for locale in locales}
    if len(wanted) < len(locales):
        raise UnprocessableError("locale_duplicate", "Two of the tags are the same locale.", field="locales")
    if project.source_identity in wanted:
        raise UnprocessableError("locale_is_source", "The source locale cannot be a target.", field="locales")
    dropped = sorted(tag for identity_key, tag in stored.items() if identity_key not in wanted)
    if granted := [stored[key] for key in sorted(request.granted) if key in stored and key not in wanted]:
        raise ConflictError("locale_has_grants", f"Revoke the grants for {', '.join(granted)} first.", field="locales")
    if wanted != stored:
        project = save_project(tx, replace(project, target_locales=wanted, targets_version=project.targets_version + 1))
        added = sorted(tag for identity_key, tag in wanted.items() if identity_key not in stored)
        tx.audit(
            "project_locales.set", "project", project.id, version=project.targets_version, added=added, removed=dropped
        )
    return pb.SetTargetLocalesResponse(targets=_targets(project))


def _set_source(request: pb.SetSourceLocaleRequest, tx: Transaction) -> pb.SetSourceLocaleResponse:
    project = permitted_project(tx, request.project_id, Permission.MANAGE, lock=True)
    _require_match(request.if_match, f'"s{project.source_version}"')
    locale = _locale_in("source_locale", request.tag, MAX_SOURCE_TAG)
    if not has_plural_rules(locale):
        detail = "CLDR has no plural rules for this language, so it cannot be the source."
        raise UnprocessableError("locale_source_not_countable", detail, field="source_locale")
    if locale.identity_key in project.target_locales:
        raise ConflictError(
            "locale_source_is_target", "Remove this locale from the targets first.", field="source_locale"
        )
    if locale.identity_key != project.source_identity:
        version = project.source_version + 1
        tx.audit(
            "project_source_locale.set",
            "project",
            project.id,
            version=version,
            previous=project.source_locale,
            source_locale=locale.content_form,
        )
        project = save_project(
            tx,
            replace(
                project, source_locale=locale.content_form, source_identity=locale.identity_key, source_version=version
            ),
        )
    return pb.SetSourceLocaleResponse(source=_source(project))


def _require_match(if_match: str, etag: str) -> None:
    if if_match.strip() in ("", "*"):
        raise PreconditionRequiredError("precondition_required", "Send If-Match with the ETag that you last read.")
    if etag not in map(str.strip, if_match.split(",")):
        detail = "This has changed since you read it. Read it again, and send its ETag in If-Match."
        raise PreconditionFailedError("precondition_failed", detail, headers={"ETag": etag})


def _locale_in(field: str, tag: str, max_length: int) -> Locale:
    try:
        return requested_locale(tag, max_length)
    except LanguageError as error:
        raise UnprocessableError(error.code, error.detail, field=field) from None


def _targets(project: Project) -> pb.TargetLocales:
    locales = [pb.TargetLocale(tag=tag, identity_key=key) for key, tag in sorted(project.target_locales.items())]
    return pb.TargetLocales(project_id=project.id, version=project.targets_version, locales=locales)


def _source(project: Project) -> pb.SourceLocale:
    return pb.SourceLocale(
        project_id=project.id,
        source_locale=project.source_locale,
        identity_key=project.source_identity,
        version=project.source_version,
    )
