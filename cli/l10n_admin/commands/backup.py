import os
from pathlib import Path
from typing import Annotated

import typer

from l10n_admin.backups import restore_backup, write_backup
from l10n_admin.data_folder import DataFolder
from l10n_admin.errors import AdminError
from l10n_admin.stack.supervisor import StopRequested


def backup(file: Annotated[Path, typer.Argument(help="A new file, such as l10n-backup.zip.")]) -> None:
    """Save the local stack, running or not, as it is at one moment: database, keys and audit anchors."""
    os.umask(0o077)
    try:
        write_backup(DataFolder.from_environment(), file)
    except OSError as error:
        raise AdminError(f"No backup was made. {error}") from None
    except StopRequested:
        raise typer.Abort from None
    print(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB). It holds the keys, so keep it as safe as the server.")


def restore(file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")]) -> None:
    """Fill L10N_DATA_DIR, which must be empty or absent, from a backup."""
    os.umask(0o077)
    folder = DataFolder.from_environment()
    try:
        made_at = restore_backup(folder, file)
    except OSError as error:
        raise AdminError(f"Nothing was restored. {error}") from None
    except StopRequested:
        raise typer.Abort from None
    print(f"Restored {folder.path} to {made_at}. Start it with: l10n-admin up")
