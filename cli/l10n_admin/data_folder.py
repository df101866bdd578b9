"""The folder in which the local stack keeps everything."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from l10n_admin.errors import AdminError
from l10n_runtime.keyring import AUDIT, MASTER, RECEIPTS, Keyring, write_secret
from l10n_runtime.settings import SERVICES

TOKEN_PURPOSES = ("caller", "operator", *(f"service-{name}" for name in ("gateway", *SERVICES)))
KEY_PURPOSES = (MASTER, AUDIT, RECEIPTS, *TOKEN_PURPOSES)


def create_keys(secrets_dir: Path) -> int:
    """Those that are missing. Returns how many."""
    keyring = Keyring(secrets_dir)
    return len([keyring.add(purpose) for purpose in KEY_PURPOSES if not keyring.key_ids(purpose)])


def ensure_password(secrets_dir: Path, name: str) -> str:
    """Made at first use."""
    path = secrets_dir / "passwords" / name
    if not path.exists():
        write_secret(path, secrets.token_hex(24).encode())
    return path.read_text()


@dataclass(frozen=True, slots=True)
class DataFolder:
    path: Path

    @classmethod
    def from_environment(cls) -> "DataFolder":
        return cls(Path(os.environ.get("L10N_DATA_DIR") or ".l10n").expanduser().resolve())

    @property
    def secrets(self) -> Path:
        return self.path / "secrets"

    @property
    def anchors(self) -> Path:
        return Path(os.environ.get("L10N_AUDIT_ANCHORS_DIR") or self.path / "anchors")

    @property
    def addresses_file(self) -> Path:
        """Exists while the stack runs, and tells other commands where its services listen."""
        return self.path / "addresses.json"

    @property
    def processes_file(self) -> Path:
        """Exists while the stack runs, and gives each program's process id."""
        return self.path / "processes.json"

    @property
    def first_tenant_file(self) -> Path:
        """Holds the id of the tenant that the first start made."""
        return self.path / "first-tenant"

    @property
    def restoring_file(self) -> Path:
        """Exists until a restore has finished."""
        return self.path / "restoring"

    @property
    def has_database(self) -> bool:
        return (self.path / "postgres" / "data").exists()

    @property
    def is_in_use(self) -> bool:
        try:
            with (self.path / "lock").open() as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False

    def log_file(self, name: str) -> Path:
        return self.path / "logs" / f"{name}.log"

    def password(self, name: str) -> str:
        return ensure_password(self.secrets, name)

    @contextmanager
    def claimed(self, *, restoring: bool = False) -> Iterator[None]:
        """Creates what is missing, and keeps a second stack out."""
        if not restoring and self.restoring_file.exists():
            raise AdminError(
                f"A restore into {self.path} has not finished. If it was cut off, empty it and start over."
            )
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.path / "logs").mkdir(mode=0o700, exist_ok=True)
            lock = (self.path / "lock").open("w")
        except OSError as error:
            raise AdminError(
                f"Cannot use {self.path}: {error.strerror}. Set L10N_DATA_DIR to another folder."
            ) from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise AdminError(f"L10n is already running from {self.path}.") from None
            if not (ignore := self.path / ".gitignore").exists():
                ignore.write_text("*\n")
            self._create_keys()
            try:
                yield
            finally:
                self.addresses_file.unlink(missing_ok=True)
                self.processes_file.unlink(missing_ok=True)

    def _create_keys(self) -> None:
        if self.has_database and not Keyring(self.secrets).key_ids(MASTER):
            raise AdminError(f"The database is there, but its master key is not. Restore {self.secrets} from a backup.")
        create_keys(self.secrets)
