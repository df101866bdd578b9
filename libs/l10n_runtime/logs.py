"""One JSON object a line on standard error, with the request id that the gateway chose."""

import logging
import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime

import orjson

from l10n_runtime import tracing

request_id: ContextVar[str] = ContextVar("request_id", default="")


class _JsonLines(logging.Handler):
    """Takes libraries' records. Our own lines skip `logging`, which is slow beside a small request."""

    service = ""

    def emit(self, record: logging.LogRecord) -> None:
        self.write(record.levelname.lower(), record.getMessage(), {}, record.exc_info[1] if record.exc_info else None)

    def write(self, level: str, event: str, fields: dict[str, object], error: BaseException | None = None) -> None:
        line = {
            "time": datetime.now(UTC),
            "level": level,
            "service": self.service,
            "event": event,
            "request_id": request_id.get(),
            **fields,
        }
        if span := tracing.parent.get():
            line["trace_id"] = span.split("-")[1]
        if error:
            # An exception's message may quote a user's text, so only its type and place are logged.
            line["error"] = type(error).__qualname__
            line["stack"] = [f"{at.filename}:{at.lineno} {at.name}" for at in traceback.extract_tb(error.__traceback__)]
            if diagnosis := getattr(error, "diag", None):
                line["sqlstate"], line["constraint"] = diagnosis.sqlstate, diagnosis.constraint_name
        with suppress(OSError, orjson.JSONEncodeError):  # A lost line must not fail the work that it tells of.
            os.write(2, orjson.dumps(line, default=str, option=orjson.OPT_APPEND_NEWLINE))


_lines = _JsonLines()


def configure_logging(service: str) -> None:
    _lines.service = service
    logging.basicConfig(handlers=[_lines], level=logging.WARNING, force=True)


def log(event: str, **fields: object) -> None:
    """Fields hold ids, codes and numbers: never a secret, a name or a string's text."""
    _lines.write("info", event, fields)


def log_failure(event: str, error: BaseException, **fields: object) -> None:
    _lines.write("error", event, fields, error)


@contextmanager
def failure_logged(event: str, **fields: object) -> Iterator[None]:
    """For one step of background work, whose failure must not keep the next steps from running."""
    try:
        yield
    except Exception as error:
        log_failure(event, error, **fields)
