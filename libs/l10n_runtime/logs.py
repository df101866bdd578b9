"""One JSON object a line on standard error, with the request id that the gateway chose."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

import orjson

from l10n_runtime import tracing

request_id: ContextVar[str] = ContextVar("request_id", default="")
_logger = logging.getLogger("l10n")


class _JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "service": self._service,
            "event": record.getMessage(),
            "request_id": request_id.get(),
            **getattr(record, "fields", {}),
        }
        if span := tracing.parent.get():
            line["trace_id"] = span.split("-")[1]
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's message may quote a user's text, so only its type and place are logged.
            line["error"] = type(error).__qualname__
            line["stack"] = [f"{at.filename}:{at.lineno} {at.name}" for at in traceback.extract_tb(error.__traceback__)]
            if diagnosis := getattr(error, "diag", None):
                line["sqlstate"], line["constraint"] = diagnosis.sqlstate, diagnosis.constraint_name
        return orjson.dumps(line, default=str).decode()


def configure_logging(service: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter(service))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    _logger.setLevel(logging.INFO)


def log(event: str, **fields: object) -> None:
    """Fields hold ids, codes and numbers: never a secret, a name or a string's text."""
    _logger.info(event, extra={"fields": fields})


def log_failure(event: str, error: BaseException, **fields: object) -> None:
    _logger.error(event, exc_info=error, extra={"fields": fields})


@contextmanager
def failure_logged(event: str, **fields: object) -> Iterator[None]:
    """For one step of background work, whose failure must not keep the next steps from running."""
    try:
        yield
    except Exception as error:
        log_failure(event, error, **fields)
