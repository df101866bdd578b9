import shutil

import pytest
from typer.testing import CliRunner

from l10n_admin.data_folder import DataFolder
from l10n_admin.errors import AdminError
from l10n_admin.main import app
from l10n_runtime.caller import Caller, TokenVerifier, sign_token
from l10n_runtime.errors import UnauthenticatedError
from l10n_runtime.keyring import AUDIT, MASTER, Keyring
from tests.support.api import ok
from tests.support.servers import server_settings
from tests.support.stack import Stack, wait_for


def keys(folder, *arguments, **settings):
    environment = {"L10N_DATA_DIR": str(folder.path), "L10N_SECRETS_DIR": None, "L10N_ADDRESSES": None} | settings
    return CliRunner().invoke(app, ["keys", *arguments], env=environment, catch_exceptions=False).output


def test_old_data_reads_and_the_chain_verifies_after_every_key_is_rotated(tmp_path):
    with server_settings() as servers, Stack(tmp_path, servers | {"L10N_AUDIT_CHECKPOINT_SECONDS": "0.1"}) as stack:
        api, keyring = stack.new_tenant(), stack.operator.keyring
        project = api.new_project()
        file_id = project.add_file(b'{"kept": "under the first key"}')
        checkpoints = wait_for(lambda: ok(api.get("/v1/audit/verify"))["checkpoints_verified"])
        [old_master] = keyring.key_ids(MASTER)

        assert "catalog: rewrapped 1 data keys" in keys(stack.folder, "rotate-master")
        assert "catalog: rewrapped 0 data keys" in keys(stack.folder, "rewrap")
        keys(stack.folder, "rotate-signing")
        assert f"{old_master}  old" in keys(stack.folder, "list")
        keyring.remove(MASTER, old_master, keep_public=False)

        assert project.export(file_id).content == b'{"kept": "under the first key"}'
        ok(api.with_grant("viewer").get(project.url))
        wait_for(lambda: ok(api.get("/v1/audit/verify"))["checkpoints_verified"] > checkpoints)
        assert ok(api.get("/v1/audit/verify"))["breaks"] == []

        elsewhere = shutil.copytree(stack.folder.secrets, tmp_path / "elsewhere")
        with pytest.raises(AdminError, match="not the one that you have"):
            keys(stack.folder, "rotate-master", L10N_SECRETS_DIR=str(elsewhere))


def test_retired_keys_verify_no_token_but_the_audit_key_stays_public(tmp_path, monkeypatch):
    folder = DataFolder(tmp_path)
    with folder.claimed():
        keyring = Keyring(folder.secrets)
    old_token = sign_token(keyring, Caller.operator())
    keys(folder, "rotate-signing")
    with pytest.raises(AdminError, match="more seconds"):
        keys(folder, "retire-signing")
    assert TokenVerifier(keyring).verify(old_token) == Caller.operator()

    monkeypatch.setattr("l10n_admin.commands.keys.TOKEN_SECONDS", 0)
    keys(folder, "retire-signing")
    with pytest.raises(UnauthenticatedError):
        TokenVerifier(keyring).verify(old_token)
    assert TokenVerifier(keyring).verify(sign_token(keyring, Caller.operator())) == Caller.operator()
    assert [len(keyring.key_ids(AUDIT)), len(keyring.public_keys(AUDIT)), len(keyring.key_ids(MASTER))] == [1, 2, 1]
