"""Finds the PostgreSQL and NATS programs. Run as a module, it prints the packages that are missing."""

import os
import re
import shutil
from pathlib import Path

from l10n_admin.errors import AdminError

# Where package managers put servers, off the PATH.
_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
    "usr/sbin",
)
_PACKAGES = {"postgres": ("postgresql", "L10N_POSTGRES_URL"), "nats-server": ("nats-server", "L10N_NATS_URL")}
_OLDEST_POSTGRES = 15


def _unpacked_root() -> Path | None:
    """A folder into which packages were unpacked instead of installed."""
    root = os.environ.get("L10N_SERVERS_ROOT")
    return Path(root) if root and Path(root).is_dir() else None


def _version_in(path: Path) -> int | None:
    found = re.search(r"(?:postgresql[/@]|pgsql-)(\d+)", str(path))
    return int(found[1]) if found else None


def _candidates(name: str) -> list[Path]:
    """The one on the PATH, then the others, newest first."""
    roots = filter(None, [Path("/"), _unpacked_root()])
    installed = [path for root in roots for folder in _FOLDERS for path in root.glob(f"{folder}/{name}")]
    installed.sort(key=lambda path: -(_version_in(path) or 0))
    on_path = [Path(found).resolve()] if (found := shutil.which(name)) else []
    return [path for path in on_path + installed if (_version_in(path) or _OLDEST_POSTGRES) >= _OLDEST_POSTGRES]


def find_program(name: str, version: int | None = None) -> Path:
    """Prefers the `version` that made the data, as PostgreSQL opens no other."""
    if not (candidates := _candidates(name)):
        package, setting = _PACKAGES[name]
        raise AdminError(
            f"{name} was not found. Install it (apt-get install {package}, or brew install {package}), "
            f"or name a running server in {setting}."
        )
    return next((path for path in candidates if version and _version_in(path) == version), candidates[0])


def library_environment() -> dict[str, str]:
    root = _unpacked_root()
    return {"LD_LIBRARY_PATH": ":".join(map(str, root.glob("**/lib/*-linux-gnu*")))} if root else {}


if __name__ == "__main__":
    wanted = {name: package for name, (package, setting) in _PACKAGES.items() if not os.environ.get(setting)}
    print(*(package for name, package in wanted.items() if not _candidates(name)))
