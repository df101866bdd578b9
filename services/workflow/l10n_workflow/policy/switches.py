"""The kill switch for policy approval, one for each locale. It is on until someone turns it off."""

from l10n_language.locales import Locale
from l10n_proto.workflow.v1 import policy_pb2 as pb
from l10n_runtime.database import Session
from l10n_runtime.transaction import Transaction
from l10n_workflow.locks import lock_locale


def stored_switches(session: Session, project_id: str) -> dict[str, pb.PolicySwitch]:
    """By identity key."""
    rows = session.execute(
        "SELECT locale, tag, enabled, updated_by, updated_at FROM policy_switches WHERE project_id = %s", [project_id]
    )
    return {
        locale: pb.PolicySwitch(locale=tag, enabled=enabled, updated_by=updated_by, updated_at=updated_at)
        for locale, tag, enabled, updated_by, updated_at in rows
    }


def switch_of(session: Session, project_id: str, locale: Locale) -> pb.PolicySwitch:
    untouched = pb.PolicySwitch(locale=locale.content_form, enabled=True)
    return stored_switches(session, project_id).get(locale.identity_key, untouched)


def set_switch(tx: Transaction, project_id: str, locale: Locale, *, enabled: bool) -> None:
    """Waits for an evaluation under way, so that nothing is approved by policy once this has been answered."""
    lock_locale(tx, project_id, locale.identity_key)
    tx.execute(
        """
        INSERT INTO policy_switches (project_id, locale, tag, enabled, updated_by) VALUES (%s, %s, %s, %s, %s)
        ON CONFLICT (project_id, locale, tenant_id) DO UPDATE
        SET tag = excluded.tag, enabled = excluded.enabled, updated_by = excluded.updated_by, updated_at = now()
        """,
        [project_id, locale.identity_key, locale.content_form, enabled, tx.caller.principal_id],
    )
    tx.audit(
        "policy_switch.set", "project", project_id, project_id=project_id, locale=locale.content_form, enabled=enabled
    )
