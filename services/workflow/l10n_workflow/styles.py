"""A project's style instructions, and the invisible characters that it allows."""

from l10n_language.values import value_hash
from l10n_proto.workflow.v1 import guidance_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.errors import UnprocessableError
from l10n_runtime.locales import requested_locale
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Transaction
from l10n_workflow.projects import locked_project, permitted_project, rules_changed

_INVISIBLES = {"LRM": "\u200e", "RLM": "\u200f", "ALM": "\u061c", "ZWSP": "\u200b"}


class StyleService:
    proto = pb

    @query
    def list_styles(self, request: pb.ListStylesRequest, tx: Transaction) -> pb.ListStylesResponse:
        return pb.ListStylesResponse(styles=_styles(tx, permitted_project(tx, request.project_id, Permission.READ).id))

    @command
    def set_style(self, request: pb.SetStyleRequest, tx: Transaction) -> pb.SetStyleResponse:
        project, style = locked_project(tx, request.project_id, Permission.GLOSSARY_WRITE), request.style
        (locale, tag), formal, text = (
            _locale_or_all(style.locale),
            style.HasField("register"),
            style.text.strip() and style.text,
        )
        if formal and (style.scope != "default" or not text):
            raise UnprocessableError(
                "register_scope", "A register goes with the default scope and a text.", field="register"
            )
        was_formal = tx.value(
            "DELETE FROM styles WHERE project_id = %s AND locale = %s AND scope = %s RETURNING formal",
            [project.id, locale, style.scope],
        )
        if text:
            tx.execute(
                "INSERT INTO styles (project_id, locale, tag, scope, text, formal) VALUES (%s, %s, %s, %s, %s, %s)",
                [project.id, locale, tag, style.scope, text, formal],
            )
        if formal != bool(was_formal):
            rules_changed(tx, project.id)
        sha256 = value_hash(text) if text else None
        tx.audit(
            "project_style.set", "project", project.id, locale=tag, scope=style.scope, formal=formal, sha256=sha256
        )
        return pb.SetStyleResponse(styles=_styles(tx, project.id))

    @query
    def list_allowed_invisibles(
        self, request: pb.ListAllowedInvisiblesRequest, tx: Transaction
    ) -> pb.ListAllowedInvisiblesResponse:
        project = permitted_project(tx, request.project_id, Permission.READ)
        return pb.ListAllowedInvisiblesResponse(locales=_allowed(tx, project.id))

    @command
    def set_allowed_invisibles(
        self, request: pb.SetAllowedInvisiblesRequest, tx: Transaction
    ) -> pb.SetAllowedInvisiblesResponse:
        project = locked_project(tx, request.project_id, Permission.MANAGE)
        locale, tag = _locale_or_all(request.setting.locale)
        names = [name for name in _INVISIBLES if name in request.setting.allowed]
        tx.execute("DELETE FROM allowed_invisibles WHERE project_id = %s AND locale = %s", [project.id, locale])
        if names:
            tx.execute(
                "INSERT INTO allowed_invisibles (project_id, locale, tag, characters) VALUES (%s, %s, %s, %s)",
                [project.id, locale, tag, "".join(_INVISIBLES[name] for name in names)],
            )
        rules_changed(tx, project.id)
        tx.audit("project_invisibles.set", "project", project.id, locale=tag, allowed=names)
        return pb.SetAllowedInvisiblesResponse(locales=_allowed(tx, project.id))


def _locale_or_all(tag: str) -> tuple[str, str]:
    """The identity key and the tag to store."""
    if tag == "*":
        return "", tag
    locale = requested_locale(tag)
    return locale.identity_key, locale.content_form


def _styles(session: Session, project_id: str) -> list[pb.Style]:
    return session.all(
        pb.Style,
        """
        SELECT tag AS locale, scope, text, CASE WHEN formal THEN 'formal' END AS register, updated_at
        FROM styles WHERE project_id = %s ORDER BY tag COLLATE "C", scope
        """,
        [project_id],
    )


def _allowed(session: Session, project_id: str) -> list[pb.AllowedInvisibles]:
    rows = session.execute("SELECT tag, characters FROM allowed_invisibles WHERE project_id = %s", [project_id])
    return [
        pb.AllowedInvisibles(
            locale=tag, allowed=[name for name, character in _INVISIBLES.items() if character in allowed]
        )
        for tag, allowed in sorted(rows)
    ]
