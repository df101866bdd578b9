"""Making secrets, and refusing to leave loopback without them."""

import json
import subprocess
import sys
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from l10n_admin import certificates
from l10n_admin.main import app
from l10n_runtime.startup import THROWAWAY_MARK

PASSWORD = "sixteen-letters-"
SERVERS = {
    "L10N_POSTGRES_URL": "postgresql://admin:x@db/prod?sslmode=verify-full",
    "L10N_NATS_URL": f"nats://{PASSWORD}@bus",
}


def secrets(folder, *arguments, **settings):
    return CliRunner().invoke(app, ["secrets", *arguments], env=SERVERS | {"L10N_SECRETS_DIR": str(folder)} | settings)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    assert secrets(tmp_path / "secrets", "create").exit_code == 0
    return tmp_path / "secrets"


def test_creating_again_changes_nothing_but_certificates_that_are_about_to_end(folder, monkeypatch):
    first = contents(folder)
    assert [path for path in folder.rglob("*") if path.is_file() and path.stat().st_mode & 0o077] == []
    assert secrets(folder, "create").output.startswith("Made 0 keys and 0 certificates.")
    assert contents(folder) == first

    monkeypatch.setattr(certificates, "RENEW_WITHIN", timedelta(days=1000))
    assert secrets(folder, "create").output.startswith("Made 0 keys and 8 certificates.")
    changed = {name for name, content in contents(folder).items() if content != first[name]}
    assert changed == {name for name in first if "/tls." in name and "authority" not in name}


def test_the_cluster_never_gets_the_authoritys_key_and_a_rotation_can_send_public_keys_first(folder):
    names = [item["metadata"]["name"] for item in json.loads(secrets(folder, "kubernetes").output)["items"]]
    public = json.loads(secrets(folder, "kubernetes", "--public-only").output)["items"]
    assert [item["metadata"]["name"] for item in public] == [name for name in names if name.startswith("l10n-public-")]
    assert "l10n-tls-authority" not in names


def test_secrets_that_would_not_work_are_not_printed(folder, tmp_path):
    assert "There is nothing in" in str(secrets(tmp_path / "other", "kubernetes").exception)
    assert "password of 16" in str(secrets(folder, "kubernetes", L10N_NATS_URL="nats://bus").exception)
    assert "names a database" in str(secrets(folder, "kubernetes", L10N_POSTGRES_URL="postgresql://db").exception)
    (folder / THROWAWAY_MARK).touch()
    assert "throwaway" in str(secrets(folder, "kubernetes").exception)


def refusal_of(process, folder, **changes):
    settings = {
        "L10N_SECRETS_DIR": str(folder),
        "L10N_TLS_DIR": str(folder / "tls" / process),
        "L10N_ADDRESSES": json.dumps({"identity": "127.0.0.2:1"}),
        "L10N_LISTEN": "127.0.0.2:1",
        "L10N_DATABASE_URL": f"postgresql://role:{PASSWORD}@127.0.0.1:1/l10n",
        "L10N_NATS_URL": f"nats://l10n:{PASSWORD}@127.0.0.1:1",
    }
    command = [sys.executable, "-m", f"l10n_{process}"]
    ended = subprocess.run(command, env=settings | changes, capture_output=True, text=True, timeout=60, check=False)
    assert ended.returncode == 1
    return ended.stderr.removeprefix(f"{process} cannot start. ").strip()


def test_off_loopback_nothing_starts_without_real_keys_and_certificates(tmp_path):
    (tmp_path / THROWAWAY_MARK).touch()
    assert refusal_of("gateway", tmp_path, L10N_TLS_DIR="") == (
        f"There is no key in {tmp_path}/private/service-gateway. L10N_TLS_DIR: Must be set, as gRPC leaves loopback. "
        "These keys are throwaway ones, for loopback only. 'l10n-admin secrets create' makes keys and certificates."
    )


@pytest.mark.parametrize(
    ("setting", "url"),
    [("L10N_DATABASE_URL", "postgresql://role:changeme@127.0.0.1:1/l10n"), ("L10N_NATS_URL", "nats://127.0.0.1:1")],
)
def test_off_loopback_no_service_starts_without_real_passwords(folder, setting, url):
    assert refusal_of("audit", folder, **{setting: url}) == f"{setting}: Must hold a password of 16 characters or more."
