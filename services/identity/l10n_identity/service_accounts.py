"""Service accounts, and the API keys that they sign in with."""

from dataclasses import dataclass
from datetime import datetime

from l10n_identity.principals import COLUMNS, Principal, find_principal, list_principals, revoke_grants, take_charge_of
from l10n_identity.secret_values import hash_of, new_secret
from l10n_proto.identity.v1 import service_accounts_pb2 as pb
from l10n_runtime.caller import CallerKind
from l10n_runtime.errors import ConflictError, not_found
from l10n_runtime.ids import new_id, short_id
from l10n_runtime.paging import cut_page, page_parameters
from l10n_runtime.permissions import Permission
from l10n_runtime.rpc_server import command, query
from l10n_runtime.transaction import Call, Transaction
from l10n_runtime.wire import to_enum

MAX_ACTIVE_KEYS = 20
_KIND = CallerKind.SERVICE_ACCOUNT
_KEY_COLUMNS = "id, label, prefix, issued_by, created_at, last_used_at, revoked_at"


@dataclass(frozen=True, slots=True)
class _Key:
    id: str
    label: str
    prefix: str
    issued_by: str
    created_at: datetime
    last_used_at: datetime | None
    revoked_at: datetime | None

    def message(self) -> pb.ApiKey:
        return pb.ApiKey(
            key_id=self.id,
            label=self.label,
            prefix=self.prefix,
            status=pb.MACHINE_STATUS_REVOKED if self.revoked_at else pb.MACHINE_STATUS_ACTIVE,
            issued_by=self.issued_by,
            created_at=self.created_at,
            last_used_at=self.last_used_at,
        )


def _message(account: Principal) -> pb.ServiceAccount:
    return pb.ServiceAccount(
        id=account.id,
        short_id=short_id(account.id),
        label=account.name or "",
        status=to_enum(pb.MachineStatus, account.status),
        created_at=account.created_at,
    )


def add_account(tx: Transaction, label: str) -> Principal:
    [account] = tx.all(
        Principal,
        f"INSERT INTO principals (id, kind, status, name) VALUES (%s, %s, 'active', %s) RETURNING {COLUMNS}",
        [new_id(), _KIND.value, label],
    )
    tx.audit("service_account.create", "service_account", account.id)
    return account


def new_api_key() -> str:
    return "rak_" + new_secret()


def add_key(tx: Transaction, account_id: str, api_key: str, label: str = "") -> str:
    """Returns the key's id."""
    key_id = new_id()
    tx.execute(
        """
        INSERT INTO api_keys (id, principal_id, secret_sha256, prefix, label, issued_by)
        VALUES (%s, %s, %s, %s, %s, %s)
        """,
        [key_id, account_id, hash_of(api_key), api_key[:8], label, tx.caller.principal_id],
    )
    tx.audit("api_key.issue", "api_key", key_id, service_account_id=account_id)
    return key_id


def _revoke_keys(tx: Transaction, account_id: str, key_id: str | None = None) -> None:
    revoked = tx.execute(
        """
        UPDATE api_keys SET revoked_at = now()
        WHERE principal_id = %s AND id = coalesce(%s, id) AND revoked_at IS NULL RETURNING id
        """,
        [account_id, key_id],
    )
    for (revoked_id,) in revoked:
        tx.audit("api_key.revoke", "api_key", revoked_id, service_account_id=account_id)


def _find_key(tx: Transaction, account_id: str, key_id: str) -> _Key:
    key = tx.one(_Key, f"SELECT {_KEY_COLUMNS} FROM api_keys WHERE id = %s AND principal_id = %s", [key_id, account_id])
    if key is None:
        raise not_found("key")
    return key


class ServiceAccountService:
    proto = pb

    @command
    def create_service_account(
        self, request: pb.CreateServiceAccountRequest, tx: Transaction
    ) -> pb.CreateServiceAccountResponse:
        tx.caller.require(Permission.MEMBERS_MANAGE)
        return pb.CreateServiceAccountResponse(service_account=_message(add_account(tx, request.label)))

    @query
    def list_service_accounts(
        self, request: pb.ListServiceAccountsRequest, tx: Transaction
    ) -> pb.ListServiceAccountsResponse:
        accounts, cursor = list_principals(tx, _KIND, request.page)
        return pb.ListServiceAccountsResponse(service_accounts=map(_message, accounts), next_cursor=cursor)

    @query
    def get_service_account(
        self, request: pb.GetServiceAccountRequest, tx: Transaction
    ) -> pb.GetServiceAccountResponse:
        account = find_principal(tx, request.service_account_id, _KIND)
        tx.caller.require(Permission.MEMBERS_MANAGE)
        return pb.GetServiceAccountResponse(service_account=_message(account))

    @query
    def revoke_service_account(
        self, request: pb.RevokeServiceAccountRequest, tx: Transaction
    ) -> pb.RevokeServiceAccountResponse:
        account = take_charge_of(tx, request.service_account_id, _KIND)
        if account.is_live:
            revoke_grants(tx, account.id)
            _revoke_keys(tx, account.id)
            tx.execute("UPDATE principals SET status = 'revoked' WHERE id = %s", [account.id])
            tx.audit("service_account.revoke", "service_account", account.id)
        return pb.RevokeServiceAccountResponse(service_account=_message(find_principal(tx, account.id)))

    def issue_api_key(self, request: pb.IssueApiKeyRequest, call: Call) -> pb.IssueApiKeyResponse:
        api_key, new_key_id = new_api_key(), ""

        # What this returns is kept for replays, so it leaves the key out.
        def issue(tx: Transaction) -> pb.IssuedKey:
            nonlocal new_key_id
            account = take_charge_of(tx, request.service_account_id, _KIND)
            account.require_live()
            active = tx.value(
                "SELECT count(*) FROM api_keys WHERE principal_id = %s AND revoked_at IS NULL", [account.id]
            )
            if active >= MAX_ACTIVE_KEYS:
                raise ConflictError("key_limit", f"An account has at most {MAX_ACTIVE_KEYS} active keys. Revoke one.")
            new_key_id = add_key(tx, account.id, api_key, request.label)
            return pb.IssuedKey(key_id=new_key_id)

        issued = call.once(pb.IssuedKey, issue)
        if issued.key_id != new_key_id:
            detail = "This request already issued a key, which is shown only once. If it is lost, revoke it."
            raise ConflictError("key_already_issued", detail, facts=issued)
        return pb.IssueApiKeyResponse(key_id=new_key_id, api_key=api_key)

    @query
    def list_api_keys(self, request: pb.ListApiKeysRequest, tx: Transaction) -> pb.ListApiKeysResponse:
        account = find_principal(tx, request.service_account_id, _KIND)
        tx.caller.require(Permission.MEMBERS_MANAGE)
        keys = tx.all(
            _Key,
            f"""
            SELECT {_KEY_COLUMNS} FROM api_keys
            WHERE principal_id = %(account)s AND id > %(after)s ORDER BY id LIMIT %(limit)s
            """,
            {"account": account.id, **page_parameters(request.page)},
        )
        keys, cursor = cut_page(keys, request.page, lambda key: key.id)
        return pb.ListApiKeysResponse(keys=[key.message() for key in keys], next_cursor=cursor)

    @query
    def revoke_api_key(self, request: pb.RevokeApiKeyRequest, tx: Transaction) -> pb.RevokeApiKeyResponse:
        key = _find_key(tx, request.service_account_id, request.key_id)
        account = take_charge_of(tx, request.service_account_id, _KIND)
        _revoke_keys(tx, account.id, key.id)
        return pb.RevokeApiKeyResponse(key=_find_key(tx, account.id, key.id).message())
