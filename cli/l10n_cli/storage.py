"""Files that are replaced in one step, so that a crash or a full disk leaves the old one whole."""

import os
import secrets
import stat
from pathlib import Path


def write_atomically(path: Path, content: bytes, mode: int | None = None) -> None:
    """Without a `mode`, an existing file keeps its own, and a new one follows the umask."""
    if mode is None and path.exists():
        mode = stat.S_IMODE(path.stat().st_mode)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".l10n-{secrets.token_hex(8)}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode or 0o666)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def user_folder(variable: str, default: str) -> Path:
    """This command's folder under one of the XDG base folders."""
    base = Path(os.environ.get(variable, ""))
    return (base if base.is_absolute() else Path.home() / default) / "l10n"
