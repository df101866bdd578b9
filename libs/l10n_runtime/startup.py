"""What every process does first and last, and the reasons for which it refuses to start."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsError

from l10n_runtime import logs, tracing
from l10n_runtime.keyring import Keyring
from l10n_runtime.settings import ProcessSettings
from l10n_runtime.tls import TLS_FILES
from l10n_runtime.topology import private_keys_of

# A secrets folder with this file holds keys that were published, as those of the tests' stored data are.
THROWAWAY_MARK = "THROWAWAY"
_SHORTEST_PASSWORD = 16


class StartupError(Exception):
    """Says what the operator must change, and quotes no setting's value."""


@contextmanager
def process(name: str) -> Iterator[None]:
    logs.configure_logging(name)
    try:
        tracing.configure(name)
        yield
    except ValidationError as error:
        sys.exit(f"{name} cannot start. {explain(error)}")
    except (SettingsError, StartupError) as error:
        sys.exit(f"{name} cannot start. {error}")
    finally:
        tracing.flush()


def collect_rarely(threshold: int = 50_000) -> None:
    """Bulk work makes many objects and no cycles; at the default threshold, collecting would be a third of its time."""
    gc.freeze()
    gc.set_threshold(threshold)


def explain(error: ValidationError) -> str:
    """Names each wrong setting as the environment does."""
    kinds = [BaseSettings]
    for kind in kinds:
        kinds += kind.__subclasses__()
    prefix = next((kind.model_config["env_prefix"] for kind in kinds if kind.__name__ == error.title), "")
    return " ".join(
        (f"{prefix}{problem['loc'][0]}: ".upper() if problem["loc"] else "")
        + ("Must be set" if problem["type"] == "missing" else problem["msg"].removeprefix("Value error, "))
        + "."
        for problem in error.errors()
    )


def require_secrets(name: str, settings: ProcessSettings) -> None:
    keyring = Keyring(settings.secrets_dir)
    problems = [
        f"There is no key in {settings.secrets_dir / 'private' / purpose}."
        for purpose in private_keys_of(name)
        if not keyring.key_ids(purpose)
    ]
    if settings.tls_dir:
        files = [settings.tls_dir / file for file in TLS_FILES]
        problems += [f"There is no {path}." for path in files if not path.is_file()]
    elif settings.uses_network:
        problems.append("L10N_TLS_DIR: Must be set, as gRPC leaves loopback.")
    if settings.uses_network and (settings.secrets_dir / THROWAWAY_MARK).exists():
        problems.append("These keys are throwaway ones, for loopback only.")
    if problems:
        raise StartupError(f"{' '.join(problems)} 'l10n-admin secrets create' makes keys and certificates.")


def require_password(setting: str, password: str) -> None:
    if len(password) < _SHORTEST_PASSWORD:
        raise StartupError(f"{setting}: Must hold a password of {_SHORTEST_PASSWORD} characters or more.")


def password_in(url: str) -> str:
    """Or the token, which NATS takes in place of a user."""
    parts = urlsplit(url)
    return unquote((parts.username if parts.password is None else parts.password) or "")
