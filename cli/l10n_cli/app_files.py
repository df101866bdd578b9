"""Which files are the app's own: not dependencies, tests, build output, or what git ignores."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

_NOT_THE_APP = {
    *("node_modules", "bower_components", "vendor", "third_party", "Pods", "Carthage", "venv", "site-packages"),
    *("test", "tests", "__tests__", "spec", "fixtures", "testdata", "androidTest"),
}
# Below src these are ordinary names, such as a Java package's.
_BUILD_OUTPUT = {"build", "_build", "dist", "target", "out", "obj", "bin", "tmp", "coverage", "DerivedData"}


def list_app_files(root: Path) -> list[str]:
    return sorted({path for path in _listing(root) if path and _belongs_to_app(path)})


def _listing(root: Path) -> Iterable[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "-z"]
    try:
        return os.fsdecode(subprocess.run(command, cwd=root, capture_output=True, check=True).stdout).split("\0")
    except (OSError, subprocess.CalledProcessError):  # No git, or not a repository of it.
        return _walk(root)


def _walk(root: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in _NOT_THE_APP and not name.startswith(".")]
        yield from (Path(folder, name).relative_to(root).as_posix() for name in names)


def _belongs_to_app(path: str) -> bool:
    folders = path.split("/")[:-1]
    above_src = folders[: folders.index("src")] if "src" in folders else folders
    return _BUILD_OUTPUT.isdisjoint(above_src) and not any(
        name in _NOT_THE_APP or name.startswith(".") for name in folders
    )
