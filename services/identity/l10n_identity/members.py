"""Members: people, who are pending until they first sign in."""

import re
import string

from l10n_identity.principals import COLUMNS, Principal, find_principal, list_principals, revoke_grants, take_charge_of
from l10n_proto.identity.v1 import members_pb2 as pb
from l10n_runtime.caller import CallerKind
from l10n_runtime.errors import ConflictError, InvalidError
from l10n_runtime.ids import new_id, short_id
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Transaction
from l10n_runtime.wire import to_enum

_KIND = CallerKind.MEMBER
_ATOM = r'[^\s@<>()\[\],;:\\".]+'
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@{_ATOM}(\.{_ATOM})*")
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def email_key(email: str) -> str:
    """Addresses match whatever their ASCII letter case. str.lower would also turn the Kelvin sign into a "k"."""
    return email.strip().translate(_ASCII_LOWER)


def _message(member: Principal) -> pb.Member:
    return pb.Member(
        id=member.id,
        short_id=short_id(member.id),
        status=to_enum(pb.MemberStatus, member.status),
        email=member.email,
        display_name=member.name,
        created_at=member.created_at,
    )


def add_member(tx: Transaction, email: str, name: str | None = None) -> Principal:
    email = email.strip()
    if len(email) > 254 or not email.isprintable() or not _ADDRESS.fullmatch(email):
        raise InvalidError("invalid_field", "Must be one e-mail address, such as name@example.com.", field="email")
    # Not left to the constraint, whose error would put the address in PostgreSQL's log.
    member = tx.one(
        Principal,
        f"""
        INSERT INTO principals (id, kind, status, name, email, email_key) VALUES (%s, %s, 'pending', %s, %s, %s)
        ON CONFLICT DO NOTHING RETURNING {COLUMNS}
        """,
        [new_id(), _KIND.value, name, email, email_key(email)],
    )
    if member is None:
        raise ConflictError("member_exists", "A member already has this address.", field="email")
    tx.audit("member.create", "member", member.id)
    return member


def _remove(tx: Transaction, member_id: str) -> Principal:
    member = take_charge_of(tx, member_id, _KIND)
    if member.is_live:
        revoke_grants(tx, member.id)
        ended = tx.execute("DELETE FROM sessions WHERE principal_id = %s", [member.id]).rowcount
        tx.execute("DELETE FROM sign_in_links WHERE principal_id = %s", [member.id])
        tx.execute("UPDATE principals SET status = 'removed' WHERE id = %s", [member.id])
        tx.audit("member.remove", "member", member.id, sessions_ended=ended)
    return member


def _erase(tx: Transaction, member_id: str) -> None:
    """Also erases the person's earlier memberships, which removal left with their name and address."""
    erased = tx.execute(
        """
        UPDATE principals p
        SET status = 'erased', name = NULL, email = NULL, email_key = NULL, issuer = NULL, subject = NULL
        FROM principals person
        WHERE person.id = %s AND p.status = 'removed'
            AND (p.email_key = person.email_key OR (p.issuer, p.subject) = (person.issuer, person.subject))
        RETURNING p.id
        """,
        [member_id],
    ).fetchall()
    for (erased_id,) in erased:
        # The reply to the request that added them is kept for replays, with a hash of that request. The record
        # itself stays, so that a late replay is refused instead of adding them again.
        tx.execute(
            "UPDATE idempotency SET response = '', fingerprint = '' WHERE position(%s IN response) > 0",
            [pb.Member(id=erased_id).SerializeToString()],
        )
        tx.audit("member.erase", "member", erased_id)


class MemberService:
    proto = pb

    @command
    def create_member(self, request: pb.CreateMemberRequest, tx: Transaction) -> pb.CreateMemberResponse:
        tx.caller.require(Permission.MEMBERS_MANAGE)
        return pb.CreateMemberResponse(member=_message(add_member(tx, request.email, request.display_name or None)))

    @query
    def list_members(self, request: pb.ListMembersRequest, tx: Transaction) -> pb.ListMembersResponse:
        members, cursor = list_principals(tx, _KIND, request.page)
        return pb.ListMembersResponse(members=map(_message, members), next_cursor=cursor)

    @query
    def get_member(self, request: pb.GetMemberRequest, tx: Transaction) -> pb.GetMemberResponse:
        member = find_principal(tx, request.member_id, _KIND)
        tx.caller.require(Permission.MEMBERS_MANAGE)
        return pb.GetMemberResponse(member=_message(member))

    @query
    def remove_member(self, request: pb.RemoveMemberRequest, tx: Transaction) -> pb.RemoveMemberResponse:
        member = _remove(tx, request.member_id)
        return pb.RemoveMemberResponse(member=_message(find_principal(tx, member.id)))

    @query
    def erase_member(self, request: pb.EraseMemberRequest, tx: Transaction) -> pb.EraseMemberResponse:
        member = _remove(tx, request.member_id)
        _erase(tx, member.id)
        return pb.EraseMemberResponse(member=_message(find_principal(tx, member.id)))
