"""Real files from other projects, and the REST contract. They are not part of this repository."""

import os
from pathlib import Path

import pytest

_ROOT = Path(os.environ.get("L10N_TEST_DATA") or Path(__file__).resolve().parents[3] / "shared")


def outside_data(relative: str) -> Path:
    """Skips the test, or the module, when the data is absent."""
    if not (path := _ROOT / relative).exists():
        pytest.skip(f"No {relative} in L10N_TEST_DATA", allow_module_level=True)
    return path
